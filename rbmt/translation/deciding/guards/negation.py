"""Tell "cancel it" from "do not cancel it"."""

from rbmt.translation.deciding.guards.comparison import Comparison, Objection
from rbmt.translation.deciding.guards.opposites import opposites_of, senses
from rbmt.translation.language.statement import Statement

SHORT = 5  # content words; in a longer query a negation is often an aside


def negation(case: Comparison) -> Objection | None:
    """One side denies what the other affirms."""
    asked, given, twins = case
    if not _count(asked) and not any(map(_count, given)):
        return None
    copies = [example for example in given if example.frame == asked.frame]
    if copies and all(_count(copy) != _count(asked) for copy in copies):
        return _objection(asked, copies[0], added=_count(asked) > _count(copies[0]))
    if copies and asked.hedges != copies[0].hedges:  # "never know", "do not know"
        return None
    if not asked.sentence.english:
        nearest = twins or given
        if all(bool(example.negation) != bool(asked.negation) for example in nearest):
            return _objection(asked, nearest[0], added=bool(asked.negation))
        return None
    if _denies(asked, given, twins):
        return _objection(asked, given[0], added=True)
    if _drops_a_negation(case):
        return _objection(asked, (twins or given)[0], added=False)
    return None


def _count(sentence: Statement) -> int:
    return sentence.negations + sentence.hedges


def _objection(asked: Statement, example: Statement, added: bool) -> Objection:
    if added:
        found = f"the query says {asked.negation or 'not'!r} where the match does not"
    else:
        found = f"the match says {example.negation or 'not'!r} where the query does not"
    return Objection("negation", f"negation: {found}", firm=True)


def _drops_a_negation(case: Comparison) -> bool:
    asked, given, twins = case
    if not asked.negation and all(_denies(example, [asked], []) for example in given):
        return True
    if not twins or not all(_reverses(twin, asked) for twin in twins):
        return False
    denied = set().union(*(twin.denied for twin in twins))
    return asked.content == twins[0].content or not any(
        denied & example.affirmed for example in given if not example.negation
    )


def _denies(
    negative: Statement, others: list[Statement], twins: list[Statement]
) -> bool:
    """Whether a sentence's negation sets it against the other sentences."""
    if not negative.negation:
        return False
    if twins and all(_reverses(negative, twin) for twin in twins):
        return True
    affirming = sum(_reverses(negative, other) for other in others)
    if any(other.negation for other in others):
        doubted = set().union(*(other.content - other.affirmed for other in others))
        return 2 * affirming >= len(others) and not negative.denied & doubted
    if 2 * affirming >= len(others):
        return True
    return (
        len(negative.content) <= SHORT
        and (affirming > 0 or not any(e.implied - negative.implied for e in others))
        and not _denies_an_opposite(negative, others)
    )


def _reverses(negative: Statement, other: Statement) -> bool:
    """Whether the first sentence denies something that the other affirms."""
    if negative.content == other.content and negative.negations != other.negations:
        return negative.negations > other.negations
    reversed_ = negative.denied & other.affirmed - other.denied - negative.affirmed
    if other.negation:  # "tea, not coffee" against "coffee, not tea"
        return bool(reversed_ and other.denied & negative.affirmed)
    return bool(reversed_) and not other.implied - negative.implied


def _denies_an_opposite(negative: Statement, others: list[Statement]) -> bool:
    """Whether the two agree as "not clean" does with "dirty"."""
    forms = {form for other in others for form, _ in senses(other)}
    return any(opposites_of(word) & forms for word, no in negative.words.items() if no)
