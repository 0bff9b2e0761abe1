"""The search for the question that best separates the classes, from weighted histograms."""

import numpy as np
from numba import njit
from numpy import uint64

from tessellation_gender.binning import BINS, LANES


@njit(cache=True, nogil=True, error_model="numpy")
def best_split(
    codes: np.ndarray, blocks: np.ndarray, rows: np.ndarray, weights: np.ndarray, starts: np.ndarray
) -> tuple[np.float32, int, int, bool]:
    """The (gain, column, greatest code on the left, missing goes right) of least Gini impurity, summed over nodes.

    `rows` and their float32 `weights` are grouped: class c of node i is at `starts[2i + c] : starts[2i + c + 1]`.
    Only the columns of `blocks` are searched.
    """
    histograms = np.empty((2, BINS * LANES), np.float32)
    gains = np.empty((2, BINS * LANES), np.float32)
    best, best_block, best_side, best_at = np.float32(-1), 0, 0, LANES
    for block in blocks:
        gains[:] = 0
        for node in range(len(starts) // 2):
            for label in range(2):
                first, last = starts[2 * node + label], starts[2 * node + label + 1]
                _cumulative_histogram(codes[block], rows[first:last], weights[first:last], histograms[label])
            _add_gains(histograms[0], histograms[1], gains[0], gains[1])
        for side in range(2):
            better = 0
            for at in range(LANES, BINS * LANES):
                better += gains[side, at] > best
            if better:
                best_at = LANES + int(np.argmax(gains[side, LANES:]))
                best, best_block, best_side = gains[side, best_at], block, side
    return best, best_block * LANES + best_at % LANES, best_at // LANES, best_side == 1


@njit(cache=True, nogil=True)
def _cumulative_histogram(codes: np.ndarray, rows: np.ndarray, weights: np.ndarray, out: np.ndarray) -> None:
    """`out[code * LANES + lane]` becomes the weight of the rows with at most that code."""
    out[:] = 0
    for i in range(len(rows)):
        row, weight = uint64(rows[i]), weights[i]
        for lane in range(LANES):
            out[codes[row, lane] * uint64(LANES) + uint64(lane)] += weight
    for at in range((BINS - 1) * LANES):
        out[at + LANES] += out[at]


@njit(cache=True, nogil=True, error_model="numpy")
def _add_gains(first: np.ndarray, second: np.ndarray, missing_left: np.ndarray, missing_right: np.ndarray) -> None:
    last = (BINS - 1) * LANES
    for code in range(1, BINS):
        for lane in range(LANES):
            at = code * LANES + lane
            a, b, all_a, all_b = first[at], second[at], first[last + lane], second[last + lane]
            missing_left[at] += _purity(a, b) + _purity(all_a - a, all_b - b)
            a, b = a - first[lane], b - second[lane]
            missing_right[at] += _purity(a, b) + _purity(all_a - a, all_b - b)


@njit(cache=True, nogil=True, error_model="numpy")
def _purity(a: np.float32, b: np.float32) -> np.float32:
    return (a - b) * (a - b) / (a + b + np.float32(1e-9))
