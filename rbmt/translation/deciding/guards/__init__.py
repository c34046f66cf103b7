"""Object to a match whose words are close but whose meaning is not.

No similarity score tells "cancel it" from "do not cancel it". A guard compares the
query with all of the matched target's examples, because whatever varies among them
is evidently not part of what the target says.
"""

from collections.abc import Iterator, Sequence

from rbmt.translation.deciding.guards import purpose, quantities, roles, tense, wording
from rbmt.translation.deciding.guards.comparison import Comparison, Objection, compare
from rbmt.translation.deciding.guards.negation import negation
from rbmt.translation.deciding.guards.opposites import opposites
from rbmt.translation.language import languages
from rbmt.translation.language.sentence import Sentence
from rbmt.translation.language.statement import statement

__all__ = ["MAX_EXAMPLES", "Objection", "objections", "partly_matches", "unchecked"]

MAX_EXAMPLES = 50

# Only these can object firmly.
FIRM_IN_ANY_LANGUAGE = (
    quantities.time_of_day,
    quantities.day,
    quantities.number,
    quantities.unit,
    negation,
    purpose.question,
)
FIRM_IN_ENGLISH = (*FIRM_IN_ANY_LANGUAGE, opposites, roles.order)
FIRM_ELSEWHERE = (*FIRM_IN_ANY_LANGUAGE, wording.near_copy)
DOUBTS_IN_ENGLISH = (
    purpose.undoing,
    purpose.asking,
    tense.tense,
    tense.done,
    roles.person,
    roles.exchange,
    wording.swap,
    wording.addition,
)
DOUBTS_ELSEWHERE = (roles.order, wording.addition)


def objections(
    query: Sentence, examples: Sequence[Sentence], firm_only: bool = False
) -> Iterator[Objection]:
    """Why the target of these examples might misstate the query, firm reasons first.

    The nearest example comes first. Each guard runs only when its turn comes.

    >>> from rbmt.translation.language.sentence import read
    >>> next(objections(read("I ain't hungry"), [read("I am hungry")])).reason
    "negation: the query says 'not' where the match does not"
    """
    if not examples:
        return
    case, doubts = _case(query, examples), []
    for guard in FIRM_IN_ENGLISH if query.english else FIRM_ELSEWHERE:
        if found := guard(case):
            if found.firm:
                yield found
            else:
                doubts.append(found)
    if not firm_only:
        yield from doubts
        for guard in DOUBTS_IN_ENGLISH if query.english else DOUBTS_ELSEWHERE:
            if found := guard(case):
                yield found


def partly_matches(query: Sentence, examples: Sequence[Sentence]) -> bool:
    """Whether one side has a clause, a number or a time that the other lacks."""
    return wording.addition(_case(query, examples)) is not None


def _case(query: Sentence, examples: Sequence[Sentence]) -> Comparison:
    return compare(statement(query), list(map(statement, examples[:MAX_EXAMPLES])))


def unchecked(language: str) -> str | None:
    """What the guards cannot see in a language, as a notice to give once."""
    if language == "en":
        return None
    listed = languages.known(language)
    if listed.negations and language not in wording.NEGATED_BY_AFFIX:
        return (
            "the checks for opposites, times and numbers in words are off for "
            f"{listed.name}; common negations and digits are checked"
        )
    name = listed.name or (repr(language) if language else "this source language")
    notice = (
        f"the checks for negation, opposites, times and numbers in words are off for "
        f"{name}, so a query that changes a word of a source is not answered"
    )
    return notice if language else f"{notice}; name the language with --source-lang"
