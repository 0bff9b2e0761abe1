"""Shotton et al.'s features (2011): the difference of two depths, at offsets that shrink with distance."""

import numpy as np

FEATURES = 2000
REACH_PX = 75  # the largest offset, at REFERENCE_MM and nearer: the comparison's search area of 150 x 150 pixels
REFERENCE_MM = 2000
FAR_MM = 10000  # what a probe reads in a hole or off the image


def pixel_comparison(depth_mm: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """float32 (pixels, FEATURES). Every call has the same offsets; half of the features probe the pixel itself."""
    offsets = np.random.default_rng(0).uniform(-REACH_PX, REACH_PX, (2, 2, FEATURES)).astype(np.float32)
    offsets[1, :, ::2] = 0
    padded = np.pad(np.where(depth_mm > 0, depth_mm, FAR_MM).astype(np.float32), REACH_PX, constant_values=FAR_MM)
    centres = (rows + REACH_PX) * padded.shape[1] + columns + REACH_PX
    scales = np.minimum(REFERENCE_MM / padded.take(centres), 1)[:, None]
    first, second = (
        padded.take(
            centres[:, None] + (scales * down).astype(np.int32) * padded.shape[1] + (scales * across).astype(np.int32)
        )
        for down, across in offsets
    )
    return first - second
