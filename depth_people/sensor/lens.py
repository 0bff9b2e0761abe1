"""A camera as its driver describes it: perhaps distorted, binned or cropped."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from depth_people.errors import InputError
from depth_people.geometry.camera import Camera
from depth_people.settings import Decoding

_FISHEYE = "equidistant"
_POLYNOMIAL_COUNTS = (4, 5, 8, 12, 14)
# How many coefficients each model may have. "Brown Conrady" is librealsense's name for plumb_bob.
_COEFFICIENT_COUNTS = {
    "plumb_bob": _POLYNOMIAL_COUNTS,
    "rational_polynomial": _POLYNOMIAL_COUNTS,
    "Brown Conrady": _POLYNOMIAL_COUNTS,
    _FISHEYE: (4,),
}
_SHORTEST_FOCAL = 0.1  # of the image's width, which is a view of 157 degrees. Less is a placeholder, such as 1
_SAME_PX = 0.5
IGNORE_DISTORTION = "calibrate the camera again, or set distortion (--distortion) to ignore"


@dataclass(frozen=True)
class Lens:
    """The pinhole of the image as it is delivered, and OpenCV's distortion coefficients if it has any."""

    camera: Camera
    distortion: tuple[float, ...] = ()
    fisheye: bool = False

    def is_nearly(self, other: "Lens") -> bool:
        """Whether the two differ only in their pinholes, and by too little to move a pixel."""
        mine, theirs = self.camera, other.camera
        if (mine.width, mine.height) != (theirs.width, theirs.height) or replace(self, camera=theirs) != other:
            return False
        across_px = abs(mine.cx - theirs.cx) + abs(mine.fx / theirs.fx - 1) * mine.width / 2
        down_px = abs(mine.cy - theirs.cy) + abs(mine.fy / theirs.fy - 1) * mine.height / 2
        return max(across_px, down_px) < _SAME_PX


@dataclass(frozen=True)
class Calibration:
    """What camera_info and calibration files say of the full image. The matrices are by rows."""

    width: int
    height: int
    k: Sequence[float]  # (3, 3), of the raw image
    p: Sequence[float] = (0.0,) * 12  # (3, 4), of the rectified image
    distortion_model: str = "plumb_bob"
    d: Sequence[float] = ()

    def lens(self, rectified: bool) -> Lens:
        """The lens of the raw or of the rectified image. Where K or P was never filled in, the other serves."""
        k = self._camera(fx=self.k[0], fy=self.k[4], cx=self.k[2], cy=self.k[5])
        p = self._camera(fx=self.p[0], fy=self.p[5], cx=self.p[2], cy=self.p[6])
        if k and not rectified:
            return self._distorted(k)
        if camera := p or k:
            return Lens(camera)
        raise InputError(
            f"the camera is not calibrated (focal length {self.k[0]:g}, centre {self.k[2]:g}, {self.k[5]:g}): "
            "calibrate it, or set fx (--fx)"
        )

    def _camera(self, fx: float, fy: float, cx: float, cy: float) -> Camera | None:
        shortest = _SHORTEST_FOCAL * self.width
        filled_in = fx > shortest and fy > shortest and (cx, cy) != (0, 0)
        return Camera(self.width, self.height, fx, fy, cx, cy) if filled_in else None

    def _distorted(self, camera: Camera) -> Lens:
        if not any(self.d):
            return Lens(camera)
        if len(self.d) not in _COEFFICIENT_COUNTS.get(self.distortion_model, ()) or not all(map(math.isfinite, self.d)):
            raise InputError(f"unusable distortion, {self.distortion_model!r} with {self.d}: {IGNORE_DISTORTION}")
        return Lens(camera, tuple(self.d), fisheye=self.distortion_model == _FISHEYE)


def lens_from_settings(decoding: Decoding, width: int, height: int) -> Lens:
    """The lens that the user gave in place of camera_info."""
    cx = decoding.cx or (width - 1) / 2
    cy = decoding.cy or (height - 1) / 2
    return Lens(Camera(width, height, decoding.fx, decoding.fy or decoding.fx, cx, cy))


def lens_from_info(info: Any, width: int, height: int, rectified: bool) -> Lens:
    """The lens of an image of this size, from a ROS 1 or ROS 2 CameraInfo."""
    calibration = Calibration(
        width=info.width,
        height=info.height,
        k=_numbers(info, "k"),
        p=_numbers(info, "p"),
        distortion_model=info.distortion_model,
        d=_numbers(info, "d"),
    )
    try:
        lens = calibration.lens(rectified)
    except InputError as error:
        raise InputError(f"camera_info: {error}") from error
    full, roi = lens.camera, info.roi
    across = info.binning_x or 1
    down = info.binning_y or 1
    described = (roi.width or full.width) // across, (roi.height or full.height) // down
    if described != (width, height):
        raise InputError(f"camera_info describes {described[0]}x{described[1]}, but the image is {width}x{height}")
    camera = Camera(
        width,
        height,
        fx=full.fx / across,
        fy=full.fy / down,
        cx=(full.cx - roi.x_offset) / across,
        cy=(full.cy - roi.y_offset) / down,
    )
    return Lens(camera, lens.distortion, lens.fisheye)


def _numbers(info: Any, name: str) -> list[float]:
    """ROS 1 names the matrices in capitals."""
    return list(map(float, getattr(info, name if hasattr(info, name) else name.upper())))
