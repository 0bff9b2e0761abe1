"""The uneven grid that the faces of a set of voxels cut space into, and a cloud sorted into it.

Every voxel is a block of whole cells of that grid, so no point is ever tested against a voxel.
"""

from typing import NamedTuple

import numpy as np
from numba import njit, uint32

_LOOKUP_STEPS = 2048


class SortedCloud(NamedTuple):
    """The points inside the grid, ordered by z slab, then y slab. Only slabs that hold a point are numbered."""

    xyz: np.ndarray  # float32 (3, n)
    x_slabs: np.ndarray  # uint16 (n,)
    row_starts: np.ndarray  # uint32: row z * shape[1] + y is xyz[:, row_starts[row] : row_starts[row + 1]]
    shape: np.ndarray  # the number of slabs along x, y and z
    slabs_below: np.ndarray  # uint32 (3, faces + 1): a face's index in this numbering
    total: int  # finite points, inside the grid or not


class Grid:
    """The grid of `voxels` (n, 2, 3). `faces` (n, 2, 3) holds their corners as indices of `SortedCloud.slabs_below`."""

    def __init__(self, voxels: np.ndarray) -> None:
        half_open = np.stack([voxels[:, 0], np.nextafter(voxels[:, 1], np.float32(np.inf))], axis=1)
        edges = [np.unique(half_open[..., axis]) for axis in range(3)]
        self.faces = np.empty(voxels.shape, np.uint32)
        self._edges = np.full((3, max(map(len, edges)) + 1), np.nan, np.float32)
        self._lookup = np.empty((3, _LOOKUP_STEPS), np.uint16)
        self._ranges = np.array([(along[0], along[-1]) for along in edges], np.float32)
        for axis, along in enumerate(edges):
            self.faces[..., axis] = np.searchsorted(along, half_open[..., axis])
            self._edges[axis, : len(along)] = along
            # Entry i starts a little early, so that rounding never makes the search begin past its slab.
            starts = along[0] + (np.arange(_LOOKUP_STEPS) - 0.5) * float(along[-1] - along[0]) / (_LOOKUP_STEPS - 1)
            self._lookup[axis] = np.searchsorted(along[1:], starts)

    def sort(self, points: np.ndarray) -> SortedCloud:
        """Sort contiguous float32 `points` (n, 3) into the grid."""
        slabs = np.empty((len(points), 4), np.uint16)
        inside = np.empty((len(points), 3), np.float32)
        slabs_below = np.zeros(self._edges.shape, np.uint32)
        count, total = _locate(points, self._edges, self._ranges, self._lookup, inside, slabs, slabs_below)
        shape = slabs_below[:, -1].astype(np.int64)
        xyz, x_slabs = np.empty((3, count), np.float32), np.empty(count, np.uint16)
        row_starts = np.zeros(shape[1] * shape[2] + 2, np.uint32)
        _counting_sort(inside, slabs, slabs_below, xyz, x_slabs, row_starts)
        return SortedCloud(xyz, x_slabs, row_starts, shape, slabs_below, total)


@njit(cache=True, nogil=True)
def _locate(
    points: np.ndarray,
    edges: np.ndarray,
    ranges: np.ndarray,
    lookup: np.ndarray,
    inside: np.ndarray,
    slabs: np.ndarray,
    slabs_below: np.ndarray,
) -> tuple[int, int]:
    """Find each point's slabs: a table gives the slab or one just before it. Returns points inside, and finite."""
    count, total = 0, 0
    (x0, x1), (y0, y1), (z0, z1) = (
        (ranges[0, 0], ranges[0, 1]),
        (ranges[1, 0], ranges[1, 1]),
        (ranges[2, 0], ranges[2, 1]),
    )
    last = np.float32(_LOOKUP_STEPS - 1)
    scales = (last / (x1 - x0), last / (y1 - y0), last / (z1 - z0))
    for i in range(len(points)):
        x, y, z = points[i, 0], points[i, 1], points[i, 2]
        if not (x0 <= x < x1 and y0 <= y < y1 and z0 <= z < z1):
            total += np.isfinite(x + y + z)
            continue
        for axis in range(3):
            value = points[i, axis]
            slab = lookup[axis, uint32((value - ranges[axis, 0]) * scales[axis])] + uint32(0)
            while value >= edges[axis, slab + uint32(1)]:
                slab += uint32(1)
            inside[uint32(count), axis] = value
            slabs[uint32(count), axis] = slab
            slabs_below[axis, slab + uint32(1)] = 1
        count += 1
    for axis in range(3):
        for face in range(1, slabs_below.shape[1]):
            slabs_below[axis, face] += slabs_below[axis, face - 1]
    return count, total + count


@njit(cache=True, nogil=True)
def _counting_sort(
    points: np.ndarray,
    slabs: np.ndarray,
    slabs_below: np.ndarray,
    xyz: np.ndarray,
    x_slabs: np.ndarray,
    row_starts: np.ndarray,
) -> None:
    rows = np.empty(len(x_slabs), np.uint32)
    rows_per_layer = slabs_below[1, -1]
    for i in range(len(rows)):
        rows[i] = slabs_below[2, slabs[i, 2]] * rows_per_layer + slabs_below[1, slabs[i, 1]]
        row_starts[rows[i] + uint32(2)] += 1
    for row in range(2, len(row_starts)):
        row_starts[row] += row_starts[row - 1]
    for i in range(len(rows)):
        place = row_starts[rows[i] + uint32(1)]
        row_starts[rows[i] + uint32(1)] = place + uint32(1)
        x_slabs[place] = slabs_below[0, slabs[i, 0]]
        for axis in range(3):
            xyz[axis, place] = points[i, axis]
