"""A thin lattice of a grid's points with their normals, which is all that finding a floor looks at."""

import math
from typing import NamedTuple

import numpy as np

from depth_people.geometry.rigid import Vector
from rc_detector import inlined, kernel

_POINTS = 2200  # about this many, whatever the grid's size
_MAX_RANGE_MM = 9000
_REACH = 2  # a normal comes from the cells this far to each side
_FURTHEST_PLANE_M = 7.0  # a patch whose own plane passes further from the camera is a wall, or noise


class Surface(NamedTuple):
    """Both are float32 (n, 3), in the optical frame."""

    places: np.ndarray
    normals: np.ndarray  # of unit length, on the camera's side

    @classmethod
    def of(cls, depth: np.ndarray, intrinsics: tuple[float, float, float, float]) -> "Surface":
        """From a grid's depth in millimetres, and its own fx, fy, cx, cy."""
        rows, columns = depth.shape
        step = max(int(math.sqrt(rows * columns / _POINTS) + 0.5), 1)
        room = np.empty((2, (rows // step + 1) * (columns // step + 1), 3), np.float32)
        count = _sample(depth, intrinsics, step, room)
        return cls(room[0, :count], room[1, :count])

    def facing(self, direction: Vector, least_cosine: float) -> "Surface":
        """The points whose normal is near a direction."""
        room = np.empty((2, len(self.places), 3), np.float32)
        count = _select(self.places, self.normals, direction, least_cosine, room)
        return Surface(room[0, :count], room[1, :count])


@kernel
def _sample(depth: np.ndarray, intrinsics: tuple[float, float, float, float], step: int, room: np.ndarray) -> int:
    """On a plane, inverse depth is linear in the pixel's position, so its two slopes give the normal."""
    fx, fy, cx, cy = intrinsics
    rows, columns = depth.shape
    places, normals = room[0], room[1]
    count = 0
    for v in range(rows - 1 - _REACH, _REACH - 1, -step):  # from the bottom, where a floor is likeliest
        down = (v - cy) / fy
        for u in range(_REACH, columns - _REACH, step):
            here = depth[v, u]
            if not 0 < here < _MAX_RANGE_MM:
                continue
            across = (u - cx) * (1 / fx)
            z = here * 0.001
            # The normal is -(a, b, c), scaled by z.
            a = _inverse_depth_slope(depth[v, u - _REACH], here, depth[v, u + _REACH]) * fx * z
            b = _inverse_depth_slope(depth[v - _REACH, u], here, depth[v + _REACH, u]) * fy * z
            c = 1 - a * across - b * down
            scale = np.float32(-1) / math.sqrt(np.float32(a * a + b * b + c * c))
            places[count, 0], places[count, 1], places[count, 2] = across * z, down * z, z
            normals[count, 0], normals[count, 1], normals[count, 2] = a * scale, b * scale, c * scale
            count += 1
    return count


@inlined
def _inverse_depth_slope(before_mm: int, here_mm: int, after_mm: int) -> np.float32:
    """Per metre and cell. If the reading on one side is a hole, the middle one stands in for it."""
    first = np.float32(before_mm if before_mm else here_mm)
    last = np.float32(after_mm if after_mm else here_mm)
    cells = 2 * _REACH if before_mm and after_mm else _REACH
    return np.float32(1000) * (first - last) / (first * last * np.float32(cells))


@kernel
def _select(places: np.ndarray, normals: np.ndarray, direction: Vector, least_cosine: float, room: np.ndarray) -> int:
    kept_places, kept_normals = room[0], room[1]
    count = 0
    for i in range(len(places)):
        cosine = direction[0] * normals[i, 0] + direction[1] * normals[i, 1] + direction[2] * normals[i, 2]
        distance = -(places[i, 0] * normals[i, 0] + places[i, 1] * normals[i, 1] + places[i, 2] * normals[i, 2])
        for axis in range(3):
            kept_places[count, axis] = places[i, axis]
            kept_normals[count, axis] = normals[i, axis]
        count += (cosine > least_cosine) & (distance < _FURTHEST_PLANE_M)
    return count
