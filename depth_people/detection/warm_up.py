"""A made-up frame that takes every kernel through its first call, whatever the models would make of it."""

import numpy as np

from depth_people.detection.detect import detect
from depth_people.detection.feet import find_footings
from depth_people.detection.floor_finder import FloorFinder
from depth_people.detection.person_cloud import person_cloud
from depth_people.detection.segmented import segment
from depth_people.detection.verifier import Verifier
from depth_people.geometry.camera import Camera
from depth_people.settings import Settings
from rc_detector import FINE_STEP, Network, Segmenter
from tessellation_gender import Classifier

_BOARD_MM, _BOARD_TOP_M = 3000, 1.7
_DOUBTFUL = 700  # thousandths of person at which the forest is still asked


def warm_up(network: Network, segmenter: Segmenter, classifier: Classifier | None, verifier: Verifier) -> None:
    """The frame is a board on a floor, a metre under a level camera; the board is declared to be a person."""
    camera = Camera(160, 120, 135.0, 135.0, 80.0, 60.0)
    depth_mm = np.zeros((120, 160), np.uint16)
    depth_mm[80:] = 135_000 / np.arange(20, 60)[:, None]
    depth_mm[30:105, 75:85] = _BOARD_MM
    segmented = segment(depth_mm, camera, network, segmenter)
    finder = FloorFinder()
    floor = finder.update(segmented.grid, camera, 0.0) and finder.update(segmented.grid, camera, 0.0)
    assert floor

    maps = np.zeros_like(segmented.maps)
    maps[0] = _DOUBTFUL * (depth_mm == _BOARD_MM)
    rows, columns = np.indices(depth_mm.shape, np.int32) // FINE_STEP
    speakers = rows * (camera.width // FINE_STEP) + columns
    context = segmented.context._replace(maps=maps, speakers=speakers, votes=np.zeros_like(segmented.context.votes))
    segmenter.probabilities(depth_mm, segmented.grid, context)
    segmented = segmented._replace(context=context, maps=maps)
    bodies, _, instances = detect(segmented, floor, verifier, Settings(min_score=0))
    find_footings(segmented, bodies, floor.level_from_optical)
    if classifier:
        body = bodies[0]
        cloud = person_cloud(depth_mm, instances, 1, body.box_px, body.head, camera, floor, classifier.spacing_m)
        classifier.evidence(cloud, _BOARD_TOP_M)
