"""What one frame shows of each person: a head and its region, in the terms that results use."""

from typing import NamedTuple

import numpy as np
from numba import njit

from depth_people.detection.detector import Heads, level_frame
from depth_people.detection.regions import Regions
from depth_people.geometry.camera import Camera
from depth_people.geometry.floor import Floor
from depth_people.geometry.rigid import (
    Vector,
)

_LEAST_AREA_M2 = 0.012  # a head that the masks give less than this is not a person
_HEAD_RADIUS_M = 0.1


class Body(NamedTuple):
    """The fields are those of Person, but for the first and the last two."""

    label: int  # in the regions, before the class is added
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
    upper_area_m2: float
    at_edge: bool  # the image's edge cuts the head or the trunk


def describe(
    heads: Heads, regions: Regions, depth_mm: np.ndarray, camera: Camera, stride: int, floor: Floor | None
) -> list[Body]:
    """The bodies of those heads that the masks bear out. `stride` is the grid's."""
    level = level_frame(floor)
    shown = np.flatnonzero(regions.upper_area > _LEAST_AREA_M2)
    low, high = regions.low[shown], regions.high[shown]
    tops = np.where(regions.top > -np.inf, regions.top, heads.level[:, 2] + _HEAD_RADIUS_M)[shown]
    high[:, 2] = np.maximum(high[:, 2], tops)
    if floor:
        low[:, 2] = 0  # hidden legs still stand on the floor
    positions = (((low + high)[:, :3] / 2 - level[:3, 3]) @ level[:3, :3]).tolist()
    sizes = np.maximum((high - low)[:, :3], 0.2).tolist()
    corners = np.c_[low[:, 3:] - 0.5, high[:, 3:] + 1.5] * stride
    boxes = np.clip(corners, 0, (camera.width, camera.height) * 2).astype(int).tolist()
    bodies = []
    for k, position, size, top, box in zip(shown.tolist(), positions, sizes, tops.tolist(), boxes, strict=True):
        x, y, z = heads.optical[k].tolist()
        scale = camera.fx / max(z, 0.1)
        u, v, radius = x * scale + camera.cx, y * scale * camera.fy / camera.fx + camera.cy, _HEAD_RADIUS_M * scale
        at_edge = not (radius < u < camera.width - radius and 0.8 * radius < v < camera.height - 4 * radius)
        head_px = _nearest_own_pixel(regions.owners, k + 1, depth_mm, stride, u, v, z, tuple(box))
        body = (k + 1, float(heads.scores[k]), tuple(position), tuple(size), top if floor else None, (x, y, z))
        head_visible = 0 <= u < camera.width and 0 <= v < camera.height
        bodies.append(
            Body(*body, head_px, tuple(box), head_visible, "standing", None, float(regions.upper_area[k]), at_edge)
        )
    return bodies


@njit(cache=True, nogil=True)
def _nearest_own_pixel(
    labels: np.ndarray,
    label: int,
    depth_mm: np.ndarray,
    stride: int,
    u: float,
    v: float,
    z: float,
    box: tuple[int, int, int, int],
) -> tuple[int, int]:
    """The pixel (u, v) if it has a reading of the head at depth z; else the nearest of the person's that has one."""
    height, width = depth_mm.shape
    best = min(max(int(u + 0.5), 0), width - 1), min(max(int(v + 0.5), 0), height - 1)
    if depth_mm[best[1], best[0]] and abs(depth_mm[best[1], best[0]] / 1000 - z + 0.07) < 0.17:
        return best
    least = np.inf
    for row in range(box[1] // stride, min(box[3] // stride, labels.shape[0])):
        for column in range(box[0] // stride, min(box[2] // stride, labels.shape[1])):
            x, y = column * stride + stride // 2, row * stride + stride // 2
            if labels[row, column] == label and depth_mm[y, x] and (x - u) ** 2 + (y - v) ** 2 < least:
                least, best = (x - u) ** 2 + (y - v) ** 2, (x, y)
    return best
