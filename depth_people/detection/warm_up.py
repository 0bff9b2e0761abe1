"""A made-up frame that takes every kernel through its first call, whatever the models would make of it."""

import numpy as np

from depth_people.detection.bodies import describe
from depth_people.detection.detector import Heads, find_heads, lift
from depth_people.detection.feet import find_footings
from depth_people.detection.floor_finder import FloorFinder
from depth_people.detection.person_cloud import person_cloud
from depth_people.detection.regions import cut_regions, paint
from depth_people.detection.segmented import Segmented
from depth_people.detection.verifier import Verifier
from depth_people.geometry.camera import Camera
from rc_detector import Grid, Segmenter
from tessellation_gender import Classifier


def warm_up(segmenter: Segmenter, classifier: Classifier | None, verifier: Verifier) -> None:
    """The frame is a board on a floor, a metre under a level camera; the board is declared to be a person."""
    camera = Camera(160, 120, 135.0, 135.0, 80.0, 60.0)
    depth_mm = np.zeros((120, 160), np.uint16)
    depth_mm[80:] = 135_000 / np.arange(20, 60)[:, None]
    depth_mm[30:105, 70:90] = 3000
    grid, finder = Grid.of(depth_mm, camera.fx), FloorFinder()
    floor = finder.update(grid, camera, 0.0) and finder.update(grid, camera, 0.0)
    assert floor
    maps = segmenter.probabilities(depth_mm, grid)
    maps[0] = 1000 * (depth_mm == 3000)
    cells = lift(grid, camera, maps, floor)
    find_heads(depth_mm, camera, cells, floor, verifier, 0.0)
    heads = Heads(np.array([[0.0, -0.55, 3.0]]), np.array([[3.0, 0.0, 1.55]]), np.ones(1))
    regions = cut_regions(cells, heads.level)
    (body,) = describe(heads, regions, depth_mm, camera, grid.stride, floor)
    find_footings(Segmented(depth_mm, camera, grid, maps), [body], floor.level_from_optical)
    instances = paint(regions, [1], grid, depth_mm)[1]
    if classifier:
        cloud = person_cloud(depth_mm, instances, 1, body.box_px, body.head, camera, floor, classifier.spacing_m)
        classifier.evidence(cloud, body.height_m)
