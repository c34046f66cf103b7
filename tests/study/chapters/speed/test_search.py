import pandas as pd
import pytest

from rbmt.study import result_files
from rbmt.study.chapters.speed import search
from rbmt.study.data import benchmarks
from rbmt.study.data.downloads import DataUnavailable
from rbmt.study.data.splits import wording
from rbmt.translation.matching.shortlist import OPENED


@pytest.mark.parametrize("data", ["CLINC150", "BANKING77 and Tatoeba", "Tatoeba"])
def test_no_query_is_a_source_and_each_has_its_target(data):
    try:
        found = search.benchmark(data, 1_500, 200, seed=3)
    except DataUnavailable as error:
        pytest.skip(str(error))
    assert (len(found.phrasebook), len(found.queries)) == (1_500, 200)
    sources = set(map(wording, found.phrasebook.sources))
    assert sources.isdisjoint(map(wording, found.queries))
    assert set(found.expected) <= set(found.phrasebook.targets)


def test_opening_every_cell_is_as_good_as_a_search_of_all_sources(monkeypatch):
    hotel = benchmarks.hotel("validation")
    pairs = [
        pair for pair in zip(hotel.queries, hotel.expected, strict=True) if pair[1]
    ]
    asked = benchmarks.Benchmark(
        hotel.phrasebook, *map(list, zip(*pairs[:40], strict=True))
    )
    monkeypatch.setattr(search, "benchmark", lambda *task: asked)
    right = {row["way"]: row["accuracy"] for row in search.job("Hotel", 250, 40, 0)}
    assert right["32 cells"] == right[search.EVERY_SOURCE] > 80


def test_in_the_stored_run_the_translators_search_costs_under_two_points():
    for job in result_files.read(search.SEARCH.name).jobs[1:]:
        right = pd.DataFrame(job.columns).set_index("way").accuracy
        assert right.max() - right[f"{OPENED} cells"] < 2
