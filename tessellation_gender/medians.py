"""The one feature that needs a voxel's points themselves: their mean distance to the per-axis median.

Coordinates are in fixed point here, because minima and maxima vectorise for integers but not for floats.
"""

import numpy as np
from numba import njit
from numpy import uint32, uint64

_UNITS_PER_M = np.float32(2**26)  # 15 nm; two points within 16 m of the origin differ by less than 2**31
_CHUNK = 32  # runs are copied in whole chunks, which spares the vector loop its remainder


@njit(cache=True, nogil=True)
def median_deviations(
    xyz: np.ndarray, starts: np.ndarray, slabs_below: np.ndarray, faces: np.ndarray, values: np.ndarray
) -> None:
    """Turn the point counts in `values` into the feature, for voxels with these `faces` in a `SortedCloud`."""
    fixed = np.empty((6, len(xyz) + _CHUNK), np.int32)
    for i in range(len(xyz)):
        for axis in range(3):
            fixed[axis, i] = np.int32(xyz[i, axis] * _UNITS_PER_M)
    all_x, all_y, all_z, xs, ys, zs = fixed[0], fixed[1], fixed[2], fixed[3], fixed[4], fixed[5]
    for voxel in range(len(faces)):
        if np.isnan(values[voxel]):
            continue
        middle = uint64(values[voxel] / 2)
        x0, x1 = slabs_below[0, faces[voxel, 0, 0]], slabs_below[0, faces[voxel, 1, 0]]
        n = layer_start = layer_end = uint64(0)
        for z in range(slabs_below[2, faces[voxel, 0, 2]], slabs_below[2, faces[voxel, 1, 2]]):
            before = n
            for y in range(slabs_below[1, faces[voxel, 0, 1]], slabs_below[1, faces[voxel, 1, 1]]):
                row = uint64((z * slabs_below[1, -1] + y) * slabs_below[0, -1])
                first, length = starts[row + x0], starts[row + x1] - starts[row + x0]
                for i in range((length + uint64(_CHUNK - 1)) // uint64(_CHUNK) * uint64(_CHUNK)):
                    xs[n + i], ys[n + i], zs[n + i] = all_x[first + i], all_y[first + i], all_z[first + i]
                n += length
            if before <= middle < n:  # the median z is in this layer
                layer_start, layer_end = before, n
        median = select(xs, uint64(0), n, middle), select(ys, uint64(0), n, middle)
        median_z = select(zs, layer_start, layer_end, middle - layer_start)
        values[voxel] = _mean_distance(xs, ys, zs, n, median[0], median[1], median_z) / _UNITS_PER_M


@njit(cache=True, nogil=True, error_model="numpy")
def select(values: np.ndarray, start: np.uint64, end: np.uint64, rank: np.uint64) -> np.int64:
    """Element `rank` of the sorted int32 `values[start:end]`, found by counting, which vectorises as sorting can't.

    The answer stays between two of the values. Each pass counts those up to a guess, and moves one of the two.
    """
    least = most = values[start]
    for i in range(start, end):
        least, most = min(least, values[i]), max(most, values[i])
    low, high, wanted = np.int64(least), np.int64(most), np.int64(rank)
    under_low, up_to_high, passes = np.int64(0), np.int64(end - start), 0
    while low < high:
        passes += 1
        share = (wanted + 0.5 - under_low) / (up_to_high - under_low) if passes % 8 else 0.5
        past_guess = low + np.int64((high - low) * share) + 1
        count, nearest_above, nearest_below = uint32(0), uint32(2**32 - 1), uint32(0)
        for i in range(start, end):
            offset = uint32(values[i] - past_guess)  # wraps round for those up to the guess
            count = uint32(count + uint32(offset >> uint32(31)))
            nearest_above, nearest_below = min(nearest_above, offset), max(nearest_below, offset)
        if count >= wanted + 1:
            high, up_to_high = past_guess + nearest_below - 2**32, np.int64(count)
        else:
            low, under_low = past_guess + nearest_above, np.int64(count)
        if up_to_high == wanted + 1:
            return high
        if under_low == wanted:
            return low
    return low


@njit(cache=True, nogil=True, fastmath=True)
def _mean_distance(
    xs: np.ndarray, ys: np.ndarray, zs: np.ndarray, n: np.uint64, x: np.int64, y: np.int64, z: np.int64
) -> np.floating:
    total = np.float32(0.0)
    for i in range(n):
        dx, dy, dz = np.float32(np.int32(xs[i] - x)), np.float32(np.int32(ys[i] - y)), np.float32(np.int32(zs[i] - z))
        total += np.sqrt(dx * dx + dy * dy + dz * dz)
    return total / n
