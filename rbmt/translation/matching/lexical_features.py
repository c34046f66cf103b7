"""A sentence's spelling: runs of letters and pairs of words, hashed into columns."""

import zlib
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rbmt.text.tokens import STOP_WORDS

COLUMNS = 2**15  # two sentences then collide in about one run of their 150
FEW_TARGETS = 30
FRAME_WORDS = STOP_WORDS.union(
    ["how", "what", "when", "where", "which", "who", "why", "no", "not"],
    ["like", "want", "need", "get", "tell", "know"],
)


class Runs(NamedTuple):
    """The column of each run of a word, and its value there."""

    columns: np.ndarray
    values: np.ndarray


def letters(word: str) -> dict[str, float]:
    """A word's runs of two to four characters."""
    padded = f" {word} "
    runs = [
        padded[start : start + n]
        for n in (2, 3, 4)
        for start in range(len(padded) - n + 1)
    ]
    damping = len(runs) ** -0.25  # long words have many runs
    return {r: n * damping for r, n in Counter(runs).items()}


def checksum(text: str) -> int:
    """A hash that, unlike Python's own, is the same in every run."""
    return zlib.crc32(text.encode(errors="replace"))


@lru_cache(maxsize=2**14)
def hashed_letters(word: str) -> Runs:
    runs = letters(word)
    columns = np.array([checksum(run) % COLUMNS for run in runs], np.int32)
    return Runs(columns, np.array(list(runs.values()), np.float32))


def hashed_pairs(words: list[str]) -> list[int]:
    """The columns of neighbouring words, the sentence's two ends included."""
    if not words:
        return []
    pairs = map(" ".join, zip(["^", *words], [*words, "$"], strict=True))
    return list({checksum(pair) % COLUMNS for pair in pairs})


def emphasis(word: str, english: bool, n_targets: int) -> float:
    """Less than 1 for "what is the", if too few targets show that it is common."""
    if n_targets >= FEW_TARGETS:
        return 1.0
    frame = word in FRAME_WORDS if english else len(word.encode(errors="replace")) <= 3
    return 0.3 + 0.7 * n_targets / FEW_TARGETS if frame else 1.0


def rarity(targets_with: np.ndarray, n_targets: int) -> np.ndarray:
    """Inverse frequency over targets, not over sentences."""
    total = max(n_targets, FEW_TARGETS)
    return 1 + np.log((total + 2) / (targets_with + 2))
