"""The height-map detector: project the likely cells onto the floor, and cut a cylinder round each local maximum.

Each cell is first moved to where the network puts its body's centre, and the cells over a bin are stacked. So a bin is
high where a whole body stands on it, and also where only legs show or somebody lies.
"""

import numpy as np

from depth_people.detection.cells import NOBODY
from rc_detector import inlined, kernel

BIN_M = 0.08
RANGE_M = 12.0
MAX_CANDIDATES = 40
CYLINDER_M = 0.4
_BINS = int(2 * RANGE_M / BIN_M)
_MOST_BINS_USED = 2**16 - 1
_BLUR = np.array([0.25, 0.7, 1.0, 0.7, 0.25], np.float32)  # over five bins, for the scatter of the votes
_APART_BINS = 3  # within this a maximum is the highest: less than the 0.35 m between two bodies that touch
_SURELY_NEAREST_M = _APART_BINS * BIN_M / 2
LEAST_STACK_M2 = 0.004
_BIN = np.dtype([("row", np.int32), ("column", np.int32), ("stack", np.float32), ("height", np.float32)])


def cut_cylinders(cells: np.ndarray) -> tuple[np.ndarray, int]:
    """For each cell the number of its candidate, highest first, or NOBODY; and how many candidates there are."""
    slots = np.zeros((_BINS, _BINS), np.uint16)
    bins = np.zeros(len(cells) + 1, _BIN)
    peaks = np.empty((MAX_CANDIDATES + 1, 3))
    count = _find_peaks(cells, slots, bins, peaks)
    owners = np.empty(len(cells), np.int32)
    _nearest_peaks(cells, peaks[:count], owners)
    return owners, count


@kernel
def _find_peaks(cells: np.ndarray, slots: np.ndarray, bins: np.ndarray, peaks: np.ndarray) -> int:
    """Fill the first `peaks` with x, y and height, highest first, and count them.

    Few bins are used, so they are listed from 1, and `slots` holds their places in the list. Both begin as 0.
    """
    used = _stack(cells, slots, bins)
    for slot in range(1, used + 1):
        own, height = bins[slot], np.float32(0)
        for di in range(len(_BLUR)):
            for dj in range(len(_BLUR)):
                height += _BLUR[di] * _BLUR[dj] * bins[slots[own["row"] + di - 2, own["column"] + dj - 2]]["stack"]
        own["height"] = height

    count = 0
    for slot in range(1, used + 1):
        own = bins[slot]
        if own["height"] > LEAST_STACK_M2 and _is_maximum(slots, bins, slot):
            place = count
            while place and peaks[place - 1, 2] < own["height"]:
                for column in range(3):
                    peaks[place, column] = peaks[place - 1, column]
                place -= 1
            peaks[place, 0] = (own["row"] + 0.5) * BIN_M - RANGE_M
            peaks[place, 1] = (own["column"] + 0.5) * BIN_M - RANGE_M
            peaks[place, 2] = own["height"]
            count += count < MAX_CANDIDATES
    return count


@inlined
def _stack(cells: np.ndarray, slots: np.ndarray, bins: np.ndarray) -> int:
    """Add each cell to the bin that it votes for. Returns how many bins are used."""
    used = 0
    for cell in cells:
        row, column = (cell["vote_x"] + RANGE_M) / BIN_M, (cell["vote_y"] + RANGE_M) / BIN_M
        if used < _MOST_BINS_USED and min(row, column) >= _APART_BINS and max(row, column) < _BINS - _APART_BINS:
            i, j = int(row), int(column)
            if not slots[i, j]:
                used += 1
                slots[i, j] = used
                bins[used]["row"], bins[used]["column"] = i, j
            bins[slots[i, j]]["stack"] += cell["area"] * cell["person"]
    return used


@inlined
def _is_maximum(slots: np.ndarray, bins: np.ndarray, slot: int) -> bool:
    """Of two bins that are equally high, the one listed first."""
    own = bins[slot]
    for di in range(-_APART_BINS, _APART_BINS + 1):
        for dj in range(-_APART_BINS, _APART_BINS + 1):
            other = slots[own["row"] + di, own["column"] + dj]
            height = bins[other]["height"]
            is_higher = height > own["height"] or (height == own["height"] and other < slot)
            if is_higher and di * di + dj * dj <= _APART_BINS * _APART_BINS + 1:
                return False
    return True


@kernel
def _nearest_peaks(cells: np.ndarray, peaks: np.ndarray, owners: np.ndarray) -> None:
    """A vote that is very near to the last cell's peak can't be nearer to another."""
    owner = NOBODY
    for k, cell in enumerate(cells):
        if owner == NOBODY or _squared_distance(cell, peaks, owner) > _SURELY_NEAREST_M**2.0:
            least, owner = CYLINDER_M**2.0, NOBODY
            for peak in range(len(peaks)):
                squared = _squared_distance(cell, peaks, peak)
                owner = peak if squared < least else owner
                least = min(least, squared)
        owners[k] = owner


@inlined
def _squared_distance(cell: np.void, peaks: np.ndarray, peak: int) -> float:
    return (cell["vote_x"] - peaks[peak, 0]) ** 2.0 + (cell["vote_y"] - peaks[peak, 1]) ** 2.0
