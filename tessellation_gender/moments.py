"""The sums over each voxel's points from which every feature but the median's follows.

A plane sweeps up through the grid and keeps the 2D prefix sums of everything below it. A voxel's sums are four
entries when the plane reaches its top, less the same four when it passed its bottom.
"""

import numpy as np
from numba import njit
from numpy import uint64

from tessellation_gender.grid import SortedCloud

# With r = x² + y² + z²:
N, X, Y, Z, XX, YY, ZZ, XY, XZ, YZ, RX, RY, RZ, RR = range(14)
WIDTH = 16  # padded to whole vector registers
ORIGIN_Z = 1.0  # sums are taken about the middle of the body, where they cancel least


class Moments:
    """Sums the points of the voxels with these `faces` (see `VoxelGrid`)."""

    def __init__(self, faces: np.ndarray) -> None:
        self._faces = faces
        self._sweep_order = np.argsort(faces[..., 2].ravel(), kind="stable").astype(np.uint32)

    def __call__(self, cloud: SortedCloud) -> np.ndarray:
        """float64 (voxels, WIDTH)."""
        sums = np.zeros((len(self._faces), WIDTH))
        _sweep(cloud.xyz, cloud.starts, cloud.slabs_below, self._faces, self._sweep_order, sums)
        return sums


@njit(cache=True, nogil=True)
def _sweep(
    xyz: np.ndarray,
    starts: np.ndarray,
    slabs_below: np.ndarray,
    faces: np.ndarray,
    sweep_order: np.ndarray,
    sums: np.ndarray,
) -> None:
    x_slabs, y_slabs, z_slabs = np.int64(slabs_below[0, -1]), np.int64(slabs_below[1, -1]), np.int64(slabs_below[2, -1])
    scratch = np.empty((y_slabs + 3, (x_slabs + 1) * WIDTH))
    scratch[:] = 0.0
    row, layer, table = scratch[0], scratch[1], scratch[2:]  # table[y, x * WIDTH:] sums all cells before x and y
    done = 0
    for z in range(z_slabs + 1):
        while done < len(sweep_order):
            voxel, top = uint64(sweep_order[done] >> 1), uint64(sweep_order[done] & 1)
            if slabs_below[2, faces[voxel, top, 2]] > z:
                break
            x0 = slabs_below[0, faces[voxel, 0, 0]] * uint64(WIDTH)
            x1 = slabs_below[0, faces[voxel, 1, 0]] * uint64(WIDTH)
            y0, y1 = slabs_below[1, faces[voxel, 0, 1]], slabs_below[1, faces[voxel, 1, 1]]
            for m in range(uint64(sums.shape[1])):
                below = table[y1, x1 + m] - table[y1, x0 + m] - table[y0, x1 + m] + table[y0, x0 + m]
                sums[voxel, m] = below - sums[voxel, m]
            done += 1
        for y in range(y_slabs if z < z_slabs else 0):
            cell = (z * y_slabs + y) * x_slabs
            if starts[cell + x_slabs] == starts[z * y_slabs * x_slabs]:  # nothing in this layer so far
                continue
            if starts[cell] < starts[cell + x_slabs]:
                _sum_along_row(xyz, starts, cell, x_slabs, row)
                for m in range(len(row)):
                    layer[m] += row[m]
            for m in range(len(row)):
                table[y + 1, m] += layer[m]
        for m in range(len(row)):
            layer[m] = 0.0


@njit(cache=True, nogil=True, fastmath={"contract"})
def _sum_along_row(xyz: np.ndarray, starts: np.ndarray, first_cell: np.int64, cells: np.int64, row: np.ndarray) -> None:
    """`row[x * WIDTH:]` becomes the sums over the first x cells."""
    n = sx = sy = sz = xx = yy = zz = xy = xz = yz = rx = ry = rz = rr = 0.0
    for cell in range(cells):
        for i in range(starts[uint64(first_cell + cell)], starts[uint64(first_cell + cell + 1)]):
            x, y, z = np.float64(xyz[i, 0]), np.float64(xyz[i, 1]), xyz[i, 2] - ORIGIN_Z
            r = x * x + y * y + z * z
            n, sx, sy, sz = n + 1, sx + x, sy + y, sz + z
            xx, yy, zz, xy, xz, yz = xx + x * x, yy + y * y, zz + z * z, xy + x * y, xz + x * z, yz + y * z
            rx, ry, rz, rr = rx + r * x, ry + r * y, rz + r * z, rr + r * r
        totals = (n, sx, sy, sz, xx, yy, zz, xy, xz, yz, rx, ry, rz, rr)
        for m in range(len(totals)):
            row[uint64((cell + 1) * WIDTH + m)] = totals[m]
