"""The sums over each voxel's points from which every feature but the median's follows.

A plane sweeps up through the grid and keeps the 2D prefix sums of everything below it. A voxel's sums are four
entries when the plane reaches its top, less the same four when it passed its bottom.
"""

import numpy as np
from numba import njit, uint64

from tessellation_gender.grid import SortedCloud

# With r = x² + y² + z²:
N, X, Y, Z, XX, YY, ZZ, XY, XZ, YZ, RX, RY, RZ, RR = range(14)
WIDTH = 16  # padded to whole vector registers
ORIGIN_Z = 1.0  # sums are taken about the middle of the body, where they cancel least


class Moments:
    """Sums the points of the voxels with these `faces` (see `Grid`)."""

    def __init__(self, faces: np.ndarray) -> None:
        self._faces = faces
        self._sweep_order = np.argsort(faces[..., 2].ravel(), kind="stable").astype(np.uint32)

    def __call__(self, cloud: SortedCloud) -> np.ndarray:
        """float64 (voxels, WIDTH)."""
        sums = np.zeros((len(self._faces), WIDTH))
        table = np.zeros((cloud.shape[1] + 3, (cloud.shape[0] + 1) * WIDTH))
        _sweep(*cloud[:5], self._faces, self._sweep_order, table[2:], table[0], table[1], sums)
        return sums


@njit(cache=True, nogil=True)
def _sweep(
    xyz: np.ndarray,
    x_slabs: np.ndarray,
    row_starts: np.ndarray,
    shape: np.ndarray,
    slabs_below: np.ndarray,
    faces: np.ndarray,
    sweep_order: np.ndarray,
    table: np.ndarray,
    row: np.ndarray,
    layer: np.ndarray,
    sums: np.ndarray,
) -> None:
    """`table[y, x * WIDTH:]` sums all cells before x and y under the plane; `row` and `layer` are zeroed scratch."""
    done = 0
    for z in range(shape[2] + 1):
        while done < len(sweep_order):
            voxel, top = sweep_order[done] >> 1, sweep_order[done] & 1
            if slabs_below[2, faces[voxel, top, 2]] > z:
                break
            x0, x1 = (
                slabs_below[0, faces[voxel, 0, 0]] * uint64(WIDTH),
                slabs_below[0, faces[voxel, 1, 0]] * uint64(WIDTH),
            )
            y0, y1 = slabs_below[1, faces[voxel, 0, 1]], slabs_below[1, faces[voxel, 1, 1]]
            for m in range(uint64(sums.shape[1])):
                below = table[y1, x1 + m] - table[y1, x0 + m] - table[y0, x1 + m] + table[y0, x0 + m]
                sums[uint64(voxel), m] = below - sums[uint64(voxel), m]
            done += 1
        if z == shape[2]:
            return
        for y in range(shape[1]):
            first, last = row_starts[z * shape[1] + y], row_starts[z * shape[1] + y + 1]
            if last == row_starts[z * shape[1]]:
                continue
            if first < last:
                for i in range(first, last):
                    _add_point(row, (x_slabs[i] + uint64(1)) * uint64(WIDTH), xyz[0, i], xyz[1, i], xyz[2, i])
                for m in range(len(row) - WIDTH):
                    row[m + WIDTH] += row[m]
                for m in range(len(row)):
                    layer[m] += row[m]
                    row[m] = 0.0
            for m in range(len(row)):
                table[y + 1, m] += layer[m]
        for m in range(len(row)):
            layer[m] = 0.0


@njit(cache=True, nogil=True)
def _add_point(row: np.ndarray, at: int, x: float, y: float, z: float) -> None:
    x, y, z = np.float64(x), np.float64(y), z - ORIGIN_Z
    r = x * x + y * y + z * z
    terms = (1.0, x, y, z, x * x, y * y, z * z, x * y, x * z, y * z, r * x, r * y, r * z, r * r)
    for m in range(len(terms)):
        row[at + uint64(m)] += terms[m]
