"""Tell what has happened from what is to happen."""

import re
from functools import lru_cache

from rbmt.text.tokens import stem
from rbmt.translation.deciding.guards.comparison import Comparison, Objection
from rbmt.translation.language import guard_words as known
from rbmt.translation.language.languages import dictionary
from rbmt.translation.language.statement import Statement

BEFORE_THE_VERB = known.SUBJECTS | {"have", "has", "already", "just"}
PAST = frozenset(["did", "was", "were", "been", "ago", "yesterday"])
NEVER_PAST = known.FILLERS - {"had"}
ASKS_IF_DONE = re.compile(r"have (?:i|you|we|they) (?!got|an?\b|any)")
# Before a subject, these make a past form speak of no past: "am I allowed".
NOT_YET = known.MODALS | {"am", "is", "are", "do", "does", "if"}
REQUESTED = re.compile(
    r"(?:^(?:(?:can|could|would|will) you )?|(?:want|like|need) to )(\w+)"
)
OPENING = 4  # words; a past form after these is seldom the main verb


def tense(case: Comparison) -> Objection | None:
    """The same words, but only one side speaks of the past: "I paid", "I will pay"."""
    asked, given, twins = case
    if not twins or any(_past(example) == _past(asked) for example in given):
        return None
    if not any(_lemmas(twin) <= _lemmas(asked) for twin in twins):
        return None
    side = "query" if _past(asked) else "match"
    return Objection("tense", f"tense: only the {side} speaks of the past", firm=False)


def done(case: Comparison) -> Objection | None:
    """The query reports as done what the match asks for: "you cancelled my room"."""
    asked, given, _ = case
    new = (w for w in asked.keys[:OPENING] if not any(w in e.words for e in given))
    for word in filter(_is_past_form, new):
        if asked.sentence.requests or not known.WANTING.isdisjoint(asked.keys):
            return None
        verbs = set(dictionary().base_forms(word, "v")) - known.FILLERS
        if any(verbs & _requested(example) for example in given):
            reason = f"tense: the query says {word!r} of what the match asks for"
            return Objection("tense", reason, firm=False)
    return None


@lru_cache(maxsize=2**14)
def _requested(sentence: Statement) -> set[str]:
    """The verbs of "call a taxi", "can you call a taxi" and "I want to call a taxi"."""
    return set(REQUESTED.findall(" ".join(sentence.keys)))


@lru_cache(maxsize=2**14)
def _lemmas(sentence: Statement) -> set[str]:
    """The content words, with "paid" as "pay"."""
    words = (word for word in sentence.words if stem(word) in sentence.content)
    return {(dictionary().base_forms(word, "v") or [word])[-1] for word in words}


@lru_cache(maxsize=2**14)
def _past(sentence: Statement) -> bool:
    keys = sentence.keys
    if not PAST.isdisjoint(keys) or ASKS_IF_DONE.match(" ".join(keys)):
        return True
    return any(
        before in BEFORE_THE_VERB and first not in NOT_YET and _is_past_form(key)
        for first, before, key in zip(["", *keys], keys, keys[1:], strict=False)
    )


@lru_cache(maxsize=2**14)
def _is_past_form(word: str) -> bool:
    if word.endswith(("s", "ing")) or word in NEVER_PAST:
        return False
    forms = dictionary().base_forms(word, "v")
    return any(form != word for form in forms)
