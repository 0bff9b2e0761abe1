"""The floor plane, and the level frame that stands on it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from depth_people.errors import InputError
from depth_people.geometry.rigid import Vector
from depth_people.geometry.vectors import dot


@dataclass(frozen=True)
class Floor:
    """A plane (a, b, c, d) in the optical frame: a·x + b·y + c·z + d is the height above the floor in metres."""

    plane: tuple[float, float, float, float]
    source: str = "given"  # or "estimated", or "tf"
    doubt: str | None = field(default=None, compare=False, repr=False)  # a mistake that was mended on the way here

    def __post_init__(self) -> None:
        """The coefficients may have any scale and either sign: the camera is above the floor."""
        values = [float(value) for value in self.plane]
        if len(values) != 4 or not all(map(math.isfinite, values)) or not any(values[:3]):
            raise InputError(f"a floor plane is four finite numbers with a normal that is not zero, not {values}")
        a, b, c, d = values
        scale = math.copysign(math.hypot(a, b, c), d or -b)
        object.__setattr__(self, "plane", (a / scale, b / scale, c / scale, d / scale))

    @classmethod
    def from_plane(cls, plane: Iterable[float], source: str = "given") -> "Floor":
        """The floor with these four coefficients, in any kind of sequence."""
        return cls(tuple(plane), source)  # type: ignore[arg-type]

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
        return math.degrees(math.asin(max(-1.0, min(-self.plane[2], 1.0))))

    @property
    def up(self) -> Vector:
        """The unit normal."""
        return self.plane[:3]

    def height_of(self, point: Vector) -> float:
        """How far above the floor a point of the optical frame is."""
        return dot(self.up, point) + self.height_m

    def turned(self, new_from_old: np.ndarray) -> "Floor":
        """The same floor after this rotation (4, 4) of the optical frame."""
        return replace(self, plane=tuple(new_from_old @ self.plane))

    @cached_property
    def level_from_optical(self) -> np.ndarray:
        """Rigid transform (4, 4) to the frame on the floor under the camera: x forward, y left, z up."""
        a, b, c, d = self.plane
        norm = math.hypot(a, b)
        x, y = (a / norm, b / norm) if norm > 1e-6 else (0.0, -1.0)
        return np.array([[-c * x, -c * y, norm, 0.0], [y, -x, 0.0, 0.0], [a, b, c, d], [0.0, 0.0, 0.0, 1.0]])


class FloorEstimate(NamedTuple):
    """A floor with its uncertainty, which grows with the distance from where it was measured."""

    floor: Floor
    anchor: Vector  # the middle of what was measured, in the optical frame
    height_sd_m: float  # at the anchor
    slope_sd: float  # metres a metre

    def sd_at(self, point: Vector) -> float:
        """The standard deviation of the floor's height near a point."""
        return math.hypot(self.height_sd_m, self.slope_sd * math.dist(point, self.anchor))
