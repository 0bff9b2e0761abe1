"""The one feature that needs a voxel's points themselves: their mean distance to the per-axis median."""

import numpy as np
from numba import njit, uint64


@njit(cache=True, nogil=True)
def median_deviations(
    xyz: np.ndarray,
    x_slabs: np.ndarray,
    row_starts: np.ndarray,
    shape: np.ndarray,
    slabs_below: np.ndarray,
    faces: np.ndarray,
    counts: np.ndarray,
    out: np.ndarray,
) -> None:
    """Fill `out` for the voxels with these `faces` and point `counts`, of a `SortedCloud`. A count of 0 is skipped."""
    size = len(x_slabs) + 1
    xs, ys, zs = np.empty(size, np.float32), np.empty(size, np.float32), np.empty(size, np.float32)
    for voxel in range(len(faces)):
        if counts[voxel] == 0:
            continue
        middle = uint64(counts[voxel] / 2)
        x0, x1 = slabs_below[0, faces[voxel, 0, 0]], slabs_below[0, faces[voxel, 1, 0]]
        y0, y1 = slabs_below[1, faces[voxel, 0, 1]], slabs_below[1, faces[voxel, 1, 1]]
        n = layer_start = layer_end = uint64(0)
        for z in range(slabs_below[2, faces[voxel, 0, 2]], slabs_below[2, faces[voxel, 1, 2]]):
            before = n
            for i in range(row_starts[z * shape[1] + y0], row_starts[z * shape[1] + y1]):
                xs[n], ys[n], zs[n] = xyz[0, i], xyz[1, i], xyz[2, i]
                n += uint64(uint64(x_slabs[i] - x0) < uint64(x1 - x0))
            if before <= middle < n:  # the median z is in this layer
                layer_start, layer_end = before, n
        x, y = select(xs, uint64(0), n, middle), select(ys, uint64(0), n, middle)
        out[voxel] = _mean_distance(xs, ys, zs, n, x, y, select(zs, layer_start, layer_end, middle - layer_start))


@njit(cache=True, nogil=True, fastmath=True)
def select(values: np.ndarray, start: int, end: int, rank: int) -> float:
    """Element `rank` of the sorted finite `values[start:end]`, found by counting, which vectorises as sorting can't.

    The answer stays between two of the values. Each pass counts those up to a guess, and moves one of the two.
    """
    low = high = values[start]
    for i in range(start, end):
        low, high = min(low, values[i]), max(high, values[i])
    under_low, up_to_high, passes = 0, np.int64(end - start), 0
    while low < high:
        passes += 1
        share = (rank + 0.5 - under_low) / (up_to_high - under_low) if passes % 4 else 0.5
        guess = np.float32(low + (high - low) * share)
        guess = guess if low <= guess < high else low
        count, below, above = np.int32(0), low, high
        for i in range(start, end):
            count = np.int32(count + np.int32(values[i] <= guess))
            below = max(below, values[i] if values[i] <= guess else low)
            above = min(above, high if values[i] <= guess else values[i])
        if count > np.int64(rank):
            high, up_to_high = below, count
            if count == np.int64(rank) + 1:
                return below
        else:
            low, under_low = above, count
            if count == np.int64(rank):
                return above
    return low


@njit(cache=True, nogil=True, fastmath=True)
def _mean_distance(xs: np.ndarray, ys: np.ndarray, zs: np.ndarray, n: int, x: float, y: float, z: float) -> float:
    total = np.float32(0.0)
    for i in range(n):
        dx, dy, dz = xs[i] - x, ys[i] - y, zs[i] - z
        total += np.sqrt(dx * dx + dy * dy + dz * dz)
    return total / n
