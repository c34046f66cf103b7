"""Ask an entailment model whether a query and a wording imply each other."""

from collections.abc import Sequence
from functools import lru_cache
from threading import Lock
from typing import Any, NamedTuple

import numpy as np

from rbmt.translation.deciding.deberta import skip_unused_distances
from rbmt.translation.errors import InputError
from rbmt.translation.matching import transformer
from rbmt.translation.matching.encoder import MAX_TOKENS, REMEMBERED, encodable

DEFAULT_MODEL = "cross-encoder/nli-deberta-v3-xsmall"


class Inference(NamedTuple):
    """The chances that one sentence implies another, and that it rules it out."""

    entailment: float
    contradiction: float


class Check(NamedTuple):
    """A query against one wording."""

    forward: float  # the query implies it: nothing would be added
    backward: float  # it implies the query: nothing would be dropped
    contradiction: float

    @property
    def mutual(self) -> float:
        return min(self.forward, self.backward)


class Verifier:
    """A cross-encoder from a folder, or from the Hugging Face Hub by name."""

    def __init__(self, model: str) -> None:
        self.name = model
        self.remembered: dict[tuple[str, str], Inference] = {}
        self._model = transformer.load("CrossEncoder", model)
        self._model.max_seq_length = MAX_TOKENS
        skip_unused_distances(self._model)
        self._running = Lock()
        named = self._model.model.config.id2label
        self._labels = [named[number].lower() for number in sorted(named)]
        if "entailment" not in self._labels:
            raise InputError(
                f"{model}: not an entailment model; its labels are "
                + ", ".join(self._labels)
            )

    def check(self, pairs: Sequence[tuple[str, str]]) -> list[Check]:
        """Each (query, wording), in both directions."""
        found = self._infer([*pairs, *((second, first) for first, second in pairs)])
        return [
            Check(
                there.entailment,
                back.entailment,
                max(there.contradiction, back.contradiction),
            )
            for there, back in zip(found, found[len(pairs) :], strict=False)
        ]

    def _infer(self, pairs: list[tuple[str, str]]) -> list[Inference]:
        if len(self.remembered) > 4 * REMEMBERED:
            self.remembered = {}
        known = self.remembered
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in known]:
            texts = [(encodable(first), encodable(second)) for first, second in new]
            with self._running:
                rows = self._model.predict(
                    texts, apply_softmax=True, show_progress_bar=False
                )
            for pair, row in zip(new, np.asarray(rows).tolist(), strict=True):
                chances = dict(zip(self._labels, row, strict=True))
                known[pair] = Inference(
                    chances["entailment"], chances.get("contradiction", 0.0)
                )
        return [known[pair] for pair in pairs]

    def __reduce__(self) -> tuple[Any, ...]:
        return verifier, (self.name,)


@lru_cache(maxsize=1)
def verifier(model: str) -> Verifier:
    return Verifier(model)
