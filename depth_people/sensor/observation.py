"""A result together with the frame it is about."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from depth_people.geometry.rigid import BODY_FROM_OPTICAL, invert
from depth_people.result import Result
from depth_people.sensor.frame import Frame
from depth_people.sensor.view import View


@dataclass(frozen=True)
class Observation:
    """What every output is made from."""

    frame: Frame
    view: View
    upright_depth: np.ndarray  # the frame's depth as the view shows it
    upright: Result  # in the view's pixels and axes

    @property
    def warnings(self) -> tuple[str, ...]:
        """Doubts about the input, such as its unit or which way is up. They stay for as long as they hold."""
        return self.frame.warnings

    @property
    def notes(self) -> tuple[str, ...]:
        """What the data itself settled in place of a setting."""
        return self.frame.notes

    @cached_property
    def result(self) -> Result:
        """The result in the input's pixels and optical frame."""
        return self.view.restore_result(self.upright)

    @cached_property
    def frame_from_upright(self) -> np.ndarray:
        """The rotation (4, 4) of `upright`'s vectors into the input's TF frame."""
        return self.frame.frame_from_optical @ self.view.optical_from_upright

    @cached_property
    def frame_from_level(self) -> np.ndarray:
        """The pose (4, 4) of the floor under the camera, with z up; without a floor, of the camera itself."""
        floor = self.upright.floor
        return self.frame_from_upright @ invert(floor.level_from_optical if floor else BODY_FROM_OPTICAL)
