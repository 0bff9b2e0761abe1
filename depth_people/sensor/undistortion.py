"""Images to and from the pinhole camera of a distorted lens."""

from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np

from depth_people.errors import InputError
from depth_people.geometry.camera import MAX_SIDE
from depth_people.sensor.lens import Lens

_MARGIN = 0.25  # a barrel lens sees beyond its pinhole's image, which may grow by this much a side
_OUTSIDE = -10.0


class Undistortion:
    """Resamples by nearest pixel, since a mean of two depths or labels is neither."""

    def __init__(self, lens: Lens) -> None:
        self._delivered = camera = lens.camera
        pad_x, pad_y = (min(int(side * _MARGIN), (MAX_SIDE - side) // 2) for side in (camera.width, camera.height))
        matrix = np.array([[camera.fx, 0, camera.cx], [0, camera.fy, camera.cy], [0, 0, 1]])
        padded = matrix + np.array([[0, 0, pad_x], [0, 0, pad_y], [0, 0, 0]])
        size = camera.width + 2 * pad_x, camera.height + 2 * pad_y
        make_maps = cv2.fisheye.initUndistortRectifyMap if lens.fisheye else cv2.initUndistortRectifyMap
        u, v = make_maps(matrix, np.array(lens.distortion), np.eye(3), padded, size, cv2.CV_32FC1)
        with np.errstate(all="ignore"):
            # Far out, a polynomial turns back and would show the same pixels again.
            unfolded = (np.diff(u, axis=1, prepend=-np.inf) > 0) & (np.diff(v, axis=0, prepend=-np.inf) > 0)
        seen = unfolded & (u > -0.5) & (u < camera.width - 0.5) & (v > -0.5) & (v < camera.height - 0.5)
        columns, rows = np.flatnonzero(seen[size[1] // 2]), np.flatnonzero(seen[:, size[0] // 2])
        if not (len(columns) and len(rows)):
            raise InputError(f"the distortion {lens.distortion} leaves nothing of the image")
        left, top = int(columns[0]), int(rows[0])
        window = np.s_[top : rows[-1] + 1, left : columns[-1] + 1]
        self._source = np.dstack([u, v])[window].copy()
        self._forward = _nearest(np.where(seen[window][..., None], self._source, _OUTSIDE))
        height, width = self._source.shape[:2]
        self.camera = replace(
            camera, width=width, height=height, cx=camera.cx + pad_x - left, cy=camera.cy + pad_y - top
        )

    def apply(self, image: np.ndarray) -> np.ndarray:
        """The image as `camera` sees it."""
        return cv2.remap(image, self._forward, None, cv2.INTER_NEAREST)

    def restore(self, image: np.ndarray) -> np.ndarray:
        """An image of `camera` as the lens sees it."""
        return cv2.remap(image, self._backward, None, cv2.INTER_NEAREST)

    def restore_pixels(self, pixels: np.ndarray) -> np.ndarray:
        """The lens's columns and rows (n, 2) for those of `camera`."""
        found = np.nan_to_num(self._source[pixels[:, 1], pixels[:, 0]])
        return np.rint(found.clip(0, (self._delivered.width - 1, self._delivered.height - 1))).astype(int)

    @cached_property
    def _backward(self) -> np.ndarray:
        """The inverse of the map, by fixed-point iteration, which serves every distortion model."""
        target = np.dstack(np.meshgrid(np.arange(self._delivered.width), np.arange(self._delivered.height)))
        target = target.astype(np.float32)
        guess = target + np.array([self.camera.cx - self._delivered.cx, self.camera.cy - self._delivered.cy], "f4")
        with np.errstate(all="ignore"):
            for _ in range(20):
                error = target - cv2.remap(self._source, guess, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
                guess += error
            return _nearest(np.where(np.abs(error).max(axis=2, keepdims=True) < 1, guess, _OUTSIDE))


def _nearest(pixels: np.ndarray) -> np.ndarray:
    return np.rint(pixels).astype(np.int16)
