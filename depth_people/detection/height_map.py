"""The height-map detector: project the likely person cells onto the floor and take the local maxima."""

import numpy as np
from numba import njit

from depth_people.detection.cells import Cells

BIN_M = 0.06
RANGE_M = 10.0
MAX_CANDIDATES = 62
LIKELY = 300  # thousandths of person from which a cell counts
_HEADLIKE = 200  # thousandths of head from which a cell outranks all others
_RADIUS = 3  # bins within which a maximum is the highest: less than the 0.4 m between two heads side by side
_BINS = int(2 * RANGE_M / BIN_M)
_SOLID_CELLS = 3
_LEAST_AREA_M2 = 0.004


def find_candidates(cells: Cells) -> np.ndarray:
    """The likeliest places of heads, float64 (n, 3): points on their visible side, in the level frame."""
    found = _candidates(cells.points, cells.area, cells.person, cells.head)
    return found[np.argsort(-found[:, 3], kind="stable")[:MAX_CANDIDATES], :3]


@njit(cache=True, nogil=True, error_model="numpy")
def _candidates(points: np.ndarray, area: np.ndarray, person: np.ndarray, head: np.ndarray) -> np.ndarray:
    """Rows of (x, y, z, evidence). Head cells rank above body cells, so that a raised hand hides no head."""
    rows, columns = area.shape
    slots = np.zeros((_BINS // 2, _BINS), np.uint16)  # for each bin, 1 + its place in the lists below
    capacity = min(rows * columns, slots.size)
    ranks, tops, used = np.empty(capacity, np.float32), np.empty((capacity, 4), np.int32), 0
    for v in range(rows - 1):
        for u in range(columns):
            if person[v, u] > LIKELY and _is_solid(points, area, v, u):
                i, j = int((points[0, v, u] + 1) / BIN_M), int((points[1, v, u] + RANGE_M) / BIN_M)
                if _RADIUS <= i < _BINS // 2 - _RADIUS and _RADIUS <= j < _BINS - _RADIUS:
                    if not slots[i, j]:
                        ranks[used], slots[i, j], used = -np.inf, used + 1, used + 1
                    slot, rank = slots[i, j] - 1, points[2, v, u] + 10 * (head[v, u] > _HEADLIKE)
                    if rank > ranks[slot]:
                        ranks[slot] = rank
                        tops[slot, 0], tops[slot, 1], tops[slot, 2], tops[slot, 3] = i, j, v, u
    found, count = np.empty((used, 4)), 0
    for slot in range(used):
        if _is_maximum(slots, ranks, slot, tops[slot, 0], tops[slot, 1]):
            count += _centre(points, area, person, head, tops[slot, 2], tops[slot, 3], found[count])
    return found[:count]


@njit(inline="always")
def _is_solid(points: np.ndarray, area: np.ndarray, v: int, u: int) -> bool:
    """Whether the cell lies near the one under it. Flying pixels, which trail up and away from a head, don't."""
    squared = 0.0
    for axis in range(3):
        squared += (points[axis, v, u] - points[axis, v + 1, u]) ** 2
    return squared < _SOLID_CELLS**2 * area[v, u]


@njit(inline="always")
def _is_maximum(slots: np.ndarray, ranks: np.ndarray, slot: int, i: int, j: int) -> bool:
    for di in range(-_RADIUS, _RADIUS + 1):
        for dj in range(-_RADIUS, _RADIUS + 1):
            other = np.int64(slots[i + di, j + dj]) - 1
            near = other >= 0 and di * di + dj * dj <= _RADIUS * _RADIUS + 1
            if near and (ranks[other] > ranks[slot] or (ranks[other] == ranks[slot] and other < slot)):
                return False
    return True


@njit(inline="always")
def _centre(
    points: np.ndarray,
    area: np.ndarray,
    person: np.ndarray,
    head: np.ndarray,
    top_v: int,
    top_u: int,
    out: np.ndarray,
) -> bool:
    """Average the cells of a head-sized cylinder under a maximum into `out`; False if there are too few."""
    reach = int(0.25 / np.sqrt(area[top_v, top_u])) + 1
    x0, y0, z0 = points[0, top_v, top_u], points[1, top_v, top_u], points[2, top_v, top_u]
    x = y = z = total = covered = 0.0
    for v in range(max(top_v - reach // 2, 0), min(top_v + reach + 1, area.shape[0])):
        for u in range(max(top_u - reach, 0), min(top_u + reach + 1, area.shape[1])):
            dx, dy, dz = points[0, v, u] - x0, points[1, v, u] - y0, points[2, v, u] - z0
            if person[v, u] > LIKELY and dx * dx + dy * dy < 0.17**2 and -0.24 < dz < 0.05:
                weight = area[v, u] * (head[v, u] + 0.1 * person[v, u])
                x, y, z, total, covered = (
                    x + weight * dx,
                    y + weight * dy,
                    z + weight * dz,
                    total + weight,
                    covered + area[v, u],
                )
    out[0], out[1], out[2], out[3] = x0 + x / total, y0 + y / total, z0 + z / total, total
    return covered > _LEAST_AREA_M2
