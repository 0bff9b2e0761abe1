"""The likely person cells as points in space. Only every second cell is taken: those that the network answers for."""

import numpy as np
from numpy import uint64

from depth_people.geometry.camera import Camera
from depth_people.geometry.rigid import Vector
from rc_detector import FINE_STEP, ONE, VOTE_UNIT_M, Context, Grid, inlined, kernel

NOBODY = -1  # the owner of a cell that is no candidate's
LIKELY = 200  # thousandths of person from which a cell counts
_SOLE_M, _UNDER_FLOOR_M = 0.03, -0.15  # what lies between is floor; what is lower still shows that the floor is wrong

# Places are in the level frame, in metres.
CELL = np.dtype(
    [
        ("speaker", np.int32),  # its index among the network's answers
        ("row", np.int32),  # in the grid
        ("column", np.int32),
        ("x", np.float32),
        ("y", np.float32),
        ("z", np.float32),
        ("vote_x", np.float32),  # where the network puts the centre of the cell's body
        ("vote_y", np.float32),
        ("area", np.float32),  # square metres across the line of sight, with the cells that it speaks for
        ("person", np.float32),  # the network's probability
        ("head", np.float32),
    ]
)


def cell_intrinsics(camera: Camera, grid: Grid) -> tuple[float, float, float, float]:
    """The grid's own fx, fy, cx, cy."""
    stride, start = grid.stride, grid.stride // 2
    return camera.fx / stride, camera.fy / stride, (camera.cx - start) / stride, (camera.cy - start) / stride


def likely_cells(
    grid: Grid, camera: Camera, context: Context, maps: np.ndarray, level: np.ndarray, has_floor: bool
) -> np.ndarray:
    """CELL (n,), row by row: those that the network or the forests' `maps` may take for a person, less the floor."""
    cells = np.empty(len(context.votes), CELL)
    intrinsics = cell_intrinsics(camera, grid)
    count = _lift(grid.depth, intrinsics, level, has_floor, context.maps, maps, context.votes, cells)
    return cells[:count]


@kernel
def _lift(
    depth: np.ndarray,
    intrinsics: tuple[float, float, float, float],
    level: np.ndarray,
    has_floor: bool,
    network_maps: np.ndarray,
    forest_maps: np.ndarray,
    votes: np.ndarray,
    cells: np.ndarray,
) -> int:
    fx, fy, cx, cy = intrinsics
    per_column, per_row, vote_m = 1 / fx, 1 / fy, VOTE_UNIT_M / ONE
    person, head, forests_person = network_maps[0], network_maps[1], forest_maps[0]
    count, speaker = 0, -1
    for v in range(0, depth.shape[0], FINE_STEP):
        down = (v - cy) * per_row
        for u in range(0, depth.shape[1], FINE_STEP):
            speaker += 1
            at = uint64(v), uint64(u)
            z = depth[at] * 0.001
            if (person[at] <= LIKELY and forests_person[at] <= LIKELY) or not z:
                continue
            across = (u - cx) * per_column
            forward, left, height = in_level_frame(level, across * z, down * z, z)
            if has_floor and is_floor(height):
                continue
            vote_z = z + votes[speaker, 2] * vote_m
            vote_x = across * vote_z + votes[speaker, 0] * vote_m
            vote_y = down * vote_z + votes[speaker, 1] * vote_m
            cell = cells[count]
            cell["speaker"], cell["row"], cell["column"] = speaker, v, u
            cell["x"], cell["y"], cell["z"] = forward, left, height
            cell["vote_x"], cell["vote_y"], _ = in_level_frame(level, vote_x, vote_y, vote_z)
            cell["area"] = (FINE_STEP * z) ** 2.0 * per_column * per_row
            cell["person"] = person[at] * 0.001
            cell["head"] = head[at] * 0.001
            count += 1
    return count


@inlined
def in_level_frame(level: np.ndarray, x: float, y: float, z: float) -> Vector:
    """A point of the optical frame. The level frame's origin is straight under the camera."""
    return (
        level[0, 0] * x + level[0, 1] * y + level[0, 2] * z,
        level[1, 0] * x + level[1, 1] * y + level[1, 2] * z,
        level[2, 0] * x + level[2, 1] * y + level[2, 2] * z + level[2, 3],
    )


@inlined
def is_floor(height_m: float) -> bool:
    return _UNDER_FLOOR_M < height_m < _SOLE_M


def speakers_owners(cells: np.ndarray, owners: np.ndarray, context: Context) -> np.ndarray:
    """int8 by speaker: the owner of its cell, or NOBODY. One more entry at the end is that of NO_SPEAKER."""
    by_speaker = np.empty(len(context.votes) + 1, np.int8)
    _scatter(cells, owners, by_speaker)
    return by_speaker


@kernel
def _scatter(cells: np.ndarray, owners: np.ndarray, by_speaker: np.ndarray) -> None:
    for speaker in range(len(by_speaker)):
        by_speaker[speaker] = NOBODY
    for k in range(len(cells)):
        by_speaker[cells[k]["speaker"]] = owners[k]
