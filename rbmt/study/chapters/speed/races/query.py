"""The translator against bm25s, one query at a time, from text to answer."""

import gc
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import inf

import numpy as np
import Stemmer

from rbmt.study import jobs
from rbmt.study.chapters.speed import timing
from rbmt.study.chapters.speed.races.sides import OURS, UNCHECKED, Row, require, side
from rbmt.study.data import large_benchmarks, large_phrasebook
from rbmt.study.experiment import Experiment, Task
from rbmt.translation.phrasebook import Phrasebook
from rbmt.translation.translator import Translator

Answer = Callable[[str], str | None]

TURN = 100  # queries that a side answers before the next has its turn
WARM_UP = 20  # queries
SET_UPS = {  # the stop list, and whether words are stemmed
    "short stop list": ("en", False),
    "long stop list": ("en_plus", False),
    "no stop list": (None, False),
    "stems, no stop list": (None, True),
}
WORD = re.compile(r"\w\w+")  # bm25s's own rule


def first_choice(translator: Translator, text: str) -> str | None:
    """All that `translate` does is done, but only its ranking is kept."""
    candidates = translator.translate(text).candidates
    return candidates[0].target if candidates else None


def bm25(book: Phrasebook, backend: str, stop_list: str | None, stems: bool) -> Answer:
    """The first of bm25s's three best. Its tokenizer is slow to start on each query."""
    import bm25s

    index = bm25s.BM25(backend=backend)
    stemmer = Stemmer.Stemmer("english") if stems else None
    tokens = bm25s.tokenize(
        book.sources, stopwords=stop_list, stemmer=stemmer, show_progress=False
    )
    index.index(tokens, show_progress=False)

    def answer(text: str) -> str:
        words = WORD.findall(text.lower())  # the index knows no stop word
        words = stemmer.stemWords(words) if stemmer else words
        rows, _ = index.retrieve([words], k=3, show_progress=False)
        return book.targets[rows[0, 0]]

    return answer


def ask(
    sides: Mapping[str, Answer], queries: Sequence[str]
) -> dict[str, list[timing.Timed]]:
    """Every side answers every query once, so that no cache holds the answer."""
    calls: dict[str, list[timing.Timed]] = {name: [] for name in sides}
    for first in range(0, len(queries), TURN):
        for name, answer in sides.items():
            turn = queries[first : first + TURN]
            calls[name] += [timing.timed(partial(answer, text)) for text in turn]
    return calls


class Race:
    """The sides, ready for queries to one phrasebook."""

    def __init__(self, book: Phrasebook, backend: str) -> None:
        require("bm25s", backend)
        self.problem = f"{len(book):,} pairs"
        self.translator = Translator().fit(book)
        self.sides: dict[str, Answer] = {OURS: partial(first_choice, self.translator)}
        for name, set_up in SET_UPS.items():
            self.sides[name] = bm25(book, backend, *set_up)
        # These compile each side's loops, and build what is lazy.
        halves = [source[: len(source) // 2] for source in book.sources[:WARM_UP]]
        ask(self.sides, [f"{book.sources[0]} first", *halves])
        gc.collect()  # or some side's query would pay for all this set-up's garbage

    def heat(self, kind: str, texts: list[str], wanted: Sequence[object]) -> list[Row]:
        """A row for each side. Its accuracy is there if any target is wanted."""
        rows = []
        for name, calls in ask(self.sides, texts).items():
            seconds = [call.seconds for call in calls]
            found = np.array([call.result for call in calls])
            row = side(
                name,
                self.problem,
                float(np.median(seconds)),
                kind=kind,
                mean_seconds=np.mean(seconds),
                accuracy=100 * np.mean(found == wanted) if wanted else None,
            )
            rows.append(row)
        return rows


def job(sentences: str, pairs: int, queries: int, backend: str, seed: int) -> list[Row]:
    """Real rewordings; or made-up ones, with guards and without, and unmatched ones."""
    if sentences == "Tatoeba":
        real = large_benchmarks.tatoeba(pairs, queries, seed)
        race = Race(real.phrasebook, backend)
        return race.heat("Tatoeba", real.queries, real.expected)
    book, reworded, wanted = large_phrasebook.generate(pairs, 2 * queries, seed)
    unmatched = large_phrasebook.unmatched(reworded, seed)[: queries // 5]
    race = Race(book, backend)
    rows = race.heat("reworded", reworded[:queries], wanted[:queries])
    race.translator.guards = False
    rows += race.heat("reworded, no guards", reworded[queries:], wanted[queries:])
    race.translator.guards = True
    return rows + race.heat("unmatched", unmatched, [])


def tasks(profile: str, seed: int) -> list[Task]:
    pairs = jobs.by_profile(profile, 5_000, 100_000)
    queries = jobs.by_profile(profile, 100, 1_000)
    large = {"pairs": pairs, "queries": queries, "backend": "numba", "seed": seed}
    # Small enough for every build, which cannot wait for bm25s to compile.
    small = {"pairs": 1_200, "queries": 25, "backend": "numpy", "seed": seed}
    return [
        {"sentences": "made up"} | small,
        {"sentences": "made up"} | large,
        {"sentences": "Tatoeba"} | large,
    ]


QUERY = Experiment(
    "11/query",
    job,
    tasks,
    data=["tatoeba/jpn.txt"],
    tolerance=UNCHECKED | {"mean_seconds": inf, "accuracy": 4},
    check_seconds=0,
)
