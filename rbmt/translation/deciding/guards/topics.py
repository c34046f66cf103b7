"""What a sentence speaks of, and whether another speaks of it too."""

from functools import lru_cache

from rbmt.text.tokens import stem
from rbmt.translation.language import guard_words as known
from rbmt.translation.language import languages, number_words
from rbmt.translation.language.sameness import is_typo
from rbmt.translation.language.statement import NOT_CONTENT, Statement

SENSES = 3  # of a word, commonest first
CLAUSE_OPENINGS = known.CLAUSE_ENDS | {"also", "plus", "or", "then", "with", "unless"}
NO_TOPIC = NOT_CONTENT.union(
    known.FUNCTION_WORDS,
    known.ADVERBS,
    known.PARTICLES,
    number_words.OPENINGS,
    ["possible", "help", "tell", "know", "wondering", "yes"],
)


def persons(sentence: Statement) -> list[str]:
    return [known.PERSONS[key] for key in sentence.keys if key in known.PERSONS]


@lru_cache(maxsize=2**14)
def clauses_of(sentence: Statement) -> list[list[str]]:
    """The topic words of each clause that has any."""
    clauses: list[list[str]] = [[]]
    for key in sentence.keys if sentence.sentence.english else []:
        if key in CLAUSE_OPENINGS:
            clauses.append([])
        elif is_topic(key):
            clauses[-1].append(key)
    return list(filter(None, clauses))


def is_topic(key: str) -> bool:
    return key.isalpha() and key not in NO_TOPIC and key not in CLAUSE_OPENINGS


@lru_cache(maxsize=2**14)
def topics_of(sentence: Statement) -> list[str]:
    keys = sentence.keys if sentence.sentence.english else []
    return list(filter(is_topic, dict.fromkeys(keys)))


def accounted_for(word: str, others: list[Statement]) -> bool:
    """Whether some other sentence has the word, a near synonym, or it spelt right."""
    if word in known.PERSONS:
        return any(known.PERSONS[word] in persons(other) for other in others)
    if any(stem(word) in other.content for other in others):
        return True
    return any(_has_a_relative(other, word) for other in others)


@lru_cache(maxsize=2**14)
def _has_a_relative(sentence: Statement, word: str) -> bool:
    senses, near = _senses(word), _near_senses(word)
    for other in topics_of(sentence):
        if not senses.isdisjoint(_near_senses(other)) or near & _senses(other):
            return True
        unknown = not senses or not _senses(other)
        if unknown and (is_typo(word, other) or is_typo(other, word)):
            return True
    return False


@lru_cache(maxsize=2**14)
def _senses(word: str) -> frozenset[int]:
    return frozenset(languages.dictionary().senses(word, top=SENSES))


@lru_cache(maxsize=2**14)
def _near_senses(word: str) -> frozenset[int]:
    links = languages.dictionary().links
    return _senses(word).union(near for s in _senses(word) for _, near in links(s))
