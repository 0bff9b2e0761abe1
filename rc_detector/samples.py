"""Which cells the forests are asked about: one for each patch of surface, about the same size near and far."""

import numpy as np
from numba import njit

from rc_detector.grid import tolerance_mm

SPACING_MM = 90  # the widest patch, unless two cells are wider


@njit(cache=True, nogil=True)
def place_samples(depth: np.ndarray, focal: float) -> tuple[np.ndarray, np.ndarray]:
    """The samples' flat cell indices (n,), and for each cell the sample that speaks for it, or n if it is a hole.

    A cell belongs to a block of 2, 4 or 8 cells a side, by its depth. It joins the block's central cell if that is on
    its surface, or else such a sample of the cell before or above it in the block, or else becomes a sample itself.
    """
    rows, columns = depth.shape
    flat = depth.ravel()
    leader = np.empty(rows * columns, np.uint32)
    number = np.zeros(rows * columns + 1, np.uint32)
    hole = rows * columns
    four_within, eight_within = SPACING_MM * focal / 4, SPACING_MM * focal / 8
    for v in range(rows):
        for u in range(columns):
            cell, z = np.uint64(v * columns + u), np.float32(depth[v, u])
            if z == 0:
                leader[cell] = hole
                continue
            inner = 1 + 2 * (z < four_within) + 4 * (z < eight_within)  # the block's side, less one
            half, limit = (inner + 1) >> 1, tolerance_mm(z)
            chosen = np.uint64(min((v & ~inner) + half, rows - 1) * columns + min((u & ~inner) + half, columns - 1))
            if abs(flat[chosen] - z) > limit or not flat[chosen]:
                chosen = cell
                for inside, back in ((u & inner, 1), (v & inner, columns)):
                    if inside:
                        other = leader[cell - np.uint64(back)]
                        if other != hole and abs(flat[other] - z) <= limit:
                            chosen = np.uint64(other)
            leader[cell], number[chosen] = chosen, 1
    cells, count = np.empty(hole + 1, np.uint32), np.uint64(0)
    for index in range(hole):
        is_sample = np.uint64(number[index])
        cells[count], number[index] = index, count
        count += is_sample
    number[hole] = count
    for index in range(hole):
        leader[index] = number[leader[index]]
    return cells[: np.int64(count)], leader.reshape(rows, columns)
