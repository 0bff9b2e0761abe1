"""A person's points brought to one stature, so that a voxel covers the same part of everybody."""

import numpy as np

REFERENCE_STATURE_M = 1.7


def estimate_top(points: np.ndarray) -> float:
    return float(np.nanmax(points[:, 2]))


def normalise(points: np.ndarray, top_m: float) -> np.ndarray:
    return points * np.float32(REFERENCE_STATURE_M / top_m)
