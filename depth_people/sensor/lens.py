"""A camera as its driver describes it: perhaps distorted, binned or cropped."""

import math
from dataclasses import dataclass
from typing import Any

from depth_people.errors import InputError
from depth_people.geometry.camera import Camera
from depth_people.settings import Decoding

# librealsense writes its own name for plumb_bob.
_MODELS = {"plumb_bob": False, "rational_polynomial": False, "Brown Conrady": False, "equidistant": True}


@dataclass(frozen=True)
class Lens:
    """The pinhole of the image as it is delivered, and OpenCV's distortion coefficients if it has any."""

    camera: Camera
    distortion: tuple[float, ...] = ()
    fisheye: bool = False


def lens_from_settings(decoding: Decoding, width: int, height: int) -> Lens:
    """The lens that the user gave in place of camera_info."""
    cx, cy = decoding.cx or (width - 1) / 2, decoding.cy or (height - 1) / 2
    return Lens(Camera(width, height, decoding.fx, decoding.fy or decoding.fx, cx, cy))


def lens_from_info(info: Any, width: int, height: int, rectified: bool) -> Lens:
    """The lens of an image of this size, from a ROS 1 or ROS 2 CameraInfo."""
    k, p, d = (
        [float(value) for value in getattr(info, name if hasattr(info, name) else name.upper())] for name in "kpd"
    )
    if k[0] == 0:
        raise InputError("camera_info is uncalibrated (k[0] is 0): calibrate the camera, or set fx (--fx)")
    fx, fy, cx, cy = (p[0], p[5], p[2], p[6]) if rectified and p[0] else (k[0], k[4], k[2], k[5])
    roi, across, down = info.roi, info.binning_x or 1, info.binning_y or 1
    described = (roi.width or info.width) // across, (roi.height or info.height) // down
    if described != (width, height):
        raise InputError(f"camera_info describes {described[0]}x{described[1]}, but the image is {width}x{height}")
    camera = Camera(width, height, fx / across, fy / down, (cx - roi.x_offset) / across, (cy - roi.y_offset) / down)
    if rectified or not any(d):
        return Lens(camera)
    fisheye = _MODELS.get(info.distortion_model)
    if fisheye is None or len(d) not in ((4,) if fisheye else (4, 5, 8, 12, 14)) or not all(map(math.isfinite, d)):
        raise InputError(
            f"camera_info has an unusable distortion, {info.distortion_model!r} with {d}: "
            "set distortion (--distortion) to ignore"
        )
    return Lens(camera, tuple(d), fisheye)
