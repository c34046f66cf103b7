"""WordNet 3.0 without its glosses, read from the table in ``data/wordnet``.

A synset is an integer. Words are lower-case, with spaces inside phrases.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Mapping
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from rbmt.paths import DATA

TABLE = DATA / "wordnet" / "wordnet.npz"
PARTS_OF_SPEECH = "nvar"  # noun, verb, adjective, adverb
RELATED = ("hypernym", "similar", "derivation", "pertainym")
LINK_KINDS = (*RELATED, "antonym")
MAX_DEPTH = {"n": 19, "v": 13}
ROOT = -1  # stands above the verbs, which form several hundred separate trees

# WordNet's rules of detachment, as "ending>replacement".
_ENDINGS = {
    "n": "s> ses>s ves>f xes>x zes>z ches>ch shes>sh men>man ies>y",
    "v": "s> ies>y es>e es> ed>e ed> ing>e ing>",
    "a": "er> est> er>e est>e",
    "r": "",
}
_RULES = {pos: [r.split(">") for r in rules.split()] for pos, rules in _ENDINGS.items()}
_DETACHED = {pos: tuple(ending for ending, _ in rules) for pos, rules in _RULES.items()}


class _Reading(NamedTuple):
    """A dictionary form, by its number, with its synsets in one part of speech."""

    form: int
    synsets: list[int]


class _Rows:
    """Integer lists of unequal length, stored end to end."""

    def __init__(self, table: Mapping[str, np.ndarray], name: str) -> None:
        self.values = table[name]
        # A memory view is much quicker than an array to take one number from.
        self._starts = np.append(0, np.cumsum(table[f"{name}_lengths"], dtype=int)).data

    def __getitem__(self, row: int) -> list:
        return self.values[self._starts[row] : self._starts[row + 1]].tolist()

    def filled(self) -> list[int]:
        """The rows that are not empty."""
        return np.flatnonzero(np.diff(self._starts)).tolist()


class WordNet:
    """Look-ups in the compact table; get the shared instance from `load`."""

    def __init__(self, table: Mapping[str, np.ndarray]) -> None:
        self._words = table["words"].tobytes().decode().split("\n")
        self._pos_ends = table["pos_ends"].tolist()
        self._senses = _Rows(table, "senses")
        self._lemmas = _Rows(table, "lemmas")
        self._links = _Rows(table, "links")
        self._antonyms = _Rows(table, "antonyms")
        lines = table["exceptions"].tobytes().decode().split("\n")
        rows = (line.split("\t") for line in lines)
        self._exceptions = {(pos, form): bases for pos, form, *bases in rows}
        self._irregular = {form for _, form in self._exceptions}
        self._readings = lru_cache(maxsize=2**14)(self._read)

    def pos(self, synset: int) -> str:
        """The part of speech: "n", "v", "a" or "r"."""
        return PARTS_OF_SPEECH[bisect_right(self._pos_ends, synset)]

    def base_forms(self, word: str, pos: str = PARTS_OF_SPEECH) -> list[str]:
        """The dictionary forms of a word: "mice" gives "mouse"."""
        forms = [self._words[w] for w, _ in self._look_up(word, pos)]
        return list(dict.fromkeys(forms))

    def possible_forms(self, word: str) -> list[str]:
        """All its `base_forms` and more, quickly: none is sought in the dictionary."""
        word = _as_listed(word)
        return [word, *(base for _, base in self._possible_bases(word))]

    def senses(
        self, word: str, pos: str = PARTS_OF_SPEECH, top: int | None = None
    ) -> list[int]:
        """The synsets of a possibly inflected word, commonest first.

        At most `top` are kept for each dictionary form and part of speech.
        """
        found = [s for _, synsets in self._look_up(word, pos) for s in synsets[:top]]
        return list(dict.fromkeys(found))

    def lemmas(self, synset: int) -> list[str]:
        """The words and phrases that share this sense."""
        return [self._words[w] for w in self._lemmas[synset]]

    def links(
        self, synset: int, kinds: Collection[str] = RELATED
    ) -> list[tuple[str, int]]:
        """The (kind, synset) pairs one hop away; antonyms only if asked for."""
        pairs = (divmod(link, len(LINK_KINDS)) for link in self._links[synset])
        return [(LINK_KINDS[k], to) for to, k in pairs if LINK_KINDS[k] in kinds]

    def antonyms(self, word: str, pos: str = PARTS_OF_SPEECH) -> set[str]:
        """The direct opposites of a word, in any of its senses."""
        return {
            self._words[opposite]
            for w, synsets in self._look_up(word, pos)
            for synset, opposite in self._antonyms[w]
            if synset in synsets
        }

    @cached_property
    def in_antonym_pairs(self) -> frozenset[str]:
        """The dictionary forms that have an opposite, or are one."""
        numbers = self._antonyms.filled() + self._antonyms.values[:, 1].tolist()
        return frozenset(map(self._words.__getitem__, numbers))

    def ancestors(self, synset: int) -> dict[int, int]:
        """The fewest hops up to each synset above this one, itself included."""
        hops = {synset: 0}
        queue = [synset]
        for below in queue:
            for _, above in self.links(below, ["hypernym"]):
                if above not in hops:
                    hops[above] = hops[below] + 1
                    queue.append(above)
        if self.pos(synset) == "v":
            hops[ROOT] = max(hops.values()) + 1
        return hops

    def path_length(self, first: int, second: int) -> float:
        """Nodes on the shortest path via a common ancestor; infinite if none."""
        up, down = self.ancestors(first), self.ancestors(second)
        return 1 + min((up[s] + down[s] for s in up if s in down), default=np.inf)

    def _look_up(self, word: str, parts: str) -> list[_Reading]:
        readings = self._readings(word)
        return [reading for pos in parts for reading in readings.get(pos, ())]

    def _read(self, word: str) -> dict[str, list[_Reading]]:
        """What a surface word may be, in each part of speech that it may have."""
        word = _as_listed(word)
        readings = {pos: [own] for pos, own in self._entry(word).items()}
        for pos, base in self._possible_bases(word):
            if reading := self._entry(base).get(pos):
                readings.setdefault(pos, []).append(reading)
        return readings

    def _possible_bases(self, word: str) -> Iterator[tuple[str, str]]:
        """`_bases` in every part of speech, as (part of speech, base) pairs."""
        for pos, endings in _DETACHED.items():
            if word.endswith(endings) or word in self._irregular:
                for base in self._bases(word, pos):
                    yield pos, base

    def _bases(self, word: str, pos: str) -> list[str]:
        """What else the word may be a form of."""
        bases = self._exceptions.get((pos, word)) or [
            word.removesuffix(ending) + replacement
            for ending, replacement in _RULES[pos]
            if word.endswith(ending)
        ]
        return [base for base in dict.fromkeys(bases) if base != word]

    def _entry(self, form: str) -> dict[str, _Reading]:
        entry: dict[str, _Reading] = {}
        number = bisect_left(self._words, form)  # a dict would be slow to build
        if self._words[number : number + 1] == [form]:
            for synset in self._senses[number]:
                if (pos := self.pos(synset)) not in entry:
                    entry[pos] = _Reading(number, [])
                entry[pos].synsets.append(synset)
        return entry


def _as_listed(word: str) -> str:
    return word.lower().replace("_", " ")


@cache
def load() -> WordNet:
    """The WordNet that ships with the package, read once."""
    with np.load(TABLE, allow_pickle=False) as table:
        return WordNet(table)
