"""What each person stands on: the lowest thing that the depth shows close round them.

That is the floor where it returns depth, and else their soles. No mask is used, since masks lose the feet first.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy import uint64

from depth_people.detection.cells import cell_intrinsics
from depth_people.geometry.camera import Camera
from depth_people.geometry.rigid import Vector
from depth_people.geometry.vectors import Rigid, dot, shifted
from rc_detector import Grid, inlined, kernel

HIDDEN, SOLES, FLOOR = range(3)
_RADIUS_M = 0.45  # round the body's axis: a long stride
_DEEPEST_M = 1.4  # under the body's centre
_BIN_M = 0.01
_SPACING_M = 0.015  # of the cells that are looked at, at least
_FEWEST_CELLS = 3
_BAND_M = 0.06  # the lowest thing is what lies within this of its bottom
_TILES = 8  # the circle's square is cut into this many tiles each way,
_FLOOR_TILES = 16  # of which two feet never cover as many as this
_OPEN_CELLS = 3  # under a sole, this many cells are in the image and show nothing nearer
_BORDER_SHARE = 0.12  # of the rows: a registered image may end in a blank border this wide,
_FILLED_SHARE = 0.3  # above which a row has readings in at least this share of its cells
_NEARER_MM = 200
# A cell's place in the grid, and its offset from the body's centre.
_CELL_UNDER = np.dtype(
    [("row", np.int32), ("column", np.int32), ("forward", np.float32), ("left", np.float32), ("height", np.float32)]
)
_dot = inlined(dot)
_shifted = inlined(shifted)


class Footing(NamedTuple):
    kind: int  # HIDDEN if the legs end at the image's edge or behind something
    point: Vector  # in the optical frame


def find_footings(
    grid: Grid, camera: Camera, centres: Sequence[Vector], level_from_optical: np.ndarray
) -> list[Footing]:
    """The footing of the body at each centre. Of the level frame, only the directions matter."""
    intrinsics = cell_intrinsics(camera, grid)
    ahead, aside, up = map(tuple, level_from_optical[:3, :3].tolist())
    level = Rigid(level_from_optical)
    cells = np.empty(grid.depth.size, _CELL_UNDER)
    footings = []
    for centre in centres:
        count, bottom = _list_low_cells(grid.depth, intrinsics, (ahead, aside, up), centre, cells)
        kind, offset = _lowest_thing(grid.depth, cells[:count], bottom, np.zeros((_TILES, _TILES), bool))
        footings.append(Footing(kind, shifted(centre, level.turn_back(offset), 1.0)))
    return footings


@kernel
def _list_low_cells(
    depth: np.ndarray,
    intrinsics: tuple[float, float, float, float],
    axes: tuple[Vector, Vector, Vector],
    centre: Vector,
    cells: np.ndarray,
) -> tuple[int, float]:
    """List the cells in a cylinder under the centre that may be of its lowest thing, and count them.

    Its bottom comes back too. That is the height of the third lowest cell, since two may be strays.
    """
    fx, fy, cx, cy = intrinsics
    ahead, aside, up = axes
    left, top, right, bottom = _window(depth.shape, intrinsics, axes, centre)
    step = max(int(_SPACING_M * fx / max(centre[2], 0.3) + 0.5), 1)
    rise_a_column, centres_rise = up[0] / fx, _dot(up, centre)
    lowest = second = third = highest = 0.0
    count = 0
    for v in range(bottom - 1 - (bottom - 1 - top) % step, top - 1, -step):  # upwards, to meet the lowest early
        down = (v - cy) / fy
        first_rise = _dot(up, (-cx / fx, down, 1.0))
        for u in range(left, right, step):
            z = depth[uint64(v), uint64(u)] * 0.001
            height = z * (first_rise + u * rise_a_column) - centres_rise
            if not -_DEEPEST_M < height < highest or not z:
                continue
            offset = (u - cx) * (1 / fx) * z - centre[0], down * z - centre[1], z - centre[2]
            forward, sideways = _dot(ahead, offset), _dot(aside, offset)
            if forward * forward + sideways * sideways < _RADIUS_M**2.0:
                cell = cells[uint64(count)]
                cell["row"], cell["column"] = v, u
                cell["forward"], cell["left"], cell["height"] = forward, sideways, height
                count += 1
                third = min(third, max(second, height))
                second = min(second, max(lowest, height))
                lowest = min(lowest, height)
                highest = min(third + _BAND_M + _BIN_M, 0.0)
    return count, (int((third + _DEEPEST_M) / _BIN_M) + 0.5) * _BIN_M - _DEEPEST_M


@inlined
def _window(
    shape: tuple[int, int],
    intrinsics: tuple[float, float, float, float],
    axes: tuple[Vector, Vector, Vector],
    centre: Vector,
) -> tuple[int, int, int, int]:
    """Left, top, right and bottom of the cells that the cylinder may cover."""
    fx, fy, cx, cy = intrinsics
    ahead, aside, up = axes
    rows, columns = float(shape[0]), float(shape[1])
    left, top, right, bottom = columns, rows, 0.0, 0.0
    for corner in range(8):
        forward = _RADIUS_M if corner & 1 else -_RADIUS_M
        sideways = _RADIUS_M if corner & 2 else -_RADIUS_M
        height = -_DEEPEST_M if corner & 4 else 0.0
        x, y, z = _shifted(_shifted(_shifted(centre, ahead, forward), aside, sideways), up, height)
        u, v = x / max(z, 0.1) * fx + cx, y / max(z, 0.1) * fy + cy
        left, top, right, bottom = min(left, u), min(top, v), max(right, u + 1), max(bottom, v + 1)
    return int(max(left, 0.0)), int(max(top, 0.0)), int(min(right, columns)), int(min(bottom, rows))


@kernel
def _lowest_thing(depth: np.ndarray, cells: np.ndarray, bottom: float, tiles: np.ndarray) -> tuple[int, Vector]:
    """Its kind, and its offset from the centre along the level axes. `tiles` begin as False."""
    if len(cells) < _FEWEST_CELLS:
        return HIDDEN, (0.0, 0.0, 0.0)
    end_row = _end_row(depth)
    count = covered = 0
    openness = 0  # among the very lowest cells, those with an open view beneath less those without
    forward = left = height = 0.0
    for cell in cells:
        if abs(cell["height"] - bottom) < _BAND_M:
            tile = _tile(cell["forward"]), _tile(cell["left"])
            covered += not tiles[tile]
            tiles[tile] = True
            count += 1
            if cell["height"] < bottom + _BIN_M:
                openness += 1 if _is_open_below(depth, end_row, cell["row"], cell["column"]) else -1
            forward, left, height = forward + cell["forward"], left + cell["left"], height + cell["height"]
    if covered >= _FLOOR_TILES:
        return FLOOR, (0.0, 0.0, height / count)
    return SOLES if openness > 0 else HIDDEN, (forward / count, left / count, bottom - _BIN_M)


@inlined
def _tile(offset: float) -> int:
    return min(int((offset + _RADIUS_M) * (_TILES / (2 * _RADIUS_M))), _TILES - 1)


@inlined
def _end_row(depth: np.ndarray) -> int:
    """The row under the last that the sensor sees."""
    rows, columns = depth.shape
    for row in range(rows - 1, int(rows * (1 - _BORDER_SHARE)), -1):
        filled = 0
        for column in range(columns):
            filled += depth[row, column] > 0
        if filled > _FILLED_SHARE * columns:
            return row + 1
    return rows


@inlined
def _is_open_below(depth: np.ndarray, end_row: int, row: int, column: int) -> bool:
    if row + _OPEN_CELLS >= end_row:
        return False
    for below in range(row + 1, row + 1 + _OPEN_CELLS):
        if 0 < depth[below, column] < np.int32(depth[row, column]) - _NEARER_MM:
            return False
    return True
