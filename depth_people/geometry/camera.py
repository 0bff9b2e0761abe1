"""The pinhole camera that every input is brought to."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from depth_people.errors import InputError

MAX_SIDE = 4096


@dataclass(frozen=True)
class Camera:
    """An upright, undistorted pinhole camera, in pixels. Its optical frame has x right, y down and z forward."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float

    def __post_init__(self) -> None:
        if not (0 < self.width <= MAX_SIDE and 0 < self.height <= MAX_SIDE):
            raise InputError(f"an image of {self.width}x{self.height} is outside the limit of 1 to {MAX_SIDE} a side")
        if not (self.fx > 0 and self.fy > 0 and all(map(math.isfinite, self.intrinsics))):
            raise InputError(f"the camera is not calibrated: fx, fy, cx, cy are {self.intrinsics}")

    @property
    def intrinsics(self) -> tuple[float, float, float, float]:
        """(fx, fy, cx, cy) as floats, the form that kernels take."""
        return float(self.fx), float(self.fy), float(self.cx), float(self.cy)

    def unproject(self, u: ArrayLike, v: ArrayLike, z: ArrayLike) -> np.ndarray:
        """Points (..., 3) at columns `u`, rows `v` and depths `z` in metres."""
        z = np.asarray(z)
        return np.stack([(np.asarray(u) - self.cx) * z / self.fx, (np.asarray(v) - self.cy) * z / self.fy, z], axis=-1)

    def project(self, points: ArrayLike) -> np.ndarray:
        """Columns and rows (..., 2) of points (..., 3) in front of the camera."""
        points = np.asarray(points)
        return points[..., :2] / points[..., 2:] * (self.fx, self.fy) + (self.cx, self.cy)
