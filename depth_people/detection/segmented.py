"""A frame after the mask model, which is the half of the work that needs no memory of earlier frames."""

from typing import NamedTuple

import numpy as np

from depth_people.errors import InputError, method_refusals
from depth_people.geometry.camera import Camera
from rc_detector import Grid, Segmenter, checked_depth


class Segmented(NamedTuple):
    depth_mm: np.ndarray
    camera: Camera
    grid: Grid
    maps: np.ndarray  # int16 (2, rows, columns): thousandths of person, and of head


@method_refusals()
def segment(depth_mm: np.ndarray, camera: Camera, segmenter: Segmenter) -> Segmented:
    depth_mm = checked_depth(depth_mm)
    height, width = depth_mm.shape
    if (width, height) != (camera.width, camera.height):
        raise InputError(f"the image is {width}x{height}, but the camera is {camera.width}x{camera.height}")
    grid = Grid.of(depth_mm, camera.fx)
    return Segmented(depth_mm, camera, grid, segmenter.probabilities(depth_mm, grid))
