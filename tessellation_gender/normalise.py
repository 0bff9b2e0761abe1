"""A person's points brought to one stature and stood upright, so that a voxel covers the same part of everybody."""

import numpy as np
from numpy import uint64

from tessellation_gender.compiling import kernel
from tessellation_gender.errors import GenderInputError

REFERENCE_STATURE_M = 1.7
MAX_POINTS = 5000  # denser clouds are thinned, so that which voxels count as empty doesn't depend on the sensor
_LOWEST, _CHEST, _NECK, _CHIN, _HIGHEST = 0.68, 1.05, 1.42, 1.5, 2.0  # heights on the reference body
_BEND = 1.2  # from here up to the chin, the body is sheared to bring the head over the chest
_FURTHEST = 0.6  # from the axis
_CHEST_BOX, _HEAD_BOX = (0.25, 0.3), (0.35, 0.22)  # how far along x and y their points are sought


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


@kernel
def _normalise(points: np.ndarray, scale: np.float32, out: np.ndarray) -> int:
    step = len(points) / max(len(out), 1)
    count = 0
    chest_points = head_points = 0
    chest_x = chest_y = head_x = head_y = 0.0
    for i in range(len(out)):
        at = uint64(int(i * step))
        x, y, z = points[at, 0] * scale, points[at, 1] * scale, points[at, 2] * scale
        if not (_LOWEST <= z < _HIGHEST and abs(x) < _FURTHEST and abs(y) < _FURTHEST):
            continue
        kept = uint64(count)
        out[kept, 0], out[kept, 1], out[kept, 2] = x, y, z
        count += 1
        if _CHEST <= z < _NECK and abs(x) < _CHEST_BOX[0] and abs(y) < _CHEST_BOX[1]:
            chest_points += 1
            chest_x, chest_y = chest_x + x, chest_y + y
        elif _CHIN <= z < REFERENCE_STATURE_M and abs(x) < _HEAD_BOX[0] and abs(y) < _HEAD_BOX[1]:
            head_points += 1
            head_x, head_y = head_x + x, head_y + y
    chest = np.float32(chest_x / max(chest_points, 1)), np.float32(chest_y / max(chest_points, 1))
    head = (np.float32(head_x / head_points), np.float32(head_y / head_points)) if head_points else chest
    for i in range(count):
        share = (out[i, 2] - np.float32(_BEND)) * np.float32(1 / (_CHIN - _BEND))
        share = min(max(share, np.float32(0)), np.float32(1))
        out[i, 0] -= chest[0] + share * (head[0] - chest[0])
        out[i, 1] -= chest[1] + share * (head[1] - chest[1])
    return count
