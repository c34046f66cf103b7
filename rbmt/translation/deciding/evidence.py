"""What is known about a match, as named numbers for the model of confidence."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from rbmt.translation.deciding.verifier import Check
from rbmt.translation.language.sentence import Sentence
from rbmt.translation.matching.contenders import WORDINGS
from rbmt.translation.matching.matcher import Ranked
from rbmt.translation.matching.space import Query, Space

LONG_QUERY = 20  # words
SUREST = 1e-3  # no chance is taken as nearer than this to 0 or 1


class Evidence(NamedTuple):
    """What ranking shows about the first target."""

    similarity: float  # to its nearest wording
    squared: float  # the same, so that the odds can bend with it
    spelling: float  # the part of that similarity that letters and pairs give
    support: float  # the mean similarity to its nearest few
    tightness: float  # their similarity to each other
    gap: float  # the root of its lead in score over the second target
    far_gap: float  # the same, over the third
    unexplained: float  # these three are `words.Unmatched`
    strangest: float
    dropped: float
    wordings: float  # the logarithm of their number
    length: float  # the logarithm of the query's number of words
    disparity: float  # how far the nearest wording's is from that
    same_mood: float  # 1 if both ask, or neither does
    looseness: float  # how far the phrasebook's wordings of one target differ


class Entailment(NamedTuple):
    """What an entailment model adds, in log odds."""

    mutual: float  # the weaker direction, for the wording where that is strongest
    forward: float  # the query implies some wording
    backward: float  # some wording implies the query
    contradiction: float  # with the wording that it contradicts least
    verified: float  # `mutual` as a chance
    excused: float  # its lack, times the looseness
    binding: float  # `mutual` times the tightness, so that its weight can vary with it


def gather(
    space: Space,
    query: Query,
    contenders: Sequence[Ranked],
    nearest: Sentence,
    looseness: float,
) -> Evidence:
    """The evidence for the first contender, whose nearest wording is given."""
    first, *rivals = contenders
    similarities = first.similarities[:WORDINGS]
    by_meaning = float(space.meanings[first.rows[0]] @ query.meaning)
    # Without a rival, the contest is with "none", whose score is 0.
    gaps = [first.score - rival.score for rival in rivals] or [first.score]
    return Evidence(
        similarities[0],
        similarities[0] ** 2,
        similarities[0] - by_meaning,
        sum(similarities) / len(similarities),
        space.tightness(first.rows[:WORDINGS]),
        _root(gaps[0]),
        _root(gaps[-1]),
        *first.unmatched,
        wordings=math.log(len(similarities)),
        length=math.log(min(len(query.tokens) + 1, LONG_QUERY)),
        disparity=abs(math.log((len(query.tokens) + 1) / (len(nearest.tokens) + 1))),
        same_mood=float(query.sentence.asks == nearest.asks),
        looseness=looseness,
    )


def _root(value: float) -> float:
    return math.copysign(math.sqrt(abs(value)), value)


def entailment(checks: Sequence[Check], ranking: Evidence) -> Entailment:
    """The evidence from checking a query against some wordings of one target."""
    mutual = max(check.mutual for check in checks)
    return Entailment(
        mutual=log_odds(mutual),
        forward=log_odds(max(check.forward for check in checks)),
        backward=log_odds(max(check.backward for check in checks)),
        contradiction=log_odds(min(check.contradiction for check in checks)),
        verified=mutual,
        excused=(1 - mutual) * ranking.looseness,
        binding=log_odds(mutual) * ranking.tightness,
    )


def log_odds(chance: float) -> float:
    chance = min(max(chance, SUREST), 1 - SUREST)
    return math.log(chance / (1 - chance))
