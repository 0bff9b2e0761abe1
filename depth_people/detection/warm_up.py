"""A made-up frame that takes every kernel through its first call, whatever the models would make of it.

The frame is a board on a floor, a metre under a level camera; the board is declared to be a person.
"""

from contextlib import nullcontext

import numpy as np

from depth_people.detection.detect import detect
from depth_people.detection.feet import find_footings
from depth_people.detection.floor_finder import FloorFinder
from depth_people.detection.person_cloud import person_cloud
from depth_people.detection.segmented import segment
from depth_people.detection.verifier import Verifier
from depth_people.geometry.camera import Camera
from depth_people.geometry.floor import Floor
from depth_people.runtime.kernel_cache import KernelFiles
from depth_people.runtime.second_core import running_beside
from depth_people.settings import Settings
from rc_detector import FINE_STEP, Context, Grid, Network, Segmenter, upsample
from tessellation_gender import Classifier

_CAMERA = Camera(160, 120, 135.0, 135.0, 80.0, 60.0)
_FLOOR = Floor.below(1.0)
_BOARD_MM, _BOARD_TOP_M = 3000, 1.7
_BOARD_BOX = 75, 30, 85, 105
_BOARD_CENTRE = 0.0, 0.15, 3.0
_DOUBTFUL = 600  # thousandths of person at which the forest is still asked


def warm_up(network: Network, segmenter: Segmenter, classifier: Classifier | None, verifier: Verifier) -> None:
    """If the kernels have to be compiled, a second process takes them from the other end, into the same cache."""
    compiled_before = KernelFiles.compiled
    grid = Grid.of(_frame(), _CAMERA.fx)
    with running_beside(__name__) if KernelFiles.compiled > compiled_before else nullcontext():
        _find_the_board(network, segmenter, verifier)
        _find_its_footing(grid)
        _find_the_floor(grid)
        if classifier:
            _judge_the_board(classifier)


def _warm_up_from_the_other_end() -> None:
    """The outlines come first, since the first process needs them halfway."""
    grid = Grid.of(_frame(), _CAMERA.fx)
    Segmenter.load().settled(grid, _context_of_the_board())
    upsample(_board(), grid, _frame())
    _judge_the_board(Classifier.load())
    _find_the_floor(grid)
    _find_its_footing(grid)


def _frame() -> np.ndarray:
    depth_mm = np.zeros((_CAMERA.height, _CAMERA.width), np.uint16)
    depth_mm[80:] = 135_000 / np.arange(20, 60)[:, None]
    left, top, right, bottom = _BOARD_BOX
    depth_mm[top:bottom, left:right] = _BOARD_MM
    return depth_mm


def _board() -> np.ndarray:
    return (_frame() == _BOARD_MM).view(np.uint8)


def _context_of_the_board() -> Context:
    """In place of the network's answers."""
    maps = np.zeros((2, _CAMERA.height, _CAMERA.width), np.int16)
    maps[0] = _DOUBTFUL * (_board() > 0)
    rows, columns = np.indices(maps.shape[1:], np.int32) // FINE_STEP
    speakers = rows * (_CAMERA.width // FINE_STEP) + columns
    votes = np.zeros((speakers.max() + 1, 4), np.int16)[:, :3]  # like the network's, a part of a wider array
    return Context(maps, speakers, votes, ups=np.zeros((1, 1, 3), np.int16))


def _find_the_board(network: Network, segmenter: Segmenter, verifier: Verifier) -> None:
    segmented = segment(_frame(), _CAMERA, network, segmenter)
    context = _context_of_the_board()
    detect(segmented._replace(context=context, maps=context.maps), _FLOOR, verifier, Settings(min_score=0))


def _find_its_footing(grid: Grid) -> None:
    find_footings(grid, _CAMERA, [_BOARD_CENTRE], _FLOOR.level_from_optical)


def _find_the_floor(grid: Grid) -> None:
    finder = FloorFinder()
    for _ in ("find", "follow"):
        finder.update(grid, _CAMERA, 0.0)


def _judge_the_board(classifier: Classifier) -> None:
    cloud = person_cloud(_frame(), _board(), 1, _BOARD_BOX, _BOARD_CENTRE, _CAMERA, _FLOOR, classifier.spacing_m)
    classifier.evidence(cloud, _BOARD_TOP_M)


if __name__ == "__main__":
    _warm_up_from_the_other_end()
