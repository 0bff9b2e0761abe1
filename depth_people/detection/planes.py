"""Kernels for fitting a floor to points (n, 6): a place and a unit normal, in the optical frame.

A plane is as in Floor. It is fitted in inverse depth, where it is linear in the pixel's position, so that noise along
the line of sight does not tilt it.
"""

import numpy as np
from numba import njit

LOWEST_M, HIGHEST_M = 0.15, 3.5  # the camera's height
_UP_Y, _UP_Z = -0.94, -0.34  # the normal under a camera that looks 20 degrees down; a floor's is within 48 of it
_MAX_RANGE_MM, _POINTS = 9000, 2200


@njit(cache=True, nogil=True, error_model="numpy")
def sample_points(depth: np.ndarray, intrinsics: tuple[float, float, float, float]) -> tuple[np.ndarray, int]:
    """A lattice of a grid's points, and how many of them, which come first, face upward."""
    fx, fy, cx, cy = intrinsics
    rows, columns = depth.shape
    step = max(int(np.sqrt(rows * columns / _POINTS) + 0.5), 1)
    points = np.empty(((rows // step + 1) * (columns // step + 1), 6), np.float32)
    count = upward = 0
    for v in range(rows - 3, 1, -step):
        for u in range(2, columns - 2, step):
            left, right, above, below = depth[v, u - 2], depth[v, u + 2], depth[v - 2, u], depth[v + 2, u]
            if not 0 < depth[v, u] < _MAX_RANGE_MM:
                continue
            x, y, z = (u - cx) / fx, (v - cy) / fy, depth[v, u] * 0.001
            a, b = _gradient(left, depth[v, u], right) * fx, _gradient(above, depth[v, u], below) * fy
            c = 1 / z - a * x - b * y
            scale, at = -1 / np.sqrt(a * a + b * b + c * c), count
            if (_UP_Y * b + _UP_Z * c) * scale > 0.55 and b > 0.15:
                for k in range(6):
                    points[count, k] = points[upward, k]
                at, upward = upward, upward + 1
            for k, found in enumerate((x * z, y * z, z, a * scale, b * scale, c * scale)):
                points[at, k] = found
            count += 1
    return points[:count], upward


@njit(inline="always")
def _gradient(before: int, here: int, after: int) -> float:
    """Of inverse depth, per cell, from readings two cells to each side; one of them may be a hole."""
    first, last = np.float64(before if before else here), np.float64(after if after else here)
    return (first - last) / (first * last) * (250.0 if before and after else 500.0)


@njit(inline="always")
def _plausible(plane: np.ndarray) -> bool:
    return LOWEST_M < plane[3] < HIGHEST_M and _UP_Y * plane[1] + _UP_Z * plane[2] > 0.67


@njit(inline="always")
def _height(points: np.ndarray, i: int, plane: np.ndarray) -> float:
    return plane[0] * points[i, 0] + plane[1] * points[i, 1] + plane[2] * points[i, 2] + plane[3]


@njit(inline="always")
def _noise(points: np.ndarray, i: int, plane: np.ndarray) -> float:
    """How far off the plane a point of it may be read."""
    return 0.012 + 0.005 * plane[3] * points[i, 2]


@njit(inline="always")
def _agreement(points: np.ndarray, i: int, plane: np.ndarray) -> float:
    return plane[0] * points[i, 3] + plane[1] * points[i, 4] + plane[2] * points[i, 5]


@njit(inline="always")
def _lies_on(points: np.ndarray, i: int, plane: np.ndarray) -> bool:
    return (abs(_height(points, i, plane)) < _noise(points, i, plane)) & (_agreement(points, i, plane) > 0.92)


@njit(cache=True, nogil=True, error_model="numpy")
def support(points: np.ndarray, upward: int, plane: np.ndarray, to_beat: int) -> tuple[int, int]:
    """How many points lie on the plane and, if they are more than `to_beat`, how many are well under it.

    A plane that can't be a floor has none. What is over 1.3 m under it is taken for a reflection.
    """
    on = under = 0
    if _plausible(plane):
        for i in range(upward):
            on += _lies_on(points, i, plane)
        for i in range(len(points) if on > to_beat else 0):
            height = _height(points, i, plane)
            under += (height < -3 * _noise(points, i, plane)) & (height > -1.3)
    return on, under


@njit(cache=True, nogil=True, error_model="numpy")
def search(points: np.ndarray, upward: int, trials: np.ndarray) -> np.ndarray:
    """Locally optimised RANSAC with triples of upward points, picked by `trials` (n, 3) in 0..1.

    After each large plane the triples come from under it, which finds a little floor among many desks.
    """
    best, best_score = np.zeros(4), 0
    pool, size = np.empty(upward, np.int64), 0
    for trial in range(len(trials) if upward >= 3 else 0):
        if trial % 16 == 0:
            for size in range(1, upward + 1):
                pool[size - 1] = size - 1
        moments = np.zeros((3, 4))
        for k in range(3):
            _add(moments, points, pool[int(trials[trial, k] * size)], 1.0)
        plane = solve(moments)
        if _plausible(plane):
            plane = solve(refine(points[:upward], plane, 2, upward // 150 + 1))
        on, under = support(points, upward, plane, best_score)
        if on - 3 * under > best_score:
            best, best_score = plane, on - 3 * under
        if on >= 20 and under >= 20:
            lower = 0
            for i in range(upward):
                if _height(points, i, plane) < -3 * _noise(points, i, plane):
                    pool[lower], lower = i, lower + 1
            size = lower if lower else size
    return best


@njit(cache=True, nogil=True, error_model="numpy")
def refine(points: np.ndarray, plane: np.ndarray, rounds: int, every: int) -> np.ndarray:
    """The normal equations (3, 4) of the plane near this one: Tukey's weights, times the area that a point covers.

    The band is wider under the plane, where nothing but floor can be.
    """
    moments = np.zeros((3, 4))
    for done in range(rounds):
        moments[:], band = 0, 1.2 if done else 2.0
        for i in range(0, len(points), every):
            height = _height(points, i, plane) / _noise(points, i, plane)
            closeness = 1 - (height / (band if height > 0 else 3.0)) ** 2
            if closeness > 0 and _agreement(points, i, plane) > 0.6:
                _add(moments, points, i, (closeness * points[i, 2]) ** 2)
        plane = solve(moments)
    return moments


@njit(inline="always")
def _add(moments: np.ndarray, points: np.ndarray, i: int, weight: float) -> None:
    """Add a point to the normal equations of 1/z = a·x/z + b·y/z + c."""
    inverse = 1.0 / points[i, 2]
    terms = (points[i, 0] * inverse, points[i, 1] * inverse, 1.0, inverse)
    for row in range(3):
        for column in range(4):
            moments[row, column] += weight * terms[row] * terms[column]


@njit(cache=True, nogil=True, error_model="numpy")
def solve(moments: np.ndarray) -> np.ndarray:
    """The plane of these normal equations, by Gauss-Jordan elimination; NaN if they don't fix one."""
    rows, plane = moments.copy(), np.empty(4)
    for pivot in range(3):
        for row in range(3):
            factor = (row != pivot) * rows[row, pivot] / rows[pivot, pivot]
            for column in range(4):
                rows[row, column] -= factor * rows[pivot, column]
    a, b, c = rows[0, 3] / rows[0, 0], rows[1, 3] / rows[1, 1], rows[2, 3] / rows[2, 2]
    distance = 1 / np.sqrt(a * a + b * b + c * c)
    plane[0], plane[1], plane[2], plane[3] = -a * distance, -b * distance, -c * distance, distance
    return plane


@njit(cache=True, nogil=True, error_model="numpy")
def narrowest_spread(points: np.ndarray, plane: np.ndarray) -> float:
    """The standard deviation in metres of the points on the plane, along their narrowest direction from above."""
    n = sx = sz = sxx = sxz = szz = 0.0
    for i in range(len(points)):
        if _lies_on(points, i, plane):
            x, z = points[i, 0], points[i, 2]
            n, sx, sz, sxx, sxz, szz = n + 1, sx + x, sz + z, sxx + x * x, sxz + x * z, szz + z * z
    xx, xz, zz = sxx / n - (sx / n) ** 2, sxz / n - sx * sz / n**2, szz / n - (sz / n) ** 2
    return np.sqrt((xx + zz) / 2 - np.hypot((xx - zz) / 2, xz))
