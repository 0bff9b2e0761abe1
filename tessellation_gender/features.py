"""Shape features of the points in a voxel: the paper's nine, and nine that depend on direction."""

import math

import numpy as np
from numba import njit

from tessellation_gender.grid import VoxelGrid
from tessellation_gender.medians import median_deviations
from tessellation_gender.moments import ORIGIN_Z, RR, RX, RY, RZ, XX, XY, XZ, YY, YZ, ZZ, Moments, N, X, Y, Z

NAMES = (
    *("count", "sphericity", "flatness", "linearity", "std", "kurtosis"),
    *("median_deviation", "residual_planarity", "count_ratio"),
    *("mean_x", "mean_y", "mean_z", "std_x", "std_y", "std_z", "cov_xy", "cov_xz", "cov_yz"),
)
COUNT, SPHERICITY, FLATNESS, LINEARITY, STD, KURTOSIS, MEDIAN_DEVIATION, RESIDUAL_PLANARITY, COUNT_RATIO = range(9)
MEAN_X, MEAN_Y, MEAN_Z, STD_X, STD_Y, STD_Z, COV_XY, COV_XZ, COV_YZ = range(9, 18)
ODD_IN_Y = (MEAN_Y, COV_XY, COV_YZ)  # these change sign in a mirror
MIN_POINTS = 4
NO_SPREAD = 1e-10  # m², the variance under which points count as one


class Features:
    """Computes `columns` (n, 2), each the index of one of `voxels` and of a feature, for any cloud."""

    def __init__(self, voxels: np.ndarray, columns: np.ndarray) -> None:
        self._grid = VoxelGrid(voxels)
        self._moments = Moments(self._grid.faces)
        self._columns = np.ascontiguousarray(columns, np.uint32)
        self._median_columns = np.flatnonzero(columns[:, 1] == MEDIAN_DEVIATION)
        self._median_faces = self._grid.faces[columns[self._median_columns, 0]]

    def __call__(self, points: np.ndarray) -> np.ndarray:
        """float32 (n,) for contiguous float32 `points`; NaN where a voxel holds under MIN_POINTS."""
        cloud = self._grid.sort(points)
        values = np.empty(len(self._columns), np.float32)
        _from_moments(self._moments(cloud), self._columns, cloud.total, values)
        if len(self._median_columns):
            deviations = values[self._median_columns]
            median_deviations(cloud.xyz, cloud.starts, cloud.slabs_below, self._median_faces, deviations)
            values[self._median_columns] = deviations
        return values


@njit(cache=True, nogil=True, error_model="numpy")
def _from_moments(sums: np.ndarray, columns: np.ndarray, total: int, out: np.ndarray) -> None:
    """Fill `out`. A column of MEDIAN_DEVIATION gets its count, for `median_deviations` to start from."""
    for column in range(len(columns)):
        v, feature = columns[column, 0], columns[column, 1]
        n = sums[v, N]
        if n < MIN_POINTS:
            out[column] = np.nan
            continue
        share = 1 / n
        x, y, z = sums[v, X] * share, sums[v, Y] * share, sums[v, Z] * share
        xx, yy, zz = sums[v, XX] * share - x * x, sums[v, YY] * share - y * y, sums[v, ZZ] * share - z * z
        xy, xz, yz = sums[v, XY] * share - x * y, sums[v, XZ] * share - x * z, sums[v, YZ] * share - y * z
        spread = xx + yy + zz
        if feature >= MEAN_X:
            value = (x, y, z + ORIGIN_Z, xx, yy, zz, xy, xz, yz)[feature - MEAN_X]
            value = math.sqrt(max(value, 0.0)) if STD_X <= feature <= STD_Z else value
        elif feature == COUNT_RATIO:
            value = n / total
        elif feature == COUNT or feature == MEDIAN_DEVIATION:  # noqa: SIM109
            value = n
        elif spread < NO_SPREAD:
            value = np.nan
        elif feature == STD:
            value = math.sqrt(spread * n / (n - 1))
        elif feature == KURTOSIS:
            r = x * x + y * y + z * z
            along_mean = x * x * xx + y * y * yy + z * z * zz + 2 * (x * y * xy + x * z * xz + y * z * yz)
            mixed = x * sums[v, RX] + y * sums[v, RY] + z * sums[v, RZ]
            fourth = sums[v, RR] - 4 * mixed + n * (4 * along_mean + 2 * r * spread + 3 * r * r)
            value = fourth / math.sqrt(spread * n / (n - 1))
        else:
            large, middle, small = _eigenvalues(xx, yy, zz, xy, xz, yz)
            shapes = (3 * small, 2 * (middle - small), large - middle)
            value = small if feature == RESIDUAL_PLANARITY else shapes[feature - SPHERICITY] / spread
        out[column] = value


@njit(cache=True, nogil=True, error_model="numpy")
def _eigenvalues(xx: float, yy: float, zz: float, xy: float, xz: float, yz: float) -> tuple[float, float, float]:
    """Of a symmetric 3x3 matrix, in falling order, from the trigonometric roots of its characteristic cubic."""
    mean, radius, cosine = cubic_of(xx, yy, zz, xy, xz, yz)
    cos = math.cos(math.acos(cosine) / 3)
    sin = math.sqrt(3 * (1 - cos * cos))
    return mean + 2 * radius * cos, mean - radius * (cos - sin), max(mean - radius * (cos + sin), 0.0)


@njit(inline="always")
def cubic_of(xx: float, yy: float, zz: float, xy: float, xz: float, yz: float) -> tuple[float, float, float]:
    """The eigenvalues are mean + 2 · radius · cos(a), for the three angles a at which cos(3a) is the third value."""
    mean = (xx + yy + zz) * (1 / 3)
    a, b, c = xx - mean, yy - mean, zz - mean
    radius = math.sqrt((a * a + b * b + c * c + 2 * (xy * xy + xz * xz + yz * yz)) * (1 / 6))
    determinant = a * (b * c - yz * yz) - xy * (xy * c - yz * xz) + xz * (xy * yz - b * xz)
    return mean, radius, min(max(determinant / (2 * radius * radius * radius + 1e-300), -1.0), 1.0)
