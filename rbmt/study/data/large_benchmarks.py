"""Phrasebooks of thousands of real sentences, and queries that reword them."""

from rbmt.study import datasets
from rbmt.study.data import splits
from rbmt.study.data.benchmarks import Benchmark
from rbmt.study.datasets import Labelled
from rbmt.translation.phrasebook import Phrasebook


def many_wordings(name: str, rows: int, size: int, seed: int) -> Benchmark:
    """BANKING77 or CLINC150: ``size`` validation rows ask, and others are sources."""
    asked, rest = splits.disjoint(datasets.intents(name).validation, size, seed)
    return _benchmark(splits.stratified(rest, rows, seed), asked)


def among_strangers(name: str, rows: int, size: int, seed: int) -> Benchmark:
    """The same with five wordings a target, and Tatoeba's sentences for the rest."""
    data = datasets.intents(name)
    strangers, _ = splits.rewordings(_tatoeba(), rows - len(data.train), seed)
    sources = Labelled(
        data.train.sentences + strangers.sentences, data.train.labels + strangers.labels
    )
    return _benchmark(sources, splits.stratified(data.validation, size, seed))


def tatoeba(rows: int, size: int, seed: int) -> Benchmark:
    """English into Japanese. A query shares its translation with a source."""
    sources, rewordings = splits.rewordings(_tatoeba(), rows, seed)
    return _benchmark(sources, splits.take(rewordings, range(len(rewordings))[:size]))


def _tatoeba() -> Labelled:
    return splits.distinct(datasets.tatoeba("jpn"))


def _benchmark(sources: Labelled, asked: Labelled) -> Benchmark:
    book = Phrasebook(sources.sentences, sources.labels, source_lang="en")
    return Benchmark(book, asked.sentences, list(asked.labels))
