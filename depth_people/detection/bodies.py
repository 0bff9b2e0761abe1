"""What one frame shows of each person, in the terms that results use."""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from depth_people.detection.segmented import Segmented
from depth_people.detection.verifier import POSTURES
from depth_people.geometry.camera import Camera
from depth_people.geometry.rigid import Vector, as_vector

_HEAD_RADIUS_M = 0.1
_LEAST_HEAD_M2 = 0.003  # a tenth of a head
_LEAST_SIDE_M = 0.2
_SURE_FACING = 0.5  # under this probability the facing can't be told


class Body(NamedTuple):
    """The fields are those of Person, but for the last three."""

    score: float
    position: Vector
    size: Vector
    height_m: float | None
    head: Vector
    head_px: tuple[int, int]
    box_px: tuple[int, int, int, int]
    head_visible: bool
    posture: str
    facing: Vector | None
    stature_m: float  # a rough estimate of the height when standing, from whatever shows
    upper_area_m2: float  # seen of the head and the trunk
    at_edge: bool  # the image's edge cuts the head or the trunk


def describe_body(
    segmented: Segmented,
    optical_from_level: np.ndarray,
    has_floor: bool,
    judgement: Any,
    region: Any,
    owners: np.ndarray,
    label: int,
) -> Body:
    """From a JUDGEMENT and its REGION, whose cells are those where `owners` is `label`."""
    camera, stride = segmented.camera, segmented.grid.stride
    posture = POSTURES[judgement["posture"]]
    position, size, head = _place(region, optical_from_level, has_floor, posture == "lying").tolist()
    column, row, radius = _head_disc(head, camera)
    is_inside = 0 <= column < camera.width and 0 <= row < camera.height
    crown_z = float(region["crown_z"])
    head_visible = bool(is_inside and judgement["head_visible"] and region["head_area"] > _LEAST_HEAD_M2)
    crown_shows = head_visible and row > 0.8 * radius and crown_z > -np.inf
    box_px = _box(region, stride, camera)
    knows_facing = posture != "lying" and judgement["facing_probability"] > _SURE_FACING
    return Body(
        score=float(judgement["score"]),
        position=tuple(position),
        size=tuple(size),
        height_m=crown_z if has_floor and crown_shows else None,
        head=tuple(head),
        head_px=_nearest_own_pixel(owners, label, segmented.depth_mm, stride, column, row, head[2], box_px),
        box_px=box_px,
        head_visible=head_visible,
        posture=posture,
        facing=as_vector(judgement["facing"]) if knows_facing else None,
        stature_m=float(judgement["stature_m"]),
        upper_area_m2=float(region["upper_area"]),
        at_edge=not (radius < column < camera.width - radius and 0.8 * radius < row < camera.height - 4 * radius),
    )


def _head_disc(head: list[float], camera: Camera) -> tuple[float, float, float]:
    """Its column, row and radius in pixels."""
    x, y, z = head
    z = max(z, 0.1)
    return x / z * camera.fx + camera.cx, y / z * camera.fy + camera.cy, _HEAD_RADIUS_M / z * camera.fx


def _box(region: Any, stride: int, camera: Camera) -> tuple[int, int, int, int]:
    """The pixels that the cells can be painted on: half a cell more on each side."""
    return (
        max(int((region["first_column"] - 0.5) * stride), 0),
        max(int((region["first_row"] - 0.5) * stride), 0),
        min(int((region["last_column"] + 1.5) * stride), camera.width),
        min(int((region["last_row"] + 1.5) * stride), camera.height),
    )


@njit(cache=True, nogil=True)
def _place(region: np.void, optical_from_level: np.ndarray, has_floor: bool, is_lying: bool) -> np.ndarray:
    """Three rows: the centre of the upright box in the optical frame, its size, and the head in the optical frame.

    The box holds all that shows, the head, and hidden legs down to the floor.
    """
    centre, head, low, high = region["centre"].copy(), region["head"], region["low"], region["high"]
    top = max(high[2], head[2] + _HEAD_RADIUS_M)
    bottom = low[2] if is_lying else min(low[2], 0.0 if has_floor else 2 * centre[2] - top)
    centre[2] = (top + bottom) / 2
    placed = np.empty((3, 3))
    for axis in range(3):
        placed[0, axis] = placed[2, axis] = optical_from_level[axis, 3]
        for other in range(3):
            placed[0, axis] += optical_from_level[axis, other] * centre[other]
            placed[2, axis] += optical_from_level[axis, other] * head[other]
        side = top - bottom if axis == 2 else 2 * max(high[axis] - centre[axis], centre[axis] - low[axis])
        placed[1, axis] = max(side, _LEAST_SIDE_M)
    return placed


@njit(cache=True, nogil=True)
def _nearest_own_pixel(
    owners: np.ndarray,
    label: int,
    depth_mm: np.ndarray,
    stride: int,
    u: float,
    v: float,
    z: float,
    box: tuple[int, int, int, int],
) -> tuple[int, int]:
    """The pixel (u, v) if it shows the head whose centre is at depth z; else the person's nearest with a reading."""
    height, width = depth_mm.shape
    best_u, best_v = int(min(max(u + 0.5, 0), width - 1)), int(min(max(v + 0.5, 0), height - 1))
    is_own = owners[min(best_v // stride, owners.shape[0] - 1), min(best_u // stride, owners.shape[1] - 1)] == label
    if is_own and -0.24 < depth_mm[best_v, best_u] / 1000 - z < 0.1:
        return best_u, best_v
    least = np.inf
    for row in range(box[1] // stride, min(box[3] // stride, owners.shape[0])):
        for column in range(box[0] // stride, min(box[2] // stride, owners.shape[1])):
            x, y = column * stride + stride // 2, row * stride + stride // 2
            squared = (x - u) ** 2 + (y - v) ** 2
            if owners[row, column] == label and depth_mm[y, x] and squared < least:
                least, best_u, best_v = squared, x, y
    return best_u, best_v
