"""Carry values from a query into its target: ``a room for {n} nights``.

A slot is a name in braces that a source and its target both hold. Any other
braces are text.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rbmt.text.tokens import STOP_WORDS, stem
from rbmt.translation import guard_words as known
from rbmt.translation.numerals import Word, numbers, split
from rbmt.translation.phrasebook import FINAL_PUNCTUATION

SLOT = re.compile(r"(?<!\{)\{(\w+)\}(?!\})")
NUMERIC_NAME = re.compile(r"(n|m|num|number|count|amount|qty|quantity)(\d+|_\w+)?")
MAX_VALUE_WORDS = 8
MAX_EXAMPLES = 50
NEVER_IN_A_VALUE = known.NEGATIONS | {"t", "please", "thanks", "but", "because"}
BETWEEN_VALUES = (
    STOP_WORDS | known.LIGHT_WORDS | NEVER_IN_A_VALUE | known.PARTICLES.keys()
) | {"now", "hello", "hi"}
NOT_UNITS = {form for w in BETWEEN_VALUES | known.DAYS.keys() for form in (w, stem(w))}
PART_OF_A_NUMBER = re.compile(r"[0-9A-Za-z]|[-/+$€£¥%]")


class Filled(NamedTuple):
    """A translation or the reason for none; and the query, its values put back."""

    translation: str | None
    reason: str | None
    rest: str


class Value(NamedTuple):
    """The words ``first`` to ``stop - 1`` of a query, as the target will show them."""

    text: str
    first: int
    stop: int
    numeric: bool


def declared(source: str, target: str) -> list[str]:
    """The names of a pair's slots, in the source's order."""
    if "{" not in source:
        return []
    wanted = set(SLOT.findall(target))
    return [name for name in dict.fromkeys(SLOT.findall(source)) if name in wanted]


def strip(source: str, target: str) -> str:
    """The source without its slots."""
    names = declared(source, target)
    return _put(source, dict.fromkeys(names, " ")) if names else source


def _put(template: str, values: dict[str, str]) -> str:
    return SLOT.sub(lambda slot: values.get(slot[1], slot[0]), template)


class Templates:
    """Finds the slotted source that a query repeats word for word."""

    def __init__(self, sources: Sequence[str], targets: Sequence[str]) -> None:
        self._targets = targets
        self._by_opening: dict[str, list[tuple[int, list[str], list[str]]]] = {}
        for row, (source, target) in enumerate(zip(sources, targets, strict=True)):
            if wanted := declared(source, target):
                text = _bare(source)
                found = [slot for slot in SLOT.finditer(text) if slot[1] in wanted]
                cuts = [0, *(end for slot in found for end in slot.span()), len(text)]
                spans = zip(cuts[::2], cuts[1::2], strict=True)
                fixed = [_lower(text[start:end]) for start, end in spans]
                if any(map(str.isalpha, "".join(fixed))):
                    template = row, fixed, [slot[1] for slot in found]
                    self._by_opening.setdefault(fixed[0], []).append(template)

    def exact(self, query: str) -> tuple[int, str] | None:
        """The row and its filled target; the source with most fixed text wins."""
        if not self._by_opening:
            return None
        text = _bare(query)
        lower = _lower(text)
        fits = [
            (-len("".join(fixed)), row, values)
            for length in range(len(text))
            for row, fixed, names in self._by_opening.get(lower[:length], ())
            if (values := _between(text, lower, fixed, names))
        ]
        if not fits:
            return None
        _, row, values = min(fits)
        return row, _put(self._targets[row], values)


def _bare(text: str) -> str:
    return " ".join(text.split()).rstrip(FINAL_PUNCTUATION)


def _lower(text: str) -> str:
    """Lower case of the same length, so that positions carry over."""
    return text.replace("İ", "i").lower()


def _between(
    text: str, lower: str, fixed: list[str], names: list[str]
) -> dict[str, str] | None:
    """The values between the fixed parts, found in one pass from the left."""
    if not lower.endswith(fixed[-1]):
        return None
    values: dict[str, str] = {}
    start, last = len(fixed[0]), len(text) - len(fixed[-1])
    for index, (name, part) in enumerate(zip(names, fixed[1:], strict=True), 1):
        end = last if index == len(names) else lower.find(part, start, last)
        value = _checked(name, text[start:end].strip()) if end > start else None
        if not value or values.setdefault(name, value) != value:
            return None
        start = end + len(part)
    return values


def _checked(name: str, text: str) -> str | None:
    """The value as the target will show it, if it suits the slot."""
    words = split(text)
    keys = [word.key for word in words]
    if keys == ["one"]:
        return "1"
    for value in _numbers(text, words):
        if (value.first, value.stop) == (0, len(words)):
            return value.text
    if NUMERIC_NAME.fullmatch(name) or len(text.split()) > MAX_VALUE_WORDS:
        return None
    return None if NEVER_IN_A_VALUE.intersection(keys) or "i" in keys[:-1] else text


def fill(query: str, examples: Sequence[str], target: str) -> Filled:
    """Fill the target's slots from a query that rewords one of its examples."""
    examples = examples[:MAX_EXAMPLES] if "{" in target else []
    names = list(dict.fromkeys(n for e in examples for n in declared(e, target)))
    if not names:
        return Filled(target, None, query)
    words = split(query)
    keys = [_unit(word.key) for word in words]
    patterns = [[_unit(word.key) for word in split(example)] for example in examples]
    values = _numbers(query, words)
    values += _phrases(query, words, set().union(*patterns), values)
    values = [v for v in values if known.NEGATIONS.isdisjoint(keys[: v.first][-1:])]
    scores = {
        (name, value): score
        for name in names
        for value in values
        if (score := _fit(name, value, keys, patterns))
    }
    chosen: dict[str, Value] = {}
    while scores:
        name, value = max(scores, key=scores.__getitem__)
        best = scores.pop((name, value))
        rivals = [
            pair for pair in scores if pair[0] == name or _overlap(pair[1], value)
        ]
        if any([scores.pop(pair) == best for pair in rivals]):  # noqa: C419
            return Filled(None, f"slot: cannot tell which value is {{{name}}}", query)
        chosen[name] = value
    for name in names:
        if name not in chosen:
            what = "number" if NUMERIC_NAME.fullmatch(name) else "value"
            return Filled(None, f"slot: the query has no {what} for {{{name}}}", query)
    rest = query
    for name, value in sorted(chosen.items(), key=lambda item: -item[1].first):
        start, end = words[value.first].start, words[value.stop - 1].end
        rest = f"{rest[:start]}{{{name}}}{rest[end:]}"
    return Filled(_put(target, {n: v.text for n, v in chosen.items()}), None, rest)


def _overlap(a: Value, b: Value) -> bool:
    return a.first < b.stop and b.first < a.stop


def _unit(key: str) -> str:
    same = next((units for units in known.SAME_UNITS if key in units), None)
    return min(same) if same else stem(key) if key.isalpha() else key


def _numbers(text: str, words: list[Word]) -> list[Value]:
    """Numbers in words become digits; "12B", "3-4" and "7 pm" are kept as typed."""
    keys = [word.key for word in words]

    def joined(i: int) -> bool:
        """Whether the words i - 1 and i are parts of one code, range or price."""
        if not 0 < i < len(words) or words[i - 1].end != words[i].start:
            return False
        if keys[i] == "-" and "".join(keys[i + 1 : i + 2]).isalpha():
            return False
        pair = keys[i - 1 : i + 1]
        return all(PART_OF_A_NUMBER.match(k) or k.isnumeric() for k in pair)

    values: list[Value] = []
    for digits, first, stop in numbers(keys, english=True):
        if values and first < values[-1].stop:
            continue
        if keys[first][0].isnumeric():
            while joined(first):
                first -= 1
            while joined(stop):
                stop += 1
            digits = text[words[first].start : words[stop - 1].end]
        if keys[stop : stop + 1] in (["a.m."], ["p.m."]):
            digits += text[words[stop - 1].end : words[stop].end]
            stop += 1
        values.append(Value(digits, first, stop, True))
    return values


def _phrases(
    text: str, words: list[Word], familiar: set[str], taken: list[Value]
) -> list[Value]:
    """The runs of words that no example has, such as names."""
    numeric = {i for value in taken for i in range(value.first, value.stop)}
    runs: list[list[int]] = []
    for i, (key, start, end) in enumerate(words):
        inner = key in "-'’" and text[start - 1 : end + 1].replace(key, "").isalpha()
        named = i > 0 and text[start:end].istitle() and key != "i"
        new = key not in BETWEEN_VALUES and _unit(key) not in familiar
        follows = bool(runs) and runs[-1][-1] == i - 1
        if (
            follows
            and key.isdecimal()
            and not _is_unit([w.key for w in words[i + 1 : i + 2]])
            and text[words[i - 1].start].isalpha()
        ):
            runs[-1].append(i)  # "Terminal 3"
        elif i not in numeric and (
            (key[0].isalpha() and (new or named)) or (inner and follows)
        ):
            # A name ends where its capitals do.
            if follows and (
                inner
                or words[i - 1].end == start
                or named == text[words[runs[-1][0]].start].isupper()
            ):
                runs[-1].append(i)
            else:
                runs.append([i])
    return [
        Value(
            text[words[run[0]].start : words[run[-1]].end], run[0], run[-1] + 1, False
        )
        for run in runs
        if len(run) <= MAX_VALUE_WORDS
    ]


def _fit(name: str, value: Value, keys: list[str], patterns: list[list[str]]) -> int:
    """How well the value's neighbours agree with the slot's; 0 rules it out."""
    if NUMERIC_NAME.fullmatch(name) and not value.numeric:
        return 0
    before, after = _neighbours(keys, value.first, value.stop)
    if value.numeric and before[:1] in (["or"], ["to"]) and before[-1][0].isdecimal():
        return 0  # "2 or 3 nights"
    best = 0
    for pattern in patterns:
        if (slot := f"{{{name.casefold()}}}") not in pattern:
            continue
        index = pattern.index(slot)
        left, right = _neighbours(pattern, index, index + 1)
        score = 2 * (before[:1] == left[:1] != []) + (before == left != [])
        if value.numeric and _is_unit(right):
            # "3 weeks" is no value for "{n} nights".
            counted = right[0] in after and (
                after[0] == right[0] or _is_unit(after) or after[0] == "more"
            )
            score = score + 4 if counted else 0
        elif value.numeric:
            score = 0 if _is_unit(after) and score < 3 else score + 1
        else:
            named = value.first > 0 and value.text[0].isupper()
            score += named + 2 * (after[:1] == right[:1] != [])
            if not named and before[:1] == ["to"] and before[-1] in known.BEFORE_A_VERB:
                score = 0
        best = max(best, score)
    return best


def _neighbours(keys: list[str], first: int, stop: int) -> tuple[list[str], list[str]]:
    """Up to two words on each side, nearest first, without articles."""
    skipped = ("the", "a", "an", "of", "-")
    before = [key for key in reversed(keys[:first]) if key not in skipped]
    return before[:2], [key for key in keys[stop:] if key not in skipped][:2]


def _is_unit(following: list[str]) -> bool:
    word = following[0] if following else ""
    return word.isalpha() and word not in NOT_UNITS
