"""Images to and from the pinhole camera of a distorted lens."""

from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np

from depth_people.errors import InputError
from depth_people.geometry.camera import MAX_SIDE, Camera
from depth_people.sensor.lens import IGNORE_DISTORTION, Lens

_MARGIN = 0.25  # a barrel lens sees beyond its pinhole's image, which may grow by this much a side
_OUTSIDE = -10.0
_LEAST_SIZE = 0.85  # undistorting a real pincushion lens shrinks the image by a few percent
_LEAST_SHOWN = 0.7  # of the image's width, within the margin; a fisheye of 180 degrees keeps 0.74
_INVERSE_ROUNDS = 20


class Undistortion:
    """Resamples by nearest pixel, since a mean of two depths or labels is neither."""

    def __init__(self, lens: Lens) -> None:
        self._delivered = lens.camera
        padded = _padded(lens.camera)
        source, seen = _source_pixels(lens, padded)
        columns = np.flatnonzero(seen[padded.height // 2])
        rows = np.flatnonzero(seen[:, padded.width // 2])
        _check_plausible(lens, source[padded.height // 2, columns, 0], side=lens.camera.width)
        _check_plausible(lens, source[rows, padded.width // 2, 1], side=lens.camera.height)
        left = int(columns[0])
        top = int(rows[0])
        window = np.s_[top : rows[-1] + 1, left : columns[-1] + 1]
        self._source = source[window].copy()
        self._forward = _nearest(np.where(seen[window][..., None], self._source, _OUTSIDE))
        height, width = self._source.shape[:2]
        self.camera = replace(padded, width=width, height=height, cx=padded.cx - left, cy=padded.cy - top)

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
            for _ in range(_INVERSE_ROUNDS):
                error = target - cv2.remap(self._source, guess, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
                guess += error
            return _nearest(np.where(np.abs(error).max(axis=2, keepdims=True) < 1, guess, _OUTSIDE))


def _padded(camera: Camera) -> Camera:
    pad_x, pad_y = (min(int(side * _MARGIN), (MAX_SIDE - side) // 2) for side in (camera.width, camera.height))
    return replace(
        camera,
        width=camera.width + 2 * pad_x,
        height=camera.height + 2 * pad_y,
        cx=camera.cx + pad_x,
        cy=camera.cy + pad_y,
    )


def _source_pixels(lens: Lens, pinhole: Camera) -> tuple[np.ndarray, np.ndarray]:
    """For each pixel of `pinhole`: the lens's column and row (height, width, 2), and whether it has that pixel."""
    make_maps = cv2.fisheye.initUndistortRectifyMap if lens.fisheye else cv2.initUndistortRectifyMap
    size = pinhole.width, pinhole.height
    u, v = make_maps(_matrix(lens.camera), np.array(lens.distortion), np.eye(3), _matrix(pinhole), size, cv2.CV_32FC1)
    with np.errstate(all="ignore"):
        # Far out, a polynomial turns back and would show the same pixels again.
        unfolded = (np.diff(u, axis=1, prepend=-np.inf) > 0) & (np.diff(v, axis=0, prepend=-np.inf) > 0)
    inside = (u > -0.5) & (u < lens.camera.width - 0.5) & (v > -0.5) & (v < lens.camera.height - 0.5)
    return np.dstack([u, v]), unfolded & inside


def _check_plausible(lens: Lens, shown: np.ndarray, side: int) -> None:
    """`shown` are the lens's pixels along the middle row, or column, of the undistorted image."""
    if len(shown) < _LEAST_SIZE * side or np.ptp(shown) + 1 < _LEAST_SHOWN * side:
        raise InputError(f"no real lens has the distortion {list(lens.distortion)}: {IGNORE_DISTORTION}")


def _matrix(camera: Camera) -> np.ndarray:
    return np.array([[camera.fx, 0, camera.cx], [0, camera.fy, camera.cy], [0, 0, 1]], float)


def _nearest(pixels: np.ndarray) -> np.ndarray:
    return np.rint(pixels).astype(np.int16)
