"""The inner loops of `compiled`. Importing this module needs numba.

A sparse matrix is passed as its three arrays: ``indptr``, ``indices`` and ``data``.
"""

import numba
import numpy as np

from rbmt.translation.matching.lexical_features import COLUMNS

Matrix = tuple[np.ndarray, np.ndarray, np.ndarray]

SCATTER = 40_503  # keeps the slots of neighbouring rows apart

_compiled = numba.njit(cache=True, fastmath={"reassoc", "contract"})


@_compiled
def _add_row(vector: np.ndarray, matrix: Matrix, row: int) -> None:
    ends, columns, values = matrix
    for at in range(ends[row], ends[row + 1]):
        vector[columns[at]] += values[at]


@_compiled
def _row_times(matrix: Matrix, row: int, vector: np.ndarray) -> float:
    ends, columns, values = matrix
    total = 0.0
    for at in range(ends[row], ends[row + 1]):
        total += values[at] * vector[columns[at]]
    return total


@_compiled
def unit_sum(weights: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """``unit(weights @ vectors)``."""
    total = np.zeros(vectors.shape[1], np.float32)
    for row in range(len(weights)):
        for k in range(len(total)):
            total[k] += weights[row] * vectors[row, k]
    squared = np.float32(0)
    for k in range(len(total)):
        squared += total[k] * total[k]
    return total / np.float32(np.sqrt(squared) + 1e-12)


@_compiled
def stretched(
    vectors: np.ndarray, centre: np.ndarray, stretch: np.ndarray, length: float
) -> np.ndarray:
    """`Block.of_queries`."""
    found = np.empty(vectors.shape, np.float32)
    for row in range(len(vectors)):
        direction = unit_sum(vectors[row] - centre, stretch)
        for k in range(len(direction)):
            found[row, k] = length * direction[k]
    return found


@_compiled
def spelling(
    runs: Matrix,
    known: np.ndarray,
    new_columns: np.ndarray,
    new_values: np.ndarray,
    letters_share: float,
    pair_columns: np.ndarray,
    pair_rarity: np.ndarray,
    pairs_share: float,
) -> tuple[np.ndarray, np.ndarray]:
    """`LexicalSpace.read`, from the known words' numbers and the others' runs."""
    letters, pairs = np.zeros(COLUMNS, np.float32), np.zeros(COLUMNS, np.float32)
    for word in known:
        _add_row(letters, runs, word)
    for at, column in enumerate(new_columns):
        letters[column] += new_values[at]
    squared = 0.0
    for word in known:
        squared += _row_times(runs, word, letters)
    for at, column in enumerate(new_columns):
        squared += new_values[at] * letters[column]
    scale = np.float32(np.sqrt(letters_share / squared))
    for column in range(COLUMNS):
        letters[column] *= scale

    squared = 0.0
    for column in pair_columns:
        squared += pair_rarity[column] * pair_rarity[column]
    for column in pair_columns:
        pairs[column] = pair_rarity[column] * np.sqrt(pairs_share / squared)
    return letters, pairs


@_compiled
def similarities(
    words: Matrix,
    runs: Matrix,
    pairs: Matrix,
    query_letters: np.ndarray,
    query_pairs: np.ndarray,
    rows: np.ndarray,
) -> np.ndarray:
    """`LexicalSpace.similarities`, to some sources."""
    ends, numbers, weights = words
    found = np.empty(len(rows))
    for place, row in enumerate(rows):
        total = _row_times(pairs, row, query_pairs)
        for at in range(ends[row], ends[row + 1]):
            total += weights[at] * _row_times(runs, numbers[at], query_letters)
        found[place] = total
    return found


@_compiled
def gram(words: Matrix, runs: Matrix, pairs: Matrix, rows: np.ndarray) -> np.ndarray:
    """`LexicalSpace.gram`. A column's entries are chained, so only those meet."""
    word_ends, numbers, weights = words
    run_ends, run_columns, run_values = runs
    pair_ends, pair_columns, pair_values = pairs
    entries = []
    for place, row in enumerate(rows):
        for at in range(word_ends[row], word_ends[row + 1]):
            for run in range(run_ends[numbers[at]], run_ends[numbers[at] + 1]):
                value = weights[at] * run_values[run]
                entries.append((place, np.intp(run_columns[run]), value))
        for at in range(pair_ends[row], pair_ends[row + 1]):
            entries.append((place, COLUMNS + pair_columns[at], pair_values[at]))

    latest = np.full(2 * COLUMNS, -1, np.int32)
    earlier = np.empty(len(entries), np.int32)
    half = np.zeros((len(rows), len(rows)), np.float32)
    for at, (place, column, value) in enumerate(entries):
        half[place, place] += value * value / 2
        other = earlier[at] = latest[column]
        latest[column] = at
        while other >= 0:
            other_place, _, other_value = entries[other]
            half[place, other_place] += value * other_value
            other = earlier[other]
    for place in range(len(rows)):
        for other in range(place + 1):
            total = half[place, other] + half[other, place]
            half[place, other] = half[other, place] = total
    return half


@_compiled
def sharing(holders: Matrix, known: np.ndarray, budget: int, size: int) -> np.ndarray:
    """`WordIndex.sharing`, from the known words' numbers."""
    ends, rows, weights = holders
    by_rarity = sorted([(ends[word + 1] - ends[word], word) for word in known])
    n_words, n_read = 0, 0
    for count, _ in by_rarity:
        if n_words and n_read + count - by_rarity[0][0] > budget:
            break
        n_words, n_read = n_words + 1, n_read + count

    # A hash table, since an array over all sources would take longer to clear.
    n_slots = 2
    while n_slots < 2 * n_read:
        n_slots *= 2
    slots = np.full(n_slots, -1, np.int32)
    found, totals = np.empty(n_read, np.int32), np.zeros(n_read, np.float32)
    n_found = 0
    for _, word in by_rarity[:n_words]:
        for at in range(ends[word], ends[word + 1]):
            slot = (rows[at] * SCATTER) & (n_slots - 1)
            while slots[slot] >= 0 and found[slots[slot]] != rows[at]:
                slot = (slot + 1) & (n_slots - 1)
            if slots[slot] < 0:
                slots[slot], found[n_found] = n_found, rows[at]
                n_found += 1
            totals[slots[slot]] += weights[at]
    return _best(found[:n_found], totals, size)


@_compiled
def _best(rows: np.ndarray, totals: np.ndarray, size: int) -> np.ndarray:
    """The rows with the largest totals, kept in order by insertion."""
    size = min(size, len(rows))
    best, highest = np.empty(size, np.intp), np.full(size, -np.inf, np.float32)
    for at, row in enumerate(rows):
        place = size - 1
        if totals[at] > highest[place]:
            while place and totals[at] > highest[place - 1]:
                best[place], highest[place] = best[place - 1], highest[place - 1]
                place -= 1
            best[place], highest[place] = row, totals[at]
    return best


@_compiled
def unmatched(
    words: Matrix,
    directions: np.ndarray,
    weights: np.ndarray,
    our_directions: np.ndarray,
    our_weights: np.ndarray,
    rows: np.ndarray,
) -> tuple[float, float, float]:
    """`Vocabulary.unmatched`, for one target."""
    ends, numbers, _ = words
    found = np.full(len(our_weights), -np.inf, np.float32)
    kept = whole = 0.0
    for row in rows:
        if ends[row] == ends[row + 1]:  # no word is like a source that has none
            for ours in range(len(found)):
                found[ours] = max(found[ours], 0)
        for theirs in numbers[ends[row] : ends[row + 1]]:
            highest = np.float32(-np.inf)
            for ours in range(len(found)):
                cosine = np.float32(0)
                for k in range(directions.shape[1]):
                    cosine += our_directions[ours, k] * directions[theirs, k]
                found[ours] = max(found[ours], cosine)
                highest = np.maximum(highest, cosine)
            if row == rows[0]:
                kept += weights[theirs] * highest
                whole += weights[theirs]

    lacked = strangest = total = heaviest = 0.0
    for ours, weight in enumerate(our_weights):
        lack = (1 - found[ours]) * weight
        lacked, strangest = lacked + lack, max(strangest, lack)
        total, heaviest = total + weight, max(heaviest, weight)
    return lacked / total, strangest / heaviest, 1 - kept / whole if whole else 1.0
