"""The floor plane, and the level frame that stands on it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from depth_people.errors import InputError


@dataclass(frozen=True)
class Floor:
    """A plane (a, b, c, d) in the optical frame: a·x + b·y + c·z + d is the height above the floor in metres."""

    plane: tuple[float, float, float, float]
    source: str = "given"  # or "estimated", or "tf"

    @classmethod
    def from_plane(cls, plane: Iterable[float], source: str = "given") -> "Floor":
        """The floor with these four coefficients, at any scale and of either sign: the camera is above it."""
        values = [float(value) for value in plane]
        if len(values) != 4 or not all(map(math.isfinite, values)) or not any(values[:3]):
            raise InputError(f"a floor plane is four finite numbers with a normal that is not zero, not {values}")
        a, b, c, d = values
        scale = math.copysign(math.hypot(a, b, c), d or -b)
        return cls((a / scale, b / scale, c / scale, d / scale), source)

    @classmethod
    def below(cls, height_m: float, pitch_down_deg: float = 0.0, roll_deg: float = 0.0) -> "Floor":
        """The floor under a camera that is mounted at this height and these angles."""
        pitch, roll = math.radians(pitch_down_deg), math.radians(roll_deg)
        level = math.cos(pitch)
        return cls.from_plane((level * math.sin(roll), -level * math.cos(roll), -math.sin(pitch), height_m))

    @property
    def height_m(self) -> float:
        """The camera's height."""
        return self.plane[3]

    @property
    def pitch_down_deg(self) -> float:
        """The angle of the optical axis under the horizon."""
        return math.degrees(math.asin(-self.plane[2]))

    @cached_property
    def level_from_optical(self) -> np.ndarray:
        """Rigid transform (4, 4) to the frame on the floor under the camera: x forward, y left, z up."""
        a, b, c, d = self.plane
        norm = math.hypot(a, b)
        x, y = (a / norm, b / norm) if norm > 1e-6 else (0.0, -1.0)
        return np.array([[-c * x, -c * y, norm, 0.0], [y, -x, 0.0, 0.0], [a, b, c, d], [0.0, 0.0, 0.0, 1.0]])
