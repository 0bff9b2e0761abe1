"""A person's points brought to one stature and stood upright, so that a voxel covers the same part of everybody."""

import numpy as np
from numba import njit

from tessellation_gender.errors import GenderInputError

REFERENCE_STATURE_M = 1.7
MAX_POINTS = 5000  # denser clouds are thinned, so that which voxels count as empty doesn't depend on the sensor
_LOWEST, _CHEST, _NECK, _CHIN = 0.68, 1.05, 1.42, 1.5  # heights on the reference body


def estimate_top(points: np.ndarray) -> float:
    """The height of the head's top: the highest points near the body's axis, less a few strays."""
    near = points[(np.abs(points[:, 0]) < 0.3) & (np.abs(points[:, 1]) < 0.16) & np.isfinite(points[:, 2]), 2]
    if not len(near) or near.max() <= 0:
        raise GenderInputError("no points stand over the origin: a cloud must be in the person frame (metres, z up)")
    rank = len(near) - 1 - len(near) // 1000
    return float(np.partition(near, rank)[rank])


def normalise(points: np.ndarray, top_m: float) -> np.ndarray:
    """The points from the thighs up, scaled to the reference stature, with the chest and the head over the origin."""
    if not 0 < top_m < np.inf:
        raise GenderInputError(f"the top of the head must be above the floor, not at {top_m} m")
    out = np.empty((min(len(points), MAX_POINTS), 3), np.float32)
    return out[: _normalise(points, np.float32(REFERENCE_STATURE_M / top_m), out)]


@njit(cache=True, nogil=True, error_model="numpy")
def _normalise(points: np.ndarray, scale: np.float32, out: np.ndarray) -> int:
    count, step = 0, len(points) / max(len(out), 1)
    chest_n = chest_x = chest_y = head_n = head_x = head_y = 0.0
    for i in range(len(out)):
        at = np.uint64(i * step)
        x, y, z = points[at, 0] * scale, points[at, 1] * scale, points[at, 2] * scale
        if z >= _LOWEST and abs(x) < 0.6 and abs(y) < 0.6 and z < 2.0:
            out[count, 0], out[count, 1], out[count, 2] = x, y, z
            count += 1
            if _CHEST <= z < _NECK and abs(x) < 0.25 and abs(y) < 0.3:
                chest_n, chest_x, chest_y = chest_n + 1, chest_x + x, chest_y + y
            elif _CHIN <= z < REFERENCE_STATURE_M and abs(x) < 0.35 and abs(y) < 0.22:
                head_n, head_x, head_y = head_n + 1, head_x + x, head_y + y
    chest_x, chest_y = chest_x / max(chest_n, 1.0), chest_y / max(chest_n, 1.0)
    lean_x, lean_y = (head_x / head_n - chest_x, head_y / head_n - chest_y) if head_n else (0.0, 0.0)
    for i in range(count):
        share = min(max((out[i, 2] - 1.2) / (_CHIN - 1.2), 0.0), 1.0)
        out[i, 0] -= chest_x + share * lean_x
        out[i, 1] -= chest_y + share * lean_y
    return count
