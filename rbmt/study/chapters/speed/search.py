"""What the shortcuts of a large phrasebook cost in accuracy, and save in time."""

from collections.abc import Iterator
from functools import partial
from math import inf

import numpy as np

from rbmt.study import jobs
from rbmt.study.chapters.speed import timing
from rbmt.study.data import large_benchmarks
from rbmt.study.data.benchmarks import Benchmark
from rbmt.study.experiment import Experiment, Rows, Task
from rbmt.translation.deciding.presets import RECIPES
from rbmt.translation.deciding.proposals import Proposer
from rbmt.translation.language.sentence import read
from rbmt.translation.matching.cells import Cells
from rbmt.translation.matching.entries import Entries
from rbmt.translation.matching.matcher import Matcher
from rbmt.translation.matching.ranking import HeadMatcher
from rbmt.translation.matching.shortlist import OPENED, ShortlistMatcher
from rbmt.translation.matching.space import Space

ONE_CLASSIFIER, EVERY_SOURCE, WORDS_ALONE = "One classifier", "All sources", "No cell"
CELL_COUNTS = (2, OPENED, 32)
FEW_ROWS = 1_000  # of the job that every build repeats
MOST_FOR_ONE_CLASSIFIER = 5_000  # rows; its memory grows with their square
MIXED = " and Tatoeba"


def benchmark(data: str, rows: int, size: int, seed: int) -> Benchmark:
    if data == "Tatoeba":
        return large_benchmarks.tatoeba(rows, size, seed)
    name = data.removesuffix(MIXED).lower()
    if data.endswith(MIXED):
        return large_benchmarks.among_strangers(name, rows, size, seed)
    return large_benchmarks.many_wordings(name, rows, size, seed)


def ways(space: Space, labels: np.ndarray) -> dict[str, Matcher]:
    """The ways to rank the targets, from the most thorough."""
    found: dict[str, Matcher] = {}
    if len(labels) <= MOST_FOR_ONE_CLASSIFIER:
        found[ONE_CLASSIFIER] = HeadMatcher(space, labels)
    found[EVERY_SOURCE] = ShortlistMatcher(space, labels)
    cells = Cells(space.meanings)
    for opened in reversed(CELL_COUNTS):
        found[f"{opened} cells"] = ShortlistMatcher(space, labels, cells, opened)
    return found | {WORDS_ALONE: ShortlistMatcher(space, labels, cells, 0)}


def job(data: str, rows: int, size: int, seed: int) -> Rows:
    """Each way's accuracy, and the standard error of its lead over the first way."""
    found = benchmark(data, rows, size, seed)
    entries = Entries(found.phrasebook)
    space = Space(entries.sentences, entries.labels, RECIPES["word vectors"])
    sentences = [read(query) for query in found.queries]
    right, seconds = {}, {}
    for way, matcher in ways(space, entries.labels).items():
        proposer = Proposer(entries, space, matcher, None)
        calls = [timing.timed(partial(proposer.rank, each)) for each in sentences]
        first = [entries.targets[call.result.first.label] for call in calls]
        right[way] = 100.0 * (np.array(first) == found.expected)
        seconds[way] = np.median([call.seconds for call in calls])
    thorough = next(iter(right.values()))
    return [
        {
            "way": way,
            "accuracy": points.mean(),
            "error": (points - thorough).std() / np.sqrt(len(points)),
            "seconds": seconds[way],
        }
        for way, points in right.items()
    ]


def tasks(profile: str, seed: int) -> Iterator[Task]:
    yield {"data": "BANKING77", "rows": FEW_ROWS, "size": 100, "seed": seed}
    sizes = [("BANKING77", 5_000), ("CLINC150", 5_000), ("CLINC150", 14_000)]
    sizes += [(name + MIXED, 30_000) for name in ("BANKING77", "CLINC150")]
    sizes.append(("Tatoeba", 30_000))
    size = jobs.by_profile(profile, 100, 2_000)
    for data, rows in jobs.by_profile(profile, sizes[:1], sizes):
        yield {"data": data, "rows": rows, "size": size, "seed": seed}


SEARCH = Experiment(
    "11/search",
    job,
    tasks,
    data=["banking77/train.csv", "clinc150/data_full.json", "tatoeba/jpn.txt"],
    tolerance={"seconds": inf, "accuracy": 3, "error": 1.5},
    check_seconds=0,
)
