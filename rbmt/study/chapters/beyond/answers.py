"""Chapter 10: what each preset answers, and how rightly, among near misses."""

from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.metrics import roc_auc_score

from rbmt.study.chapters.beyond.setting import FILES, benchmark, models_or_skip
from rbmt.study.data.benchmarks import Benchmark
from rbmt.study.experiment import Experiment, Rows, Task
from rbmt.study.jobs import by_profile
from rbmt.translation.deciding import calibration
from rbmt.translation.deciding.confidence import Truth
from rbmt.translation.deciding.evidence import Evidence
from rbmt.translation.deciding.repeats import Repeats
from rbmt.translation.result import Result
from rbmt.translation.translator import Translator

PRESETS = ("lexical", "neural", "verified")
SETS = (
    "Hotel",
    "Tatoeba, English",
    "Tatoeba, Japanese",
    *(f"{data}, {n}" for n in (5, 2, 1) for data in ("BANKING77", "CLINC150")),
)
PRECISIONS = (0.6, 0.8, 0.9, 0.95, 0.98)
DEFAULT = 0.95
QUERIES = 1_000
FEW_QUERIES = 200
OFFERED = 5

# Each reverses, or keeps, the meaning of the first sentence of its pair.
PAIRS = (
    ("my room key is lost", "I cannot find the key to my room"),
    ("my room key is lost", "my room key has been found"),
    ("I want to book a table", "could you reserve a table for us"),
    ("I want to book a table", "I want to cancel a table"),
    ("I am allergic to milk", "I have a milk allergy"),
    ("I am allergic to milk", "I am allergic to milk and eggs"),
)


def scored(results: Sequence[Result], expected: Sequence[str | None]) -> dict:
    """Counts of queries, and shares in percent."""
    pairs = list(zip(results, expected, strict=True))
    answers = [r.translation == wanted for r, wanted in pairs if r.outcome == "answer"]
    with_target = sum(wanted is not None for wanted in expected)
    offered = [
        result.outcome == "ask" and wanted in [c.target for c in result.candidates]
        for result, wanted in pairs
        if wanted is not None and result.outcome != "answer"
    ]
    return {
        "queries": len(pairs),
        "answers": len(answers),
        "delivered": 100 * np.mean(answers) if answers else None,
        "right": 100 * sum(answers) / with_target,
        "wrong": 100 * answers.count(False) / len(pairs),
        "offered": 100 * np.mean(offered) if offered else None,
    }


def separation(translator: Translator, found: Benchmark) -> dict[str, float | None]:
    """How well each sign tells a right first choice from a near miss (AUROC)."""
    proposer = translator.proposer
    repeats = Repeats(proposer.entries)
    trials = calibration.asked(proposer, repeats, found.queries, found.expected)
    trials = [trial for trial in trials if trial.truth != Truth.WRONG]
    right = [trial.truth == Truth.RIGHT for trial in trials]
    evidence = np.array([trial.proposal.evidence for trial in trials])
    mutual = evidence[:, len(Evidence._fields) :][:, :1].ravel()
    return {
        "by similarity": roc_auc_score(right, evidence[:, 0]),
        "by entailment": roc_auc_score(right, mutual) if mutual.size else None,
    }


def answers(data: str, preset: str, size: int, seed: int) -> Rows:
    """One row for each requested precision, and two for other settings."""
    found = benchmark(data, "test", size, seed)
    with models_or_skip():
        translator = Translator(preset).fit(found.phrasebook)

    def row(setting: str, queries: list[str], expected: list[str | None]) -> dict:
        results = translator.translate_many(queries, OFFERED)
        named = {"setting": setting, "precision": translator.precision}
        return named | scored(results, expected)

    rows = []
    for precision in PRECISIONS:
        translator.precision = precision
        rows.append(row("default", found.queries, found.expected))
    translator.precision, translator.guards = DEFAULT, False
    rows.append(row("no guards", found.queries, found.expected))
    translator.guards, translator.near_misses = True, 0
    inside = [i for i, target in enumerate(found.expected) if target]
    queries = [found.queries[i] for i in inside]
    rows.append(row("no near misses", queries, [found.expected[i] for i in inside]))
    signs = separation(translator, found)
    return [each | signs for each in rows]


def _tasks(profile: str, seed: int) -> Iterator[Task]:
    for preset in by_profile(profile, PRESETS[:1], PRESETS):
        for data in by_profile(profile, ("Hotel", "BANKING77, 5"), SETS):
            if (preset, data) != ("neural", "Tatoeba, Japanese"):  # it would be lexical
                size = by_profile(profile, 300, QUERIES)
                if preset == "verified" and data.endswith(("1", "2")):
                    size = FEW_QUERIES  # entailment is slow, and few are answered
                yield {"data": data, "preset": preset, "size": size, "seed": seed}


def entailments(preset: str) -> Rows:
    """The similarity of each of a few pairs, and whether each implies the other."""
    from rbmt.translation.deciding import verifier
    from rbmt.translation.matching import transformer

    with models_or_skip():
        encoder = transformer.encoder(transformer.ENGLISH_MODELS[0])
        checker = verifier.verifier(verifier.DEFAULT_MODEL)
    checks = checker.check([(query, wording) for wording, query in PAIRS])
    return [
        {
            "wording": wording,
            "query": query,
            "cosine": float(np.dot(*encoder.embed([wording, query]))),
            "forward": check.forward,
            "backward": check.backward,
        }
        for (wording, query), check in zip(PAIRS, checks, strict=True)
    ]


SHARES = dict.fromkeys(["delivered", "right", "wrong", "offered"], 2.0)
AREAS = dict.fromkeys(["by similarity", "by entailment"], 0.01)
ANSWERS = Experiment(
    "10/answers",
    answers,
    _tasks,
    (*FILES, "confidence/weights.json"),
    SHARES | AREAS | {"answers": 4},
    check_seconds=1,
)
ENTAILMENTS = Experiment(
    "10/entailments", entailments, lambda *_: [{"preset": "verified"}], tolerance=0.01
)
