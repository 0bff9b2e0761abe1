"""The picture of a candidate that the verifier looks at: the same size in metres at any distance, on any sensor."""

import numpy as np
from numba import njit

SIDE, PIXEL_M = 32, 0.033
CENTRE_ROW = 9  # the candidate's row; under it there is room down to the waist
RELIEF_M = 0.5  # depths further than this from the candidate's are clipped
HOLE = 255
# What the network sees for each patch value: the relief, the fine relief near the candidate's depth, and holes.
_RELIEF = np.minimum(np.arange(256) / 127 - 1, 1)
CHANNELS = np.c_[_RELIEF, np.maximum(1 - 2.5 * np.abs(_RELIEF), 0), np.arange(256) == HOLE].astype(np.float32)


@njit(cache=True, nogil=True)
def cut_patches(depth_mm: np.ndarray, intrinsics: tuple[float, float, float, float], centres: np.ndarray) -> np.ndarray:
    """uint8 (n, SIDE, SIDE) round points (n, 3) of the optical frame: 127 is the point's depth, 0 near and 254 far."""
    fx, fy, cx, cy = intrinsics
    height, width = depth_mm.shape
    patches, columns = np.empty((len(centres), SIDE, SIDE), np.uint8), np.empty(SIDE, np.int64)
    for i in range(len(centres)):
        x, y, z = centres[i, 0], centres[i, 1], max(centres[i, 2], 0.05)
        for column in range(SIDE):
            columns[column] = np.floor((x + (column - (SIDE - 1) / 2) * PIXEL_M) / z * fx + cx + 0.5)
        for row in range(SIDE):
            v = int(np.floor((y + (row - CENTRE_ROW) * PIXEL_M) / z * fy + cy + 0.5))
            for column in range(SIDE):
                reading = depth_mm[v, columns[column]] if 0 <= v < height and 0 <= columns[column] < width else 0
                relief = (reading * 0.001 - z) * (127 / RELIEF_M) + 127.5
                patches[i, row, column] = int(min(max(relief, 0), 254)) if reading else HOLE
    return patches
