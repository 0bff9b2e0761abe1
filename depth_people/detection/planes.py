"""Kernels for fitting a floor to the `places` and `normals` of a Surface.

A plane is as in Floor. It is fitted in inverse depth, where it is linear in the pixel's position, so that noise along
the line of sight does not tilt it. The normal equations of such a fit, `moments` (3, 4), can be added up over frames.
"""

import math

import numpy as np

from depth_people.geometry.rigid import Vector
from rc_detector import inlined, kernel

Plane = tuple[float, float, float, float]

LOWEST_M, HIGHEST_M = 0.1, 4.0  # the camera's height, with a margin round the supported 0.15 to 3.5
LEAST_POINTS = 20
_NO_PLANE = (np.nan, np.nan, np.nan, np.nan)
_ON_COSINE = 0.92  # a point lies on a plane only if their normals agree this well
_NEAR_COSINE = 0.6  # and counts in a fit if they agree this well
_UNDER_NOISES = 3.0  # a point this many times the noise beneath a plane is under it
_REFLECTION_M = 1.3  # what is deeper than this under a plane is taken for a reflection
_UNDER_COST = 3  # in the search, a point under a plane outweighs this many on it
_FIRST_BAND, _LATER_BAND = 2.0, 1.2  # how far above a plane a point counts in a fit, in units of the noise
_SETTLED = 5e-4  # a fit ends when a round moves no coefficient by more than this
_ROUGH_ROUNDS, _ROUGH_POINTS = 2, 150  # of a trial plane's fit
_TRIALS_A_DESCENT = 16


@inlined
def _along(vectors: np.ndarray, i: int, plane: Plane) -> float:
    return plane[0] * vectors[i, 0] + plane[1] * vectors[i, 1] + plane[2] * vectors[i, 2]


@inlined
def _height(places: np.ndarray, i: int, plane: Plane) -> float:
    return _along(places, i, plane) + plane[3]


@inlined
def _noise(places: np.ndarray, i: int, plane: Plane) -> float:
    """How far off the plane a point of it may be read: depth noise grows with range, and shows more from higher up."""
    return 0.012 + 0.005 * plane[3] * places[i, 2]


@inlined
def _lies_on(places: np.ndarray, normals: np.ndarray, i: int, plane: Plane) -> bool:
    return (abs(_height(places, i, plane)) < _noise(places, i, plane)) & (_along(normals, i, plane) > _ON_COSINE)


@inlined
def _lies_under(places: np.ndarray, i: int, plane: Plane) -> bool:
    return _height(places, i, plane) < -_UNDER_NOISES * _noise(places, i, plane)


@kernel
def count_on(places: np.ndarray, normals: np.ndarray, plane: Plane) -> int:
    count = 0
    for i in range(len(places)):
        count += _lies_on(places, normals, i, plane)
    return count


@kernel
def count_under(places: np.ndarray, plane: Plane) -> int:
    count = 0
    for i in range(len(places)):
        count += _lies_under(places, i, plane) & (_height(places, i, plane) > -_REFLECTION_M)
    return count


@kernel
def is_plausible(plane: Plane, axis: Vector, least_cosine: float, least_upright: float) -> bool:
    """Whether a floor may lie so: its normal is near `axis`, and points up the image by at least `least_upright`."""
    cosine = plane[0] * axis[0] + plane[1] * axis[1] + plane[2] * axis[2]
    return LOWEST_M < plane[3] < HIGHEST_M and cosine > least_cosine and -plane[1] >= least_upright


def search(
    places: np.ndarray,
    normals: np.ndarray,
    all_places: np.ndarray,
    limits: tuple[Vector, float, float],
    trials: np.ndarray,
) -> Plane:
    """The plane within `limits` (see `is_plausible`) with many `places` on it and few of `all_places` under it.

    It is a locally optimised RANSAC, whose triples are picked by `trials` (n, 3) in 0..1. After a large plane with
    things under it, the next triples come from those, which finds a little floor among many desks.
    """
    return _search(places, normals, all_places, limits, trials, np.empty(len(places), np.int64), np.empty((3, 4)))


@kernel
def _search(
    places: np.ndarray,
    normals: np.ndarray,
    all_places: np.ndarray,
    limits: tuple[Vector, float, float],
    trials: np.ndarray,
    pool: np.ndarray,
    moments: np.ndarray,
) -> Plane:
    axis, least_cosine, least_upright = limits
    best, best_score = _NO_PLANE, 0
    pool_size = 0
    rough_rounds, rough_points = abs(_ROUGH_ROUNDS), abs(_ROUGH_POINTS)  # as constants they would compile `refine` anew
    for trial in range(len(trials) if len(places) >= LEAST_POINTS else 0):
        if trial % _TRIALS_A_DESCENT == 0:
            pool_size = len(places)
            for i in range(pool_size):
                pool[i] = i
        _clear(moments)
        on_best = 0
        for corner in range(3):
            i = pool[int(trials[trial, corner] * pool_size)]
            on_best += abs(_height(places, i, best)) < _noise(places, i, best)
            _add(moments, places, i, 1.0)
        plane = solve(moments)
        if on_best == 3 or not is_plausible(plane, axis, least_cosine, least_upright):
            continue
        plane = refine(places, normals, plane, rough_rounds, rough_points, moments)
        on = count_on(places, normals, plane)
        if on <= best_score or not is_plausible(plane, axis, least_cosine, least_upright):
            continue
        under = count_under(all_places, plane)
        if on - _UNDER_COST * under > best_score:
            best, best_score = plane, on - _UNDER_COST * under
        if on >= LEAST_POINTS and under >= LEAST_POINTS:
            pool_size = _gather_under(places, plane, pool) or pool_size
    return best


@inlined
def _gather_under(places: np.ndarray, plane: Plane, out: np.ndarray) -> int:
    count = 0
    for i in range(len(places)):
        if _lies_under(places, i, plane):
            out[count] = i
            count += 1
    return count


@kernel
def refine(places: np.ndarray, normals: np.ndarray, plane: Plane, rounds: int, most: int, out: np.ndarray) -> Plane:
    """The plane near this one, whose moments go to `out`. The weights are Tukey's, times the area that a point covers.

    At most `most` points are used. The band is wider under the plane, where nothing but floor can be.
    """
    every = len(places) // most + 1
    for done in range(rounds):
        _clear(out)
        band_above = _LATER_BAND if done else _FIRST_BAND
        for i in range(0, len(places), every):
            height = _height(places, i, plane)
            band = (band_above if height > 0 else _UNDER_NOISES) * _noise(places, i, plane)
            if abs(height) < band and _along(normals, i, plane) > _NEAR_COSINE:
                _add(out, places, i, ((1 - (height / band) ** 2.0) * places[i, 2]) ** 2.0)
        before, plane = plane, solve(out)
        moved = max(max(abs(plane[0] - before[0]), abs(plane[2] - before[2])), abs(plane[3] - before[3]))
        if done and not moved > _SETTLED:
            break
    return plane


@inlined
def _clear(moments: np.ndarray) -> None:
    for row in range(3):
        for column in range(4):
            moments[row, column] = 0


@inlined
def _add(moments: np.ndarray, places: np.ndarray, i: int, weight: float) -> None:
    """Add a point to the normal equations of 1/z = a·x/z + b·y/z + c."""
    inverse = 1.0 / places[i, 2]
    terms = (places[i, 0] * inverse, places[i, 1] * inverse, 1.0, inverse)
    for row in range(3):
        for column in range(4):
            moments[row, column] += weight * terms[row] * terms[column]


@kernel
def solve(moments: np.ndarray) -> Plane:
    """The plane of these normal equations, by Cramer's rule; NaN if they don't fix one."""
    whole = _determinant(moments, 0, 1, 2)
    a = _determinant(moments, 3, 1, 2) / whole
    b = _determinant(moments, 0, 3, 2) / whole
    c = _determinant(moments, 0, 1, 3) / whole
    distance = 1 / math.sqrt(a * a + b * b + c * c)
    return -a * distance, -b * distance, -c * distance, distance


@inlined
def _determinant(m: np.ndarray, i: int, j: int, k: int) -> float:
    """Of the columns i, j and k."""
    return (
        m[0, i] * (m[1, j] * m[2, k] - m[1, k] * m[2, j])
        - m[0, j] * (m[1, i] * m[2, k] - m[1, k] * m[2, i])
        + m[0, k] * (m[1, i] * m[2, j] - m[1, j] * m[2, i])
    )


@kernel
def patch_on(places: np.ndarray, normals: np.ndarray, plane: Plane) -> tuple[int, Vector, float]:
    """Of the points on the plane: their number, their middle, and their standard deviation where they are narrowest."""
    count = 0
    sum_x = sum_y = sum_z = 0.0
    sum_xx = sum_xw = sum_ww = 0.0  # w runs along the plane, at right angles to x
    for i in range(len(places)):
        if _lies_on(places, normals, i, plane):
            x, y, z = places[i, 0], places[i, 1], places[i, 2]
            w = plane[2] * y - plane[1] * z
            count += 1
            sum_x, sum_y, sum_z = sum_x + x, sum_y + y, sum_z + z
            sum_xx, sum_xw, sum_ww = sum_xx + x * x, sum_xw + x * w, sum_ww + w * w
    mean_x, mean_y, mean_z = sum_x / count, sum_y / count, sum_z / count
    mean_w = plane[2] * mean_y - plane[1] * mean_z
    xx = sum_xx / count - mean_x * mean_x
    xw = sum_xw / count - mean_x * mean_w
    ww = sum_ww / count - mean_w * mean_w
    least_variance = (xx + ww) / 2 - math.hypot((xx - ww) / 2, xw)
    return count, (mean_x, mean_y, mean_z), math.sqrt(least_variance)
