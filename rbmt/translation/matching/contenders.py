"""Take a second look, word by word, at the best few targets."""

from rbmt.translation.matching.matcher import Ranked
from rbmt.translation.matching.space import Query, Space

CONTENDERS = 3  # the targets that bear on a decision
WORDINGS = 5  # of a target, the nearest


def compared(space: Space, query: Query, ranked: list[Ranked]) -> list[Ranked]:
    """Each contender gains by the share of the query's words that it accounts for.

    A sum of vectors can hide one word that no wording of a target comes near.
    """
    best, weight = ranked[:CONTENDERS], space.recipe.word_match
    rows = [found.rows[:WORDINGS] for found in best]
    contenders = [
        Ranked(
            found.label,
            found.score + weight * max(1 - lack.unexplained, 0),
            found.rows,
            found.similarities,
            lack,
        )
        for found, lack in zip(
            best, space.vocabulary.unmatched(query.words, rows), strict=True
        )
    ]
    contenders.sort(key=lambda found: -found.score)
    return contenders + ranked[CONTENDERS:]
