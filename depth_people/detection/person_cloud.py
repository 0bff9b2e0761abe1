"""A person's pixels as points in the person frame, which is what the gender classifier takes."""

import numpy as np
from numpy import uint64

from depth_people.geometry.camera import Camera
from depth_people.geometry.floor import Floor
from depth_people.geometry.rigid import Vector
from depth_people.geometry.vectors import cross, unit
from rc_detector import inlined, kernel

_FEW = 32
_REACH_MM = 1000  # in finding a median, what is further than this from the mean counts as this far
# A column of pixels, and its share of a point's coordinates for each metre of depth.
_COLUMN = np.dtype([("u", np.uint32), ("x", np.float32), ("y", np.float32), ("z", np.float32)])


def person_cloud(
    depth_mm: np.ndarray,
    instances: np.ndarray,
    label: int,
    box: tuple[int, int, int, int],
    centre: tuple[float, float, float],
    camera: Camera,
    floor: Floor,
    spacing_m: float,
    raised_m: float = 0.0,
) -> np.ndarray:
    """Points (n, 3), float32 metres: x along the line of sight, y left, z above the floor, median x and y at 0.

    The person is where `instances` (uint8) equals `label`, inside `box` (left, top, right, bottom; ends exclusive)
    and near `centre` (optical frame). Pixels are taken about `spacing_m` apart, or all where they are sparser.
    `raised_m` is added to every height.
    """
    step = max(1.0, spacing_m * camera.fx / max(centre[2], 0.1))
    left, top, right, bottom = box
    rows = int((bottom - top - 1) / step) + 1
    columns = int((right - left - 1) / step) + 1
    lattice = left, top, rows, step
    points = np.empty((rows * columns, 3), np.float32)
    room = np.empty(columns, _COLUMN)
    axes = _person_axes(floor.up, centre)
    height_m = np.float32(floor.height_m + raised_m)
    count = _gather(depth_mm, instances, label, lattice, camera.intrinsics, axes, height_m, room, points)
    if count:
        _centre(points[:count], np.zeros((2, 2 * _REACH_MM + 1), np.int32))
    return points[:count]


def _person_axes(up: Vector, centre: Vector) -> tuple[Vector, Vector, Vector]:
    """In the optical frame: level towards the centre, left, and up."""
    left = unit(cross(up, centre)) or (-1.0, 0.0, 0.0)
    return cross(left, up), left, up


@kernel
def _gather(
    depth_mm: np.ndarray,
    instances: np.ndarray,
    label: int,
    lattice: tuple[int, int, int, float],
    intrinsics: tuple[float, float, float, float],
    axes: tuple[Vector, Vector, Vector],
    camera_height_m: np.float32,
    columns: np.ndarray,
    points: np.ndarray,
) -> int:
    """Unproject the labelled pixels of a lattice with a fractional step, and count them."""
    left, top, rows, step = lattice
    fx, fy, cx, cy = intrinsics
    ahead, aside, up = axes
    for k, column in enumerate(columns):
        column["u"] = u = left + int(k * step)
        across = (u - cx) / fx
        column["x"], column["y"], column["z"] = ahead[0] * across, aside[0] * across, up[0] * across
    count = 0
    for row in range(rows):
        v = top + int(row * step)
        down = (v - cy) / fy
        rows_x = np.float32(ahead[1] * down + ahead[2])
        rows_y = np.float32(aside[1] * down + aside[2])
        rows_z = np.float32(up[1] * down + up[2])
        for column in columns:
            pixel = uint64(v), column["u"]
            if instances[pixel] == label and depth_mm[pixel]:
                depth = np.float32(depth_mm[pixel]) * np.float32(0.001)
                points[uint64(count), 0] = (column["x"] + rows_x) * depth
                points[uint64(count), 1] = (column["y"] + rows_y) * depth
                points[uint64(count), 2] = (column["z"] + rows_z) * depth + camera_height_m
                count += 1
    return count


@kernel
def _centre(points: np.ndarray, counts: np.ndarray) -> None:
    """Subtract the medians of x and y, found to the millimetre by counting round the mean of a few points."""
    few = range(0, len(points), len(points) // _FEW + 1)
    for axis in range(2):
        zero = np.float32(0)
        for i in few:
            zero += points[i, axis] / np.float32(len(few))
        for i in range(len(points)):
            counts[axis, _millimetre(points[i, axis] - zero)] += 1
        zero += _median_m(counts[axis], len(points))
        for i in range(len(points)):
            points[i, axis] -= zero


@inlined
def _millimetre(offset_m: np.float32) -> np.uint32:
    shifted = int(offset_m * np.float32(1000) + np.float32(_REACH_MM + 0.5))
    return np.uint32(min(max(shifted, 0), 2 * _REACH_MM))


@inlined
def _median_m(counts: np.ndarray, total: int) -> np.float32:
    passed = at = 0
    while passed + counts[at] <= total // 2:
        passed += counts[at]
        at += 1
    return np.float32((at - _REACH_MM) / 1000)
