"""What one frame shows of each person, in the terms that results use."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from depth_people.detection.candidates import Candidates
from depth_people.detection.judgement import LYING, POSTURES, Judgement
from depth_people.detection.outlines import Labels, Outline, is_of_region
from depth_people.detection.regions import Region
from depth_people.detection.segmented import Segmented
from depth_people.geometry.camera import Camera
from depth_people.geometry.rigid import Vector
from depth_people.geometry.vectors import Rigid
from rc_detector import kernel

_HEAD_RADIUS_M = 0.1
_LEAST_HEAD_M2 = 0.003  # a tenth of a head
_LEAST_SIDE_M = 0.2
_SURE_FACING = 0.5  # under this probability the facing can't be told


class Body(NamedTuple):
    """The fields are those of Person, but for the last four."""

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
    stoop_m: float  # how much `height_m` would grow if they straightened up
    upper_area_m2: float  # seen of the head and the trunk
    at_edge: bool  # the image's edge cuts the head or the trunk


def describe_bodies(
    segmented: Segmented,
    candidates: Candidates,
    judgements: Sequence[Judgement],
    regions: Sequence[Region],
    labels: Labels,
) -> dict[int, Body]:
    """The body of each region that has any cells, by the region's index. `judgements` go with the regions."""
    camera, stride = segmented.camera, segmented.grid.stride
    level_from_optical = Rigid(candidates.level)
    bodies = {}
    rows = zip(judgements, regions, labels.outlines, strict=True)
    for k, (judgement, region, outline) in enumerate(rows):
        if outline.last_column < 0:
            continue
        middle, size = _upright_box(region, judgement.posture == LYING, candidates.has_floor)
        head = level_from_optical.move_back(region.head)
        column, row, radius = _head_disc(head, camera)
        is_inside = 0 <= column < camera.width and 0 <= row < camera.height
        head_visible = is_inside and judgement.head_visible and region.head_area > _LEAST_HEAD_M2
        crown_shows = head_visible and row > 0.8 * radius and outline.crown_z > -np.inf
        knows_facing = judgement.posture != LYING and judgement.facing_probability > _SURE_FACING
        box_px = _box(outline, stride, camera)
        bodies[k] = Body(
            score=judgement.score,
            position=level_from_optical.move_back(middle),
            size=size,
            height_m=outline.crown_z if candidates.has_floor and crown_shows else None,
            head=head,
            head_px=_nearest_own_pixel(labels.packed, k, segmented.depth_mm, stride, column, row, head[2], box_px),
            box_px=box_px,
            head_visible=head_visible,
            posture=POSTURES[judgement.posture],
            facing=judgement.facing if knows_facing else None,
            stature_m=judgement.stature_m,
            stoop_m=judgement.stoop_m,
            upper_area_m2=region.upper_area,
            at_edge=not (radius < column < camera.width - radius and 0.8 * radius < row < camera.height - 4 * radius),
        )
    return bodies


def _upright_box(region: Region, is_lying: bool, has_floor: bool) -> tuple[Vector, Vector]:
    """Its middle in the level frame, and its size. It holds all that shows, the head, and hidden legs to the floor."""
    (x, y, z), low, high = region.centre, region.low, region.high
    top = max(high[2], region.head[2] + _HEAD_RADIUS_M)
    bottom = low[2] if is_lying else min(low[2], 0.0 if has_floor else 2 * z - top)
    depth = max(2 * (high[0] - x), 2 * (x - low[0]), _LEAST_SIDE_M)
    width = max(2 * (high[1] - y), 2 * (y - low[1]), _LEAST_SIDE_M)
    return (x, y, (top + bottom) / 2), (depth, width, max(top - bottom, _LEAST_SIDE_M))


def _head_disc(head: Vector, camera: Camera) -> tuple[float, float, float]:
    """Its column, row and radius in pixels."""
    x, y, z = head
    z = max(z, 0.1)
    fx, fy, cx, cy = camera.intrinsics
    return x / z * fx + cx, y / z * fy + cy, _HEAD_RADIUS_M / z * fx


def _box(outline: Outline, stride: int, camera: Camera) -> tuple[int, int, int, int]:
    """The pixels that the cells can be painted on: half a cell more on each side."""
    return (
        max(int((outline.first_column - 0.5) * stride), 0),
        max(int((outline.first_row - 0.5) * stride), 0),
        min(int((outline.last_column + 1.5) * stride), camera.width),
        min(int((outline.last_row + 1.5) * stride), camera.height),
    )


@kernel
def _nearest_own_pixel(
    labels: np.ndarray,
    region: int,
    depth_mm: np.ndarray,
    stride: int,
    u: float,
    v: float,
    z: float,
    box: tuple[int, int, int, int],
) -> tuple[int, int]:
    """The pixel (u, v) if it shows the head whose centre is at depth z; else the person's nearest with a reading."""
    height, width = depth_mm.shape
    best_u, best_v = int(min(max(u + 0.5, 0.0), width - 1.0)), int(min(max(v + 0.5, 0.0), height - 1.0))
    rows, columns = labels.shape
    is_own = is_of_region(labels[min(best_v // stride, rows - 1), min(best_u // stride, columns - 1)], region)
    if is_own and -0.24 < depth_mm[best_v, best_u] / 1000 - z < 0.1:
        return best_u, best_v
    left, top, right, bottom = box
    least = np.inf
    for row in range(top // stride, bottom // stride):
        for column in range(left // stride, right // stride):
            x, y = column * stride + stride // 2, row * stride + stride // 2
            squared = (x - u) ** 2.0 + (y - v) ** 2.0
            if is_of_region(labels[row, column], region) and squared < least and depth_mm[y, x]:
                least, best_u, best_v = squared, x, y
    return best_u, best_v
