"""The regions that the height map cuts, measured for the verifier."""

import math
from typing import NamedTuple

import numpy as np

from depth_people.detection.cells import NOBODY, cell_intrinsics, likely_cells
from depth_people.detection.height_map import cut_cylinders
from depth_people.detection.segmented import Segmented
from depth_people.geometry.floor import Floor
from depth_people.geometry.rigid import Vector
from rc_detector import kernel

# What is smaller or fainter than this is next to never accepted, and is not worth the verifier's time.
_FEWEST_CELLS, _LEAST_AREA_M2, _LEAST_PERSON = 2, 0.015, 0.33
_FAINT, _LEAST_MASS_M2 = 0.3, 0.0045  # mass is area times the mean probability above _FAINT
_MARGIN_M = 0.2  # of surroundings in a candidate's window
_LIMB_M = 0.5  # what shows of somebody may be this much further away than their centre

CANDIDATE = np.dtype(
    [
        ("number", np.int64),  # among the owners of the cells
        ("cells", np.int64),
        ("area", np.float64),  # square metres
        ("head_area", np.float64),
        ("person", np.float64),  # the mean of the network's probabilities
        ("ray_x", np.float64),  # the mean ray and depth of its cells
        ("ray_y", np.float64),
        ("depth_m", np.float64),
        ("left", np.float64),  # its window, in cells
        ("top", np.float64),
        ("right", np.float64),
        ("bottom", np.float64),
    ]
)


class Candidates(NamedTuple):
    level: np.ndarray  # level_from_optical (4, 4). Without a floor, heights are from the camera's
    has_floor: bool
    cells: np.ndarray  # CELL (cells,)
    owners: np.ndarray  # int32 (cells,): a candidate's `number`, or NOBODY
    found: np.ndarray  # CANDIDATE (n,), largest first


def find_candidates(segmented: Segmented, floor: Floor | None, max_range_m: float = math.inf) -> Candidates:
    grid, camera = segmented.grid, segmented.camera
    level = floor.level_from_optical if floor else _level_of(segmented.up)
    cells = likely_cells(grid, camera, segmented.context, segmented.maps, level, floor is not None)
    owners, count = cut_cylinders(cells)
    found = np.zeros(count, CANDIDATE)
    kept = _measure(cells, owners, grid.depth, cell_intrinsics(camera, grid), max_range_m + _LIMB_M, found)
    return Candidates(level, floor is not None, cells, owners, found[:kept])


def _level_of(up: Vector) -> np.ndarray:
    level = Floor((*up, 1.0)).level_from_optical.copy()
    level[2, 3] = 0
    return level


@kernel
def _measure(
    cells: np.ndarray,
    owners: np.ndarray,
    depth: np.ndarray,
    intrinsics: tuple[float, float, float, float],
    furthest_m: float,
    found: np.ndarray,
) -> int:
    """Fill `found`, which is zeroed. Those worth verifying are moved to the front; returns how many they are."""
    fx, fy, cx, cy = intrinsics
    for candidate in found:
        candidate["left"] = candidate["top"] = np.inf
    for k, cell in enumerate(cells):
        if owners[k] != NOBODY and cell["person"] > 0:
            candidate, row, column = found[owners[k]], float(cell["row"]), float(cell["column"])
            candidate["cells"] += 1
            candidate["area"] += cell["area"]
            candidate["head_area"] += cell["area"] * cell["head"]
            candidate["person"] += cell["person"]
            candidate["ray_x"] += cell["person"] * column
            candidate["ray_y"] += cell["person"] * row
            candidate["depth_m"] += cell["person"] * depth[cell["row"], cell["column"]]
            candidate["left"], candidate["right"] = min(candidate["left"], column), max(candidate["right"], column)
            candidate["top"], candidate["bottom"] = min(candidate["top"], row), max(candidate["bottom"], row)
    kept = 0
    for number, candidate in enumerate(found):
        total = candidate["person"]
        is_large = candidate["cells"] >= _FEWEST_CELLS and candidate["area"] >= _LEAST_AREA_M2
        is_in_range = candidate["depth_m"] < 1000 * furthest_m * total
        person = total / candidate["cells"]
        is_likely = person >= _LEAST_PERSON and candidate["area"] * (person - _FAINT) >= _LEAST_MASS_M2
        if is_large and is_in_range and is_likely:
            candidate["number"] = number
            candidate["person"] = person
            candidate["ray_x"] = (candidate["ray_x"] / total - cx) / fx
            candidate["ray_y"] = (candidate["ray_y"] / total - cy) / fy
            candidate["depth_m"] *= 0.001 / total
            margin = _MARGIN_M / candidate["depth_m"]
            candidate["left"] -= margin * fx
            candidate["right"] += margin * fx
            candidate["top"] -= margin * fy
            candidate["bottom"] += margin * fy
            found[kept] = candidate
            kept += 1
    return kept
