"""What the depth itself says about things that the detector doesn't report."""

import math
from enum import Enum

import numpy as np

from depth_people.detection.cells import cell_intrinsics
from depth_people.detection.segmented import Segmented
from depth_people.geometry.rigid import Vector

_HALF_WIDTH_M, _HALF_HEIGHT_M = 0.2, 0.5  # of the trunk
_HALF_DEPTH_M = 0.35
_ENOUGH = 0.3  # of the trunk's cells
_SURE_RANGE_M = (0.9, 5.0)  # outside it, a person may well return no depth
_STILL_PERIOD_S = 0.25
_SPARSE = np.s_[::6, ::6]
_UNCHANGED_SHARE, _UNCHANGED_DEPTH = 0.6, 0.02  # a still camera sees this share of its cells change by less than this


class Place(Enum):
    """What shows where a person should be."""

    OUTSIDE = "it is not in the image"
    COVERED = "something nearer"
    UNCLEAR = "something that may be them"
    EMPTY = "they are not there"


def look_at(segmented: Segmented, centre: Vector) -> Place:
    """`centre` is the body's, in the optical frame."""
    depth = segmented.grid.depth
    fx, fy, cx, cy = cell_intrinsics(segmented.camera, segmented.grid)
    x, y, z = centre
    z = max(z, _HALF_DEPTH_M)
    left, right = (max(int((x + side) / z * fx + cx), 0) for side in (-_HALF_WIDTH_M, _HALF_WIDTH_M))
    top, bottom = (max(int((y + side) / z * fy + cy), 0) for side in (-_HALF_HEIGHT_M, _HALF_HEIGHT_M))
    trunk = depth[top : bottom + 1, left : right + 1]
    if not (trunk.size and bottom and 0 <= x / z * fx + cx < depth.shape[1]):
        return Place.OUTSIDE
    enough = _ENOUGH * trunk.size
    holes = trunk.size - np.count_nonzero(trunk)
    if np.count_nonzero(trunk < math.ceil(1000 * (z - _HALF_DEPTH_M))) - holes > enough:
        return Place.COVERED
    not_behind = np.count_nonzero(trunk < math.ceil(1000 * (z + _HALF_DEPTH_M)))
    returns_depth = _SURE_RANGE_M[0] < z < _SURE_RANGE_M[1]
    return Place.UNCLEAR if not_behind - (holes if returns_depth else 0) > enough else Place.EMPTY


class Stillness:
    """Whether the camera stands still, so that what moves in its image really moves."""

    def __init__(self) -> None:
        self._is_still = False
        self._earlier = np.empty((0, 0), np.float32)
        self._since_s = _STILL_PERIOD_S

    def update(self, depth: np.ndarray, elapsed_s: float) -> bool:
        self._since_s += elapsed_s
        if self._since_s >= _STILL_PERIOD_S:
            now = depth[_SPARSE].astype(np.float32)
            if now.shape == self._earlier.shape:
                unchanged = np.count_nonzero(np.abs(now - self._earlier) < _UNCHANGED_DEPTH * now)
                self._is_still = bool(unchanged > _UNCHANGED_SHARE * np.count_nonzero(now))
            self._earlier = now
            self._since_s = 0.0
        return self._is_still
