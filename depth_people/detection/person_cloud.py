"""A person's pixels as points in the person frame, which is what the gender classifier takes."""

import numpy as np
from numba import njit

from depth_people.geometry.camera import Camera
from depth_people.geometry.floor import Floor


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
    forward = level[0, 0] * centre[0] + level[0, 1] * centre[1] + level[0, 2] * centre[2]
    bearing = np.arctan2(level[1, 0] * centre[0] + level[1, 1] * centre[1] + level[1, 2] * centre[2], forward)
    cos, sin = np.cos(bearing), np.sin(bearing)
    rows, columns = int((bottom - top - 1) / step) + 1, int((right - left - 1) / step) + 1
    points, count = np.empty((rows * columns, 3), np.float32), 0
    per_column = 1 / fx
    for row in range(rows):
        v = top + int(row * step)
        down, readings, owners = (v - cy) / fy, depth_mm[v], instances[v]
        for column in range(columns):
            u = np.uint64(left + int(column * step))
            if owners[u] == label and readings[u]:
                z, across = readings[u] * 0.001, (u - cx) * per_column
                x = (level[0, 0] * across + level[0, 1] * down + level[0, 2]) * z
                y = (level[1, 0] * across + level[1, 1] * down + level[1, 2]) * z
                points[count, 0], points[count, 1] = cos * x + sin * y, cos * y - sin * x
                points[count, 2] = (level[2, 0] * across + level[2, 1] * down + level[2, 2]) * z + level[2, 3]
                count += 1
    for axis in range(2 if count else 0):
        _centre(points[:count, axis])
    return points[:count]


@njit(inline="always")
def _centre(values: np.ndarray) -> None:
    """Subtract the median, found to the millimetre by counting; what is over 2 m from the mean counts as 2 m."""
    mean, counts = 0.0, np.zeros(4001, np.int32)
    for value in values:
        mean += value
    mean /= len(values)
    for value in values:
        counts[np.uint64(min(max((value - mean) * 1000 + 2000.5, 0.0), 4000.0))] += 1
    passed = median = 0
    while passed + counts[median] <= len(values) // 2:
        passed, median = passed + counts[median], median + 1
    for i in range(len(values)):
        values[i] -= mean + (median - 2000) / 1000
