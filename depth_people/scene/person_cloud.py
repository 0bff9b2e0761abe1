"""A person's pixels as points in the person frame, which is what the gender classifier takes."""

import numpy as np
from numba import njit

from depth_people.scene.camera import Camera
from depth_people.scene.floor import Floor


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
    level = floor.level_from_optical
    forward, left = level[:2, :3] @ centre
    bearing = np.arctan2(left, forward)
    cos, sin = np.cos(bearing), np.sin(bearing)
    transform = np.array([[cos, sin, 0.0], [-sin, cos, 0.0], [0.0, 0.0, 1.0]]) @ level[:3]
    step = max(1.0, spacing_m * camera.fx / centre[2])
    points = _gather(depth_mm, instances, label, box, step, camera.intrinsics, transform)
    if len(points):
        middle = len(points) // 2
        for axis in (0, 1):
            points[:, axis] -= np.partition(points[:, axis], middle)[middle]
    return points


@njit(cache=True, nogil=True)
def _gather(
    depth_mm: np.ndarray,
    instances: np.ndarray,
    label: int,
    box: tuple[int, int, int, int],
    step: float,
    intrinsics: tuple[float, float, float, float],
    transform: np.ndarray,
) -> np.ndarray:
    """Unproject and transform the labelled pixels of a lattice with a fractional step."""
    left, top, right, bottom = box
    fx, fy, cx, cy = intrinsics
    rows, columns = int((bottom - top - 1) / step) + 1, int((right - left - 1) / step) + 1
    points = np.empty((rows * columns, 3), np.float32)
    count = 0
    for row in range(rows):
        v = top + int(row * step)
        for column in range(columns):
            u = left + int(column * step)
            if instances[v, u] == label and depth_mm[v, u]:
                z = depth_mm[v, u] * 0.001
                x, y = (u - cx) * z / fx, (v - cy) * z / fy
                for axis in range(3):
                    along = transform[axis, 0] * x + transform[axis, 1] * y + transform[axis, 2] * z
                    points[count, axis] = along + transform[axis, 3]
                count += 1
    return points[:count]
