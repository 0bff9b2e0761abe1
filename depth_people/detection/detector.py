"""From a depth image and its segmentation to the heads that are really there."""

from typing import NamedTuple

import numpy as np

from depth_people.detection.cells import Cells
from depth_people.detection.height_map import find_candidates
from depth_people.detection.patches import cut_patches
from depth_people.detection.verifier import Verifier, facts
from depth_people.geometry.camera import Camera
from depth_people.geometry.floor import Floor
from depth_people.geometry.rigid import invert, transform_points
from rc_detector import Grid

SOLE_M = 0.03  # what is lower than this is floor
APART_M = 0.27  # two heads nearer to each other than this, seen from above, are one


class Heads(NamedTuple):
    optical: np.ndarray  # (n, 3): the centres
    level: np.ndarray  # (n, 3): the same in the level frame
    scores: np.ndarray  # (n,), falling


def level_frame(floor: Floor | None) -> np.ndarray:
    """The level frame's transform (4, 4). Without a floor the camera is taken to be level, and heights are relative."""
    return (floor or _LEVEL_CAMERA).level_from_optical


def lift(grid: Grid, camera: Camera, maps: np.ndarray, floor: Floor | None) -> Cells:
    return Cells.of(grid, camera, maps, level_frame(floor), SOLE_M if floor else -np.inf)


def propose(cells: Cells, floor: Floor | None) -> tuple[np.ndarray, np.ndarray]:
    """The height map's candidates (n, 3) in the optical frame, and their heights in the level frame."""
    level, found = level_frame(floor), find_candidates(cells)
    return transform_points(invert(level), found), found[:, 2]


def find_heads(
    depth_mm: np.ndarray, camera: Camera, cells: Cells, floor: Floor | None, verifier: Verifier, min_score: float
) -> Heads:
    """Verify the candidates, move each to its head's centre, and keep the best of those that coincide."""
    centres, heights = propose(cells, floor)
    patches = cut_patches(depth_mm, camera.intrinsics, centres)
    scores, offsets = verifier.judge(patches, facts(centres, heights if floor else None))
    level, centres = level_frame(floor), centres + offsets
    placed = transform_points(level, centres)
    kept: list[int] = []
    spots = placed.tolist()
    for index in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores >= min_score)].tolist():
        x, y, _ = spots[index]
        if all((x - spots[other][0]) ** 2 + (y - spots[other][1]) ** 2 > APART_M**2 for other in kept):
            kept.append(index)
    return Heads(centres[kept], placed[kept], scores[kept])


_LEVEL_CAMERA = Floor.below(0.0)
