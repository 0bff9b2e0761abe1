"""A person's pixels as points in the person frame, which is what the gender classifier takes."""

import numpy as np
from numba import njit

from depth_people.geometry.camera import Camera
from depth_people.geometry.floor import Floor

_FEW = 32
_REACH_MM = 1000  # in finding a median, what is further than this from the mean counts as this far


def person_cloud(
    depth_mm: np.ndarray,
    instances: np.ndarray,
    label: int,
    box: tuple[int, int, int, int],
    centre: tuple[float, float, float],
    camera: Camera,
    floor: Floor,
    spacing_m: float,
) -> np.ndarray:
    """Points (n, 3), float32 metres: x along the line of sight, y left, z above the floor, median x and y at 0.

    The person is where `instances` (uint8) equals `label`, inside `box` (left, top, right, bottom; ends exclusive)
    and near `centre` (optical frame). Pixels are taken about `spacing_m` apart, or all where they are sparser.
    """
    step = max(1.0, spacing_m * camera.fx / max(centre[2], 0.1))
    return _gather(depth_mm, instances, label, box, step, camera.intrinsics, floor.level_from_optical, centre)


@njit(cache=True, nogil=True)
def _gather(
    depth_mm: np.ndarray,
    instances: np.ndarray,
    label: int,
    box: tuple[int, int, int, int],
    step: float,
    intrinsics: tuple[float, float, float, float],
    level: np.ndarray,
    centre: tuple[float, float, float],
) -> np.ndarray:
    """Unproject the labelled pixels of a lattice with a fractional step, and turn them to face the line of sight."""
    left, top, right, bottom = box
    fx, fy, cx, cy = intrinsics
    turn = _person_from_optical(level, centre)
    rows = int((bottom - top - 1) / step) + 1
    columns = int((right - left - 1) / step) + 1
    pixel_columns = np.empty(columns, np.uint32)
    acrosses = np.empty(columns, np.float32)
    for column in range(columns):
        pixel_columns[column] = left + int(column * step)
        acrosses[column] = (pixel_columns[column] - cx) / fx

    points = np.empty((rows * columns, 3), np.float32)
    count = np.uint64(0)
    x_slope, y_slope, z_slope = turn[0, 0], turn[1, 0], turn[2, 0]
    camera_height = np.float32(level[2, 3])
    for row in range(rows):
        v = top + int(row * step)
        down = np.float32((v - cy) / fy)
        x_ahead = turn[0, 1] * down + turn[0, 2]
        y_ahead = turn[1, 1] * down + turn[1, 2]
        z_ahead = turn[2, 1] * down + turn[2, 2]
        for column in range(columns):
            u = pixel_columns[column]
            if instances[v, u] == label and depth_mm[v, u]:
                depth = np.float32(depth_mm[v, u]) * np.float32(0.001)
                points[count, 0] = (x_slope * acrosses[column] + x_ahead) * depth
                points[count, 1] = (y_slope * acrosses[column] + y_ahead) * depth
                points[count, 2] = (z_slope * acrosses[column] + z_ahead) * depth + camera_height
                count += np.uint64(1)
    cloud = points[: np.int64(count)]
    if count:
        _centre(cloud)
    return cloud


@njit(inline="always")
def _person_from_optical(level: np.ndarray, centre: tuple[float, float, float]) -> np.ndarray:
    """The rotation (3, 3): the level frame's, turned about the vertical until x points at the centre."""
    forward = level[0, 0] * centre[0] + level[0, 1] * centre[1] + level[0, 2] * centre[2]
    left = level[1, 0] * centre[0] + level[1, 1] * centre[1] + level[1, 2] * centre[2]
    bearing = np.arctan2(left, forward)
    cos, sin = np.cos(bearing), np.sin(bearing)
    turn = np.empty((3, 3), np.float32)
    for axis in range(3):
        turn[0, axis] = cos * level[0, axis] + sin * level[1, axis]
        turn[1, axis] = cos * level[1, axis] - sin * level[0, axis]
        turn[2, axis] = level[2, axis]
    return turn


@njit(inline="always")
def _centre(points: np.ndarray) -> None:
    """Subtract the medians of x and y, found to the millimetre by counting round the mean of a few points."""
    few = points[:: len(points) // _FEW + 1]
    x_zero = np.float32(0)
    y_zero = np.float32(0)
    for i in range(len(few)):
        x_zero += few[i, 0] / np.float32(len(few))
        y_zero += few[i, 1] / np.float32(len(few))
    counts = np.zeros((2, 2 * _REACH_MM + 1), np.int32)
    for i in range(len(points)):
        counts[0, _millimetre(points[i, 0] - x_zero)] += 1
        counts[1, _millimetre(points[i, 1] - y_zero)] += 1
    x_zero += _median_m(counts[0], len(points))
    y_zero += _median_m(counts[1], len(points))
    for i in range(len(points)):
        points[i, 0] -= x_zero
        points[i, 1] -= y_zero


@njit(inline="always")
def _millimetre(offset_m: np.float32) -> np.uint32:
    shifted = int(offset_m * np.float32(1000) + np.float32(_REACH_MM + 0.5))
    return np.uint32(min(max(shifted, 0), 2 * _REACH_MM))


@njit(inline="always")
def _median_m(counts: np.ndarray, total: int) -> np.float32:
    passed = at = 0
    while passed + counts[at] <= total // 2:
        passed += counts[at]
        at += 1
    return np.float32((at - _REACH_MM) / 1000)
