"""The validation phrasebooks, and the evidence that their queries give."""

import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rbmt import Phrasebook
from rbmt.study.data import benchmarks
from rbmt.study.data.benchmarks import Benchmark, reduced
from rbmt.translation.deciding import calibration, presets, verifier
from rbmt.translation.deciding.calibration import Trial
from rbmt.translation.deciding.learning import Known, learn
from rbmt.translation.deciding.objector import Objector
from rbmt.translation.deciding.repeats import Repeats
from rbmt.translation.matching import neural
from rbmt.translation.matching.entries import Entries

HELD_OUT = 600
# By wordings a target: the queries, the weight, and the seeds that choose the targets.
OPEN_SETS = {1: (600, 0.5, [1, 4]), 2: (600, 0.5, [2, 3]), 5: (1_000, 1.5, [5, 6])}
TATOEBA_SEEDS = 3
TINY_BOOKS = (2, 3, 3, 5, 5, 8, 12, 20)  # targets


class Kind(NamedTuple):
    preset: str
    english: bool
    model: str | None = None
    # The cost of a mistake on few wordings of loose categories. So few answers are
    # sure there, that they cannot make up for those that a bold threshold admits.
    scarce_cost: float = 1


KINDS = {
    "word vectors": Kind("lexical", True),
    "spelling": Kind("lexical", False),
    "encoder": Kind("neural", True, neural.DEFAULT_MODEL),
    "multilingual encoder": Kind("verified", False, scarce_cost=2),
    "entailment": Kind("verified", True, scarce_cost=2),
}


class Book(NamedTuple):
    """A benchmark, and how much it counts. Without queries, its own rows are used."""

    name: str
    benchmark: Benchmark
    weight: float
    tiny: bool = False


class Tried(NamedTuple):
    """A book's queries, and the rows that a translator would hold out of it."""

    name: str
    weight: float
    wordings: float
    evidence: np.ndarray
    truth: np.ndarray
    stopped: np.ndarray  # by a guard
    held_evidence: np.ndarray
    held_truth: np.ndarray


def books(kind: Kind) -> Iterator[Book]:
    """Loose categories, strict rewordings and the hotel, with few and many wordings."""
    hotel = benchmarks.hotel("validation")
    yield Book("hotel, 5", hotel, 2)
    yield Book("hotel, held out", replace(hotel, queries=[], expected=[]), 1)
    for wordings in 1, 2:
        yield Book(f"hotel, {wordings}", reduced(hotel, 120, wordings, wordings), 1)
    for name in "banking77", "clinc150":
        for wordings, (size, weight, seeds) in OPEN_SETS.items():
            for seed in seeds:
                found = benchmarks.open_set(name, "validation", wordings, size, seed)
                yield Book(f"{name}, {wordings}", found, weight)
    weights = {"en": 1.0} if kind.english else {"en": 1.0, "ja": 1.5, "id": 1.5}
    for language, weight in weights.items():
        for seed in range(TATOEBA_SEEDS):
            found = benchmarks.one_wording(language, "validation", 300, seed)
            yield Book(f"tatoeba, {language}", found, weight)
    for seed, n_targets in enumerate(TINY_BOOKS * 3):
        found = reduced(hotel, n_targets, (1, 2, 3)[seed % 3], 100 + seed)
        yield Book("tiny", found, 1, tiny=True)


def tried(book: Book, kind: Kind, cache: Path | None) -> Tried:
    phrasebook, queries = book.benchmark.phrasebook, book.benchmark.queries
    expected = book.benchmark.expected
    if book.tiny:
        queries, expected = with_nearest_misses(book.benchmark)
    if not kind.english and phrasebook.source_lang == "en":
        # Few sets outside English have several wordings, so English stands in.
        phrasebook = Phrasebook(**phrasebook.to_dict() | {"source_lang": "und"})
    entries = Entries(phrasebook)
    plan = presets.plan(kind.preset, kind.english, kind.model, None)
    with remembered(kind, plan, cache):
        proposer = learn(entries, kind.preset, plan, Known())
        held = list(calibration.held_out(proposer, calibration.affordable(proposer)))
        if queries:
            trials = calibration.asked(proposer, Repeats(entries), queries, expected)
        else:
            trials = list(calibration.held_out(proposer, HELD_OUT))
    objector = Objector(entries)
    stopped = [bool(objector.objection(t.proposal, strict=True)) for t in trials]
    return Tried(
        book.name,
        book.weight,
        entries.wordings,
        *as_arrays(trials),
        np.array(stopped, bool),
        *as_arrays(held),
    )


def as_arrays(trials: list[Trial]) -> tuple[np.ndarray, np.ndarray]:
    evidence = np.array([trial.proposal.evidence for trial in trials])
    return evidence, np.array([trial.truth for trial in trials], int)


def with_nearest_misses(tiny: Benchmark) -> tuple[list[str], list[str | None]]:
    """The queries of a few hotel targets, and the near miss written after each."""
    chosen = [
        row
        for row, target in enumerate(tiny.expected)
        if target or (row and tiny.expected[row - 1])
    ]
    return [tiny.queries[row] for row in chosen], [tiny.expected[row] for row in chosen]


@contextmanager
def remembered(kind: Kind, plan: presets.Plan, cache: Path | None) -> Iterator[None]:
    """Lend the models what they computed in earlier runs."""
    models = [*presets.encoders(kind.preset, plan.models)]
    models += [verifier.verifier(plan.entailment)] if plan.entailment else []
    files = {m: cache / f"{Path(m.name).name}.pkl" for m in models} if cache else {}
    for model, file in files.items():
        if file.exists():
            model.remembered |= pickle.loads(file.read_bytes())
    yield
    for model, file in files.items():
        file.write_bytes(pickle.dumps(model.remembered))


def collect(kind: Kind, cache: Path | None) -> list[Tried]:
    every = (tried(book, kind, cache) for book in books(kind))
    return [book for book in every if len(book.truth)]
