"""The images that the default features compare regions of. In each, 0 means "nothing there", as outside the image."""

import numpy as np
from numba import njit
from numpy import uint64

from rc_detector.compiling import kernel
from rc_detector.grid import DOWN, RIGHT, Grid

NEARNESS, SEEN, EDGE, SLOPE_ACROSS, SLOPE_DOWN = range(5)
CUES = 5
FAR_MM = 10_000
FULL = 1000  # the largest value of the other cues
_WIDEST_FILLED = 5  # cells


def cues(grid: Grid) -> np.ndarray:
    """int16 (CUES, rows, columns)."""
    out = np.zeros((CUES, *grid.depth.shape), np.int16)
    fill_nearness(grid.depth, out[NEARNESS])
    _shape(grid.depth, grid.links(), np.float32(grid.focal), out)
    return out


@kernel
def fill_nearness(depth: np.ndarray, out: np.ndarray) -> None:
    """FAR_MM less the depth. A narrow hole takes its further side, since that is what a shadow falls on."""
    for v in range(depth.shape[0]):
        row, near = depth[v], out[v]
        for u in range(len(row)):
            near[u] = max(FAR_MM - row[u], 0) if row[u] else 0
        holes = 0
        for u in range(len(row)):
            if not row[u]:
                holes += 1
            elif holes:
                if holes <= _WIDEST_FILLED and holes < u:
                    further = min(near[u - holes - 1], near[u])
                    while holes:
                        near[uint64(u - holes)] = further
                        holes -= 1
                holes = 0


@njit(cache=True, nogil=True, error_model="numpy")
def _shape(depth: np.ndarray, links: np.ndarray, focal: np.float32, out: np.ndarray) -> None:
    """Where there is a reading, where a surface ends, and its slope, which no background can swamp."""
    rows, columns = depth.shape
    for v in range(rows):
        here, seen, edge = depth[v], out[SEEN, v], out[EDGE, v]
        to_right, to_below = links[RIGHT, v], links[DOWN, v]
        for u in range(columns):
            seen[u] = FULL * (here[u] > 0)
            edge[u] = (FULL // 2) * (here[u] > 0) * (2 - to_right[u] - to_below[u])
        _slope(here[:-1], here[1:], to_right, focal, out[SLOPE_ACROSS, v])
        _slope(here, depth[min(v + 1, rows - 1)], to_below, focal, out[SLOPE_DOWN, v])


@njit(inline="always")
def _slope(here: np.ndarray, beside: np.ndarray, linked: np.ndarray, focal: np.float32, out: np.ndarray) -> None:
    """The slope, squashed to lie between -FULL/2 and FULL/2."""
    for u in range(len(here)):
        rise = (np.float32(beside[u]) - np.float32(here[u])) * focal
        squashed = np.float32(FULL / 2) * rise / (abs(rise) + np.float32(here[u]) + np.float32(1))
        out[u] = np.int32(squashed) * linked[u]
