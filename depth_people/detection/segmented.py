"""A frame after the mask model, which is the half of the work that needs no memory of earlier frames."""

from typing import NamedTuple

import numpy as np

from depth_people.detection.cells import cell_intrinsics
from depth_people.errors import InputError, method_refusals
from depth_people.geometry.camera import Camera
from depth_people.geometry.rigid import Vector
from depth_people.geometry.vectors import unit
from rc_detector import COARSE_STEP, Context, Grid, Network, Segmenter, checked_depth, kernel

_LEVEL_UP = 0.0, -1.0, 0.0


class Segmented(NamedTuple):
    depth_mm: np.ndarray
    camera: Camera
    grid: Grid
    context: Context  # the network's answers, from which people are found
    maps: np.ndarray  # int16 (2, rows, columns): thousandths of person and of head: the network's, or a cascade's
    segmenter: Segmenter
    up: Vector  # the network's rough idea of the unit up vector, in the optical frame

    def mask_maps(self, wanted: np.ndarray) -> np.ndarray:
        """The `maps`, with any doubts of the network settled in the cells of the `wanted` speakers."""
        return self.segmenter.settled(self.grid, self.context, wanted) if self.segmenter.network else self.maps


@method_refusals()
def segment(depth_mm: np.ndarray, camera: Camera, network: Network, segmenter: Segmenter) -> Segmented:
    depth_mm = checked_depth(depth_mm)
    height, width = depth_mm.shape
    if (width, height) != (camera.width, camera.height):
        raise InputError(f"the image is {width}x{height}, but the camera is {camera.width}x{camera.height}")
    grid = Grid.of(depth_mm, camera.fx)
    context = Context.of(grid, network)
    maps = context.maps if segmenter.network else segmenter.probabilities(depth_mm, grid)
    up = unit(_optical_sum(context.ups, cell_intrinsics(camera, grid))) or _LEVEL_UP
    return Segmented(depth_mm, camera, grid, context, maps, segmenter, up)


@kernel
def _optical_sum(ups: np.ndarray, intrinsics: tuple[float, float, float, float]) -> Vector:
    """The sum of the sheared vectors (rows, columns, 3) in the optical frame."""
    fx, fy, cx, cy = intrinsics
    x = y = z = 0.0
    for row in range(ups.shape[0]):
        for column in range(ups.shape[1]):
            along = ups[row, column, 2]
            x += ups[row, column, 0] + along * (COARSE_STEP * column - cx) / fx
            y += ups[row, column, 1] + along * (COARSE_STEP * row - cy) / fy
            z += along
    return x, y, z
