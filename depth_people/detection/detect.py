"""The people of one frame, before anything is known of who they are."""

from typing import NamedTuple

import numpy as np

from depth_people.detection.bodies import Body, describe
from depth_people.detection.detector import find_heads, lift
from depth_people.detection.regions import cut_regions, paint
from depth_people.detection.segmented import Segmented
from depth_people.detection.verifier import Verifier
from depth_people.geometry.floor import Floor
from depth_people.settings import Settings


class Detections(NamedTuple):
    bodies: list[Body]  # surest first
    mask: np.ndarray  # uint8 (height, width): 0 background, 1 body, 2 head
    instances: np.ndarray  # uint8 (height, width): i + 1 on bodies[i]


def detect(segmented: Segmented, floor: Floor | None, verifier: Verifier, settings: Settings) -> Detections:
    depth_mm, camera, grid, maps = segmented
    cells = lift(grid, camera, maps, floor)
    heads = find_heads(depth_mm, camera, cells, floor, verifier, settings.min_score)
    regions = cut_regions(cells, heads.level)
    bodies = describe(heads, regions, depth_mm, camera, grid.stride, floor)
    bodies = [body for body in bodies if body.head[2] <= settings.max_range_m]
    mask, instances = paint(regions, [body.label for body in bodies], grid, depth_mm)
    return Detections(bodies, mask, instances)
