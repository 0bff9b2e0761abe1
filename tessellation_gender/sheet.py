"""A quicker way to the features, for voxels that all have the same near and far face, as the scaled recipe's do.

Seen from the sensor such voxels are rectangles. So the points need no sorting: they are summed straight into the cells
of one sheet, and a voxel's moments are four entries of its prefix sums. A point exactly on an upper face is outside.
"""

import math

import numpy as np
from numpy import uint64
from numpy.polynomial import Chebyshev, Polynomial

from tessellation_gender import features
from tessellation_gender.compiling import inlined, kernel
from tessellation_gender.features import MIN_POINTS, NO_SPREAD, cubic_of
from tessellation_gender.moments import ORIGIN_Z, XX, XY, XZ, YY, YZ, ZZ, N, X, Y, Z

_MOMENTS = YZ + 1
_FIRST = features.RESIDUAL_PLANARITY  # the sheet gives this feature and all later ones
_KINDS = len(features.NAMES) - _FIRST
_BLOCK = 64  # voxels
_STEP_M = 0.01  # every face is on a multiple of this, so that a small table gives a coordinate's cell
_OFF_STEP = 1e-3
# The coefficients, highest first, of a polynomial that is within 1e-9 of cos(2/3 · acos(s)) for s in 0..1.
_TRISECTION = tuple(
    Chebyshev.interpolate(lambda s: np.cos(2 / 3 * np.arccos(s)), 9, (0, 1))
    .convert(kind=Polynomial)
    .coef[::-1]
    .tolist()
)


def fits_sheet(voxels: np.ndarray, columns: np.ndarray) -> bool:
    steps = voxels[..., 1:] / _STEP_M
    same_depth = (voxels[..., 0] == voxels[0, :, 0]).all()
    return bool(same_depth and np.abs(steps - np.rint(steps)).max() < _OFF_STEP and columns[:, 1].min() >= _FIRST)


class Sheet:
    """Computes what `Features` does, for voxels and columns that `fits_sheet`."""

    def __init__(self, voxels: np.ndarray, columns: np.ndarray) -> None:
        steps = np.rint(voxels[..., 1:] / _STEP_M).astype(int)
        y_faces, z_faces = np.unique(steps[..., 0]), np.unique(steps[..., 1])
        self._origin = float(voxels[0, 0, 0]), float(voxels[0, 1, 0]), y_faces[0] * _STEP_M, z_faces[0] * _STEP_M
        self._y_cells, self._z_cells = _cell_of_each_step(y_faces), _cell_of_each_step(z_faces)
        self._crossings = len(y_faces) * len(z_faces)
        y, z = np.searchsorted(y_faces, steps[..., 0]), np.searchsorted(z_faces, steps[..., 1])
        corners = (z[:, :, None] * len(y_faces) + y[:, None, :]).reshape(-1, 4).astype(np.uint32)
        self._corners = np.pad(corners, [(0, -len(voxels) % _BLOCK), (0, 0)])
        block, place = np.divmod(columns[:, 0], _BLOCK)
        self.places = ((block * _KINDS + columns[:, 1] - _FIRST) * _BLOCK + place).astype(np.int32)

    def all_values(self, points: np.ndarray) -> np.ndarray:
        """float32: every feature of every voxel, among which the columns are at `places`."""
        sums = np.zeros((self._crossings, _MOMENTS))
        _prefix_sums(points, self._origin, self._y_cells, self._z_cells, sums)
        values = np.empty(len(self._corners) * _KINDS, np.float32)
        _voxel_features(sums, self._corners, len(points), np.empty(_MOMENTS * _BLOCK), values)
        return values

    def __call__(self, points: np.ndarray) -> np.ndarray:
        return self.all_values(points)[self.places]


def _cell_of_each_step(faces: np.ndarray) -> np.ndarray:
    """Counted from 1, since the prefix sums begin with a row and a column of zeros."""
    return np.searchsorted(faces, np.arange(faces[0], faces[-1]), side="right").astype(np.uint32)


@kernel
def _prefix_sums(
    points: np.ndarray,
    origin: tuple[float, float, float, float],
    y_cells: np.ndarray,
    z_cells: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Fill zeroed `sums`: for each crossing of two faces, the moments of the points under it and to its right."""
    near, far, right, bottom = origin
    rows, columns = z_cells[-1] + 1, y_cells[-1] + 1
    for i in range(len(points)):
        x, y, z = np.float64(points[i, 0]), np.float64(points[i, 1]), np.float64(points[i, 2])
        y_step, z_step = (y - right) * (1 / _STEP_M), (z - bottom) * (1 / _STEP_M)
        if near <= x <= far and 0 <= y_step < len(y_cells) and 0 <= z_step < len(z_cells):
            cell = uint64(z_cells[uint64(int(z_step))] * columns + y_cells[uint64(int(y_step))])
            z -= ORIGIN_Z
            terms = (1.0, x, y, z, x * x, y * y, z * z, x * y, x * z, y * z)
            for moment in range(_MOMENTS):
                sums[cell, moment] += terms[moment]
    for row in range(1, rows):
        for at in range(row * columns + 1, (row + 1) * columns):
            here, beside, below = uint64(at), uint64(at - 1), uint64(at - columns)
            for moment in range(_MOMENTS):
                sums[here, moment] += sums[beside, moment] + sums[below, moment] - sums[below - uint64(1), moment]


@inlined
def _inside(sums: np.ndarray, corners: tuple[int, int, int, int], moment: int) -> float:
    upper = sums[corners[3], moment] - sums[corners[2], moment]
    lower = sums[corners[1], moment] - sums[corners[0], moment]
    return upper - lower


@kernel
def _voxel_features(sums: np.ndarray, corners: np.ndarray, total: int, moments: np.ndarray, out: np.ndarray) -> None:
    """Block by block: the voxels' moments are fetched, and then all their features are worked out side by side."""
    for first in range(0, len(corners), _BLOCK):
        for k in range(_BLOCK):
            voxel = uint64(first + k)
            four = corners[voxel, 0], corners[voxel, 1], corners[voxel, 2], corners[voxel, 3]
            for moment in range(_MOMENTS):
                moments[moment * _BLOCK + k] = _inside(sums, four, moment)
        _block_features(moments, 1 / total, out[first * _KINDS :])


@inlined
def _block_features(moments: np.ndarray, per_point: float, out: np.ndarray) -> None:
    """Both arrays have one quantity after another, each for _BLOCK voxels. With no branch, this is vectorised."""
    for k in range(_BLOCK):
        count = moments[N * _BLOCK + k]
        share = 1 / count if count >= MIN_POINTS else np.nan  # which makes every feature missing
        x = moments[X * _BLOCK + k] * share
        y = moments[Y * _BLOCK + k] * share
        z = moments[Z * _BLOCK + k] * share
        xx = moments[XX * _BLOCK + k] * share - x * x
        yy = moments[YY * _BLOCK + k] * share - y * y
        zz = moments[ZZ * _BLOCK + k] * share - z * z
        xy = moments[XY * _BLOCK + k] * share - x * y
        xz = moments[XZ * _BLOCK + k] * share - x * z
        yz = moments[YZ * _BLOCK + k] * share - y * z
        least = _least_eigenvalue(xx, yy, zz, xy, xz, yz)
        planarity = least if xx + yy + zz >= NO_SPREAD else np.nan
        ratio = count * per_point if count >= MIN_POINTS else np.nan
        values = (planarity, ratio, x, y, z + ORIGIN_Z, _root(xx), _root(yy), _root(zz), xy, xz, yz)
        for kind in range(_KINDS):
            out[kind * _BLOCK + k] = values[kind]


@inlined
def _least_eigenvalue(xx: float, yy: float, zz: float, xy: float, xz: float, yz: float) -> float:
    """The trigonometric root of the characteristic cubic, with a polynomial in place of its cosines."""
    mean, radius, cosine = cubic_of(xx, yy, zz, xy, xz, yz)
    half_cosine = math.sqrt((1 - cosine) / 2)
    trisected = 0.0
    for power in range(len(_TRISECTION)):
        trisected = trisected * half_cosine + _TRISECTION[power]
    return max(mean - 2 * radius * trisected, 0.0)


@inlined
def _root(variance: float) -> float:
    return np.float64(math.sqrt(np.float32(0.0 if variance < 0 else variance)))
