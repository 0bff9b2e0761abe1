"""surroundings.json: the floor, walls and furniture seen from above, for a report to draw the paths on."""

from collections import Counter
from pathlib import Path

import msgspec
import numpy as np

from depth_people.errors import naming, parsing
from depth_people.geometry.rigid import transform_points
from depth_people.reading.people_file import FLOOR_FRAME
from depth_people.sensor.observation import Observation

_CELL_M = 0.1
_EVERY = 20  # frames; a room changes slowly, and this keeps the cost for each frame small
_SAMPLES_ACROSS = 120  # about one to a cell at the furthest range
_FURTHEST_MM = 8000
_OBSTACLE_HEIGHTS_M = 0.25, 2.0  # above the floor's noise, and under the ceiling
_LEAST_SHARE = 0.5  # a cell that was blocked in fewer of its sightings held somebody who was passing

Cell = tuple[int, int]  # x and y, divided by the size of a cell and rounded down


class Surroundings(msgspec.Struct):
    """The content of the file."""

    written_by: str
    caption: str
    ground_frame: str
    cell_m: float
    floor: list[Cell]
    obstacles: list[Cell]
    camera: list[Cell]


def read_surroundings(path: Path) -> Surroundings:
    with naming(path), parsing("a file that `run` wrote"):
        return msgspec.json.decode(path.read_bytes(), type=Surroundings)


class SurroundingsMapper:
    """Maps in the fixed frame from the moment that there is one. Memory grows with the area, and not with time."""

    def __init__(self) -> None:
        self._frames_to_skip = 0
        self._ground_frame = FLOOR_FRAME
        # Cells are complex numbers here, x + iy, which NumPy sorts and Python hashes faster than pairs.
        self._seen = Counter[complex]()
        self._blocked = Counter[complex]()
        self._camera = Counter[complex]()

    def add(self, observation: Observation, ground_frame: str | None) -> None:
        if self._ground_frame == FLOOR_FRAME and ground_frame not in (None, FLOOR_FRAME):
            self._ground_frame = str(ground_frame)
            self._frames_to_skip = 0
            for cells in (self._seen, self._blocked, self._camera):
                cells.clear()
        if self._frames_to_skip:
            self._frames_to_skip -= 1
        elif ground_frame == self._ground_frame:
            self._frames_to_skip = _EVERY - 1
            self._map(observation)

    def surroundings(self, written_by: str, caption: str) -> Surroundings:
        blocked = {cell for cell, times in self._blocked.items() if times > _LEAST_SHARE * self._seen[cell]}
        floor = self._seen.keys() - blocked
        return Surroundings(
            written_by=written_by,
            caption=caption,
            ground_frame=self._ground_frame,
            cell_m=_CELL_M,
            floor=_pairs(floor),
            obstacles=_pairs(blocked),
            camera=_pairs(set(self._camera)),
        )

    def _map(self, observation: Observation) -> None:
        floor = observation.upright.floor
        if floor is None:
            return
        pose = observation.frame.pose
        ground_from_upright = floor.level_from_optical if pose is None else pose @ observation.view.optical_from_upright
        points = _points_without_people(observation, shift=self._camera.total())
        heights_m = points @ floor.plane[:3] + floor.height_m
        cells = _cells_of(transform_points(ground_from_upright, points))
        lowest_m, highest_m = _OBSTACLE_HEIGHTS_M
        self._seen.update(np.unique(cells[heights_m < highest_m]).tolist())
        self._blocked.update(np.unique(cells[(heights_m > lowest_m) & (heights_m < highest_m)]).tolist())
        self._camera.update(_cells_of(ground_from_upright[None, :3, 3]).tolist())


def _points_without_people(observation: Observation, shift: int) -> np.ndarray:
    """From a coarse grid of pixels. With another `shift` each time, the gaps between its rows get filled."""
    step = max(1, max(observation.upright_depth.shape) // _SAMPLES_ACROSS)
    first = shift % step
    grid = np.s_[first::step, first::step]
    depth_mm = observation.upright_depth[grid]
    is_scene = (depth_mm > 0) & (depth_mm < _FURTHEST_MM) & (observation.upright.mask[grid] == 0)
    rows, columns = np.nonzero(is_scene)
    return observation.view.camera.unproject(first + columns * step, first + rows * step, depth_mm[is_scene] / 1000)


def _cells_of(points: np.ndarray) -> np.ndarray:
    return np.floor(points[:, 0] / _CELL_M) + 1j * np.floor(points[:, 1] / _CELL_M)


def _pairs(cells: set[complex]) -> list[Cell]:
    return sorted((int(cell.real), int(cell.imag)) for cell in cells)
