"""The uneven grid that the faces of a set of voxels cut space into, and a cloud sorted into it.

Every voxel is a block of whole cells of that grid, so no point is ever tested against a voxel.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy import uint32, uint64

_LOOKUP_STEPS = 16384
_OUTSIDE = 2**24  # more than any number of cells


class SortedCloud(NamedTuple):
    """The points inside the grid, ordered by cell. Only slabs that hold a point are numbered."""

    xyz: np.ndarray  # float32 (n, 3)
    starts: np.ndarray  # uint32: cell c = (z * y_slabs + y) * x_slabs + x is xyz[starts[c] : starts[c + 1]]
    slabs_below: np.ndarray  # uint32 (3, faces): a face's index in this numbering; the last column is the shape
    total: int  # finite points, inside the grid or not


class VoxelGrid:
    """The grid of `voxels` (n, 2, 3). `faces` (n, 2, 3) holds their corners as indices of `SortedCloud.slabs_below`."""

    def __init__(self, voxels: np.ndarray) -> None:
        half_open = np.stack([voxels[:, 0], np.nextafter(voxels[:, 1], np.float32(np.inf))], axis=1)
        edges = [np.unique(half_open[..., axis]) for axis in range(3)]
        self.faces = np.empty(voxels.shape, np.uint32)
        self._edges = np.full((3, max(map(len, edges)) + 1), np.nan, np.float32)
        self._lookup = np.empty((3, _LOOKUP_STEPS), np.uint16)
        self._scales = np.array([(_LOOKUP_STEPS - 1) / (along[-1] - along[0]) for along in edges], np.float32)
        for axis, along in enumerate(edges):
            self.faces[..., axis] = np.searchsorted(along, half_open[..., axis])
            self._edges[axis, : len(along)] = along
            # An entry starts a little early, so that rounding never makes a search begin past its answer.
            starts = along[0] + (np.arange(_LOOKUP_STEPS) - 0.01) / self._scales[axis]
            self._lookup[axis] = np.searchsorted(along, starts)

    def sort(self, points: np.ndarray) -> SortedCloud:
        """Sort contiguous float32 `points` (n, 3) into the grid."""
        passed = np.empty((3, len(points)), np.uint16)
        slabs_below, offsets = np.zeros((2, *self._edges.shape), np.uint32)
        cells = _locate(points, self._edges, self._scales, self._lookup, passed, slabs_below, offsets)
        xyz, starts = np.empty_like(points), np.zeros(cells + 3, np.uint32)
        total = _counting_sort(points, passed, offsets, xyz, starts)
        return SortedCloud(xyz[: starts[cells]], starts, slabs_below, total)


@njit(cache=True, nogil=True)
def _locate(
    points: np.ndarray,
    edges: np.ndarray,
    scales: np.ndarray,
    lookup: np.ndarray,
    passed: np.ndarray,
    slabs_below: np.ndarray,
    offsets: np.ndarray,
) -> int:
    """Count the edges that each coordinate has `passed`, from a table's guess, and number the slabs that hold one.

    A point's cell is then the sum of its three `offsets`. Returns the number of cells.
    """
    values = np.empty((3, len(points)), np.float32)
    for i in range(len(points)):
        values[0, i], values[1, i], values[2, i] = points[i, 0], points[i, 1], points[i, 2]
    stride = 1
    for axis in range(3):
        along, guesses, out, slabs = edges[axis], lookup[axis], passed[axis], offsets[axis]
        first, scale = along[0], scales[axis]
        for i in range(len(points)):
            step = (values[axis, i] - first) * scale
            step = step if step > np.float32(0) else np.float32(0)  # NaN too
            out[i] = np.int32(step if step < np.float32(_LOOKUP_STEPS - 1) else np.float32(_LOOKUP_STEPS - 1))
        for i in range(len(points)):
            edge = uint64(guesses[out[i]])
            while values[axis, i] >= along[edge]:
                edge += uint64(1)
            out[i], slabs[edge] = edge, 1
        count = 0
        for face in range(len(along)):
            occupied = face > 0 and slabs[face] > 0 and not np.isnan(along[face])
            slabs[face] = count * stride if occupied else _OUTSIDE
            count += int(occupied)
            slabs_below[axis, face] = count
        stride *= count
    return stride


@njit(cache=True, nogil=True)
def _counting_sort(
    points: np.ndarray, passed: np.ndarray, offsets: np.ndarray, xyz: np.ndarray, starts: np.ndarray
) -> int:
    """Points outside the grid go to an extra last cell. Returns how many points are finite."""
    cells, last = np.empty(len(points), np.uint32), uint64(len(starts) - 3)
    for i in range(len(points)):
        cell = min(offsets[0, passed[0, i]] + offsets[1, passed[1, i]] + offsets[2, passed[2, i]], last)
        cells[i] = cell
        starts[cell + uint64(2)] += 1
    before = 0
    for cell in range(len(starts)):
        before += starts[cell]
        starts[cell] = before
    for i in range(len(points)):
        x, y, z, cursor = points[i, 0], points[i, 1], points[i, 2], cells[i] + uint64(1)
        place = starts[cursor]
        starts[cursor] = place + uint32(1)
        xyz[place, 0], xyz[place, 1], xyz[place, 2] = x, y, z
    total = np.int64(starts[last])
    for i in range(total, len(points)):
        total += np.isfinite(xyz[i, 0] + xyz[i, 1] + xyz[i, 2])
    return int(total)
