"""The height-map detector: project the likely cells onto the floor, and cut a cylinder round each local maximum.

Each cell is first moved to where the network puts its body's centre, and the cells over a bin are stacked. So a bin is
high where a whole body stands on it, and also where only legs show or somebody lies.
"""

import numpy as np
from numba import njit

from depth_people.detection.cells import NOBODY

BIN_M = 0.08
RANGE_M = 12.0
MAX_CANDIDATES = 40
CYLINDER_M = 0.4
_BINS = int(2 * RANGE_M / BIN_M)
_MOST_BINS_USED = 2**16 - 1
_BLUR = np.array([0.25, 0.7, 1.0, 0.7, 0.25], np.float32)  # over five bins, for the scatter of the votes
_APART_BINS = 3  # within this a maximum is the highest: less than the 0.35 m between two bodies that touch
LEAST_STACK_M2 = 0.004


def cut_cylinders(cells: np.ndarray) -> tuple[np.ndarray, int]:
    """For each cell the number of its candidate, highest first, or NOBODY; and how many candidates there are."""
    peaks = _find_peaks(cells, np.zeros((_BINS, _BINS), np.uint16), _BLUR)
    peaks = peaks[np.argsort(-peaks[:, 2], kind="stable")[:MAX_CANDIDATES], :2]
    return _nearest_peaks(cells, np.ascontiguousarray(peaks)), len(peaks)


@njit(cache=True, nogil=True)
def _find_peaks(cells: np.ndarray, slots: np.ndarray, blur: np.ndarray) -> np.ndarray:
    """Rows of x, y and height. Few bins are used, so they are listed, and `slots` holds 1 + their place in the list."""
    bins = np.empty((len(cells), 2), np.int32)
    stacks = np.zeros(len(cells) + 1, np.float32)
    used = 0
    for cell in cells:
        row, column = (cell["vote_x"] + RANGE_M) / BIN_M, (cell["vote_y"] + RANGE_M) / BIN_M
        if (
            used < _MOST_BINS_USED
            and _APART_BINS <= row < _BINS - _APART_BINS
            and _APART_BINS <= column < _BINS - _APART_BINS
        ):
            i, j = int(row), int(column)
            if not slots[i, j]:
                bins[used, 0], bins[used, 1] = i, j
                used += 1
                slots[i, j] = used
            stacks[slots[i, j]] += cell["area"] * cell["person"]

    heights = np.zeros(used + 1, np.float32)
    for k in range(used):
        for di in range(len(blur)):
            for dj in range(len(blur)):
                heights[k + 1] += blur[di] * blur[dj] * stacks[slots[bins[k, 0] + di - 2, bins[k, 1] + dj - 2]]

    peaks, count = np.empty((used, 3)), 0
    for k in range(used):
        if heights[k + 1] > LEAST_STACK_M2 and _is_maximum(slots, heights, bins[k, 0], bins[k, 1]):
            peaks[count, 0] = (bins[k, 0] + 0.5) * BIN_M - RANGE_M
            peaks[count, 1] = (bins[k, 1] + 0.5) * BIN_M - RANGE_M
            peaks[count, 2] = heights[k + 1]
            count += 1
    return peaks[:count]


@njit(inline="always")
def _is_maximum(slots: np.ndarray, heights: np.ndarray, i: int, j: int) -> bool:
    """Of two bins that are equally high, the one listed first."""
    own = slots[i, j]
    for di in range(-_APART_BINS, _APART_BINS + 1):
        for dj in range(-_APART_BINS, _APART_BINS + 1):
            other = slots[i + di, j + dj]
            is_higher = heights[other] > heights[own] or (heights[other] == heights[own] and other < own)
            if is_higher and di * di + dj * dj <= _APART_BINS**2 + 1:
                return False
    return True


@njit(cache=True, nogil=True)
def _nearest_peaks(cells: np.ndarray, peaks: np.ndarray) -> np.ndarray:
    owners = np.empty(len(cells), np.int32)
    for k, cell in enumerate(cells):
        least, owner = CYLINDER_M**2, NOBODY
        for peak in range(len(peaks)):
            squared = (cell["vote_x"] - peaks[peak, 0]) ** 2 + (cell["vote_y"] - peaks[peak, 1]) ** 2
            owner = peak if squared < least else owner
            least = min(least, squared)
        owners[k] = owner
    return owners
