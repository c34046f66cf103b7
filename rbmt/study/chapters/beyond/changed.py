"""Chapter 10: near copies of the hotel's entries, of which none may be answered."""

from collections.abc import Iterator

import pandas as pd

from rbmt.paths import DATA
from rbmt.study.chapters.beyond.answers import PRESETS
from rbmt.study.chapters.beyond.setting import models_or_skip
from rbmt.study.experiment import Experiment, Rows, Task
from rbmt.study.jobs import by_profile
from rbmt.translation.phrasebook import Phrasebook
from rbmt.translation.translator import Translator

QUERIES = "hotel/changed.csv"


def changed(preset: str) -> Rows:
    """Each query with the meaning of its answer, if any, with guards and without."""
    queries = pd.read_csv(DATA / QUERIES).source
    with models_or_skip():
        translator = Translator(preset).fit(Phrasebook.hotel())
    rows = []
    for guards in True, False:
        translator.guards = guards
        rows += [
            {"guards": guards, "query": result.query, "taken for": result.meaning}
            for result in translator.translate_many(queries)
        ]
    return rows


def _tasks(profile: str, seed: int) -> Iterator[Task]:
    return ({"preset": name} for name in by_profile(profile, PRESETS[:1], PRESETS))


CHANGED = Experiment(
    "10/changed",
    changed,
    _tasks,
    ("hotel/phrasebook.csv", QUERIES, "confidence/weights.json"),
    strays=0.02,
    check_seconds=1,
)
