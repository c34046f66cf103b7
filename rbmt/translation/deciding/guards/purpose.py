"""Tell what a sentence is for: to ask or to state, to request or to call off."""

import re
from functools import lru_cache

from rbmt.translation.deciding.guards.comparison import (
    Comparison,
    Objection,
    most,
)
from rbmt.translation.language import guard_words as known
from rbmt.translation.language.sameness import moods_clash
from rbmt.translation.language.statement import Statement

UNDOING = re.compile(known.UNDOING_PHRASES)
# What a question is after, by its opening; and other words that ask for the same.
SOUGHT = {
    "a reason": ("why|how come", "reason|explain|what .*for$"),
    "a person": ("who|whom|whose", "someone|somebody|person"),
    "a time": (
        "when (?:is|do|does|did|can|will|are)|what time|how long",
        "time|hours?",
    ),
    "a place": ("where|which way", "how .*get to|directions|find|looking for|way"),
    "an amount": ("how much|how many", "price|costs?|rate|fee|charge|amount"),
    "what was done": ("did|has|was|were|have (?:you|they)(?! got)", "whether|check"),
}
OPENINGS = {name: re.compile(rf"(?:{first})\b") for name, (first, _) in SOUGHT.items()}
HINTS = {
    name: re.compile(rf"\b(?:{'|'.join(all_)})\b") for name, all_ in SOUGHT.items()
}
HAS_OR_IS = re.compile(
    r"(?:i|we) (?:am|are|have|have got|can|will) (?!a bit|a little|a lot|like|need)"
    r"(?:an? |the |my |our |(?<=can )|(?<=will ))"
)
HANDS_OVER = re.compile(r"^here (?:is|are)\b|\b(?:is|are) here$")
IS_SOMEONE = re.compile(r"i am (?:an?|the) (?!bit|little)")


def question(case: Comparison) -> Objection | None:
    """One side ends in a question mark and the other in a full stop."""
    query = case.asked.sentence
    if not query.mood or all(e.sentence.mood in ("", query.mood) for e in case.given):
        return None
    copies = [e for e in case.given if _bag(e) == _bag(case.asked)]
    # In other words, "could you call a taxi?" may well be "I need a taxi."
    inquires = query.mood == "?" and not query.requests
    examples = copies or (case.given if inquires else [])
    if not examples or not all(moods_clash(query, e.sentence) for e in examples):
        return None
    ours, theirs = ("asks", "states") if query.mood == "?" else ("states", "asks")
    reason = f"question: the query {ours} what the match {theirs}"
    return Objection("question", reason, firm=True)


@lru_cache(maxsize=2**14)
def _bag(sentence: Statement) -> set[str]:
    return set(sentence.frame) - {"i", "you", "am", "are"}


def asking(case: Comparison) -> Objection | None:
    """The query is after something that no wording is, such as a reason."""
    asked, given, _ = case
    text = " ".join(asked.keys)
    sought = next((name for name, first in OPENINGS.items() if first.match(text)), "")
    if sought and not any(HINTS[sought].search(" ".join(e.keys)) for e in given):
        found = f"the query asks for {sought}, and the match does not"
    elif _inquires(asked) and not any(e.sentence.asks for e in given) and _copied(case):
        found = "the query asks what the match states"
    elif not asked.sentence.asks and all(map(_inquires, given)) and _copied(case):
        found = "the query states what the match asks"
    elif _has_what_is_wanted(case) or _introduces(case) or _hands_over(case):
        found = "the query states what the match asks for"
    else:
        return None
    return Objection("asking", f"purpose: {found}", firm=False)


def _copied(case: Comparison) -> bool:
    return any(_bag(twin) == _bag(case.asked) for twin in case.twins)


def _inquires(sentence: Statement) -> bool:
    return sentence.sentence.asks and not sentence.sentence.requests


def _has_what_is_wanted(case: Comparison) -> bool:
    """Whether the query has, is or offers what every twin asks for."""
    copies = [twin for twin in case.twins if case.asked.content <= twin.content]
    if not copies or not HAS_OR_IS.match(" ".join(case.asked.keys)):
        return False
    return not any(HAS_OR_IS.match(" ".join(e.keys)) for e in case.given) and any(
        copy.sentence.requests or not known.WANTING.isdisjoint(copy.keys)
        for copy in copies
    )


def _hands_over(case: Comparison) -> bool:
    """Whether the query only says that something is here, and no wording does."""
    if case.asked.sentence.asks or not known.CLAUSE_ENDS.isdisjoint(case.asked.keys):
        return False
    if not HANDS_OVER.search(" ".join(case.asked.keys)):
        return False
    return not any(HANDS_OVER.search(" ".join(e.keys)) for e in case.given)


def _introduces(case: Comparison) -> bool:
    """Whether the query only says who the speaker is, and no wording does."""
    only = known.CLAUSE_ENDS.isdisjoint(case.asked.keys)
    if not only or not IS_SOMEONE.match(" ".join(case.asked.keys)):
        return False
    return not any(example.keys[:2] == ["i", "am"] for example in case.given)


def undoing(case: Comparison) -> Objection | None:
    """One side calls off or complains of what the other wants or is glad of."""
    asked, given, _ = case
    word = ""
    if not any(map(_undoes, given)) and not most(sum(map(_complains, given)), given):
        word = _undoes(asked)
    faulty = sum(bool(example.negation or example.implied) for example in given)
    if not most(faulty, given):
        word = word or _only_in_the_query(case, known.FAULTS)
    if not _troubled(asked):
        word = word or _only_in_the_query(case, known.SUFFICIENT)
        if any(map(_troubled, given)):
            word = word or _only_in_the_query(case, known.ALL_CLEAR)
    if word:
        reason = f"purpose: the query says {word!r}, and the match nothing like it"
    elif not _troubled(asked) and all(map(_undoes, given)):
        reason = (
            f"purpose: the match says {_undoes(given[0])!r}, and the query does not"
        )
    else:
        return None
    return Objection("undoing", reason, firm=False)


def _only_in_the_query(case: Comparison, words: frozenset[str]) -> str:
    word = _says(case.asked, words)
    return "" if word and any(_says(e, words) for e in case.given) else word


def _complains(sentence: Statement) -> bool:
    return bool(sentence.negation or _says(sentence, known.FAULTS))


def _says(sentence: Statement, words: frozenset[str]) -> str:
    """The first of these words that the sentence affirms."""
    if words.isdisjoint(sentence.words):
        return ""
    affirmed = (word for word, negated in sentence.words.items() if not negated)
    return next((word for word in affirmed if word in words), "")


@lru_cache(maxsize=2**14)
def _undoes(sentence: Statement) -> str:
    phrase = UNDOING.search(" ".join(sentence.keys))
    return phrase[0] if phrase else _says(sentence, known.UNDOINGS)


def _troubled(sentence: Statement) -> bool:
    return bool(sentence.negation or sentence.implied or _undoes(sentence))
