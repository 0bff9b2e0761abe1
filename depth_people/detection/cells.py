"""The segmenter's grid as points in space."""

from typing import NamedTuple

import numpy as np
from numba import njit

from depth_people.geometry.camera import Camera
from rc_detector import Grid


def cell_intrinsics(camera: Camera, grid: Grid) -> tuple[float, float, float, float]:
    """The grid's own fx, fy, cx, cy."""
    stride, start = grid.stride, grid.stride // 2
    return camera.fx / stride, camera.fy / stride, (camera.cx - start) / stride, (camera.cy - start) / stride


class Cells(NamedTuple):
    """What is known of each cell: all are (rows, columns), after any first axis."""

    points: np.ndarray  # float32 (3, ...): x forward, y left and z up in the level frame, in metres
    area: np.ndarray  # float32: square metres across the line of sight; 0 for a hole
    person: np.ndarray  # int16: thousandths; 0 on the floor
    head: np.ndarray  # int16: thousandths
    links: np.ndarray  # as in Grid

    @classmethod
    def of(cls, grid: Grid, camera: Camera, maps: np.ndarray, level: np.ndarray, lowest_m: float) -> "Cells":
        """`maps` are the segmenter's probabilities, of which a copy is cleared under the height `lowest_m`."""
        points, area = np.empty((3, *grid.depth.shape), np.float32), np.empty(grid.depth.shape, np.float32)
        person = maps[0].copy()
        _lift(grid.depth, cell_intrinsics(camera, grid), level.astype(np.float32), lowest_m, points, area, person)
        return cls(points, area, person, maps[1], grid.links)


@njit(cache=True, nogil=True)
def _lift(
    depth: np.ndarray,
    intrinsics: tuple[float, float, float, float],
    level: np.ndarray,
    lowest_m: float,
    points: np.ndarray,
    area: np.ndarray,
    person: np.ndarray,
) -> None:
    fx, fy, cx, cy = intrinsics
    rows, columns = depth.shape
    across = np.empty(columns, np.float32)
    for u in range(columns):
        across[u] = (u - cx) / fx
    per_mm, per_mm2, lowest = np.float32(1e-3), np.float32(1e-6 / (fx * fy)), np.float32(lowest_m)
    for v in range(rows):
        z, down = depth[v], np.float32((v - cy) / fy)
        for axis in range(3):
            out, slope, shift = points[axis, v], level[axis, 0], level[axis, 3]
            ahead = level[axis, 1] * down + level[axis, 2]
            for u in range(columns):
                out[u] = (slope * across[u] + ahead) * np.float32(z[u]) * per_mm + shift
        height, row_area, row_person = points[2, v], area[v], person[v]
        for u in range(columns):
            row_area[u] = np.float32(z[u]) * np.float32(z[u]) * per_mm2
            row_person[u] *= height[u] > lowest
