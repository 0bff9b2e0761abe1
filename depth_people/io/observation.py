"""A result together with the frame it is about."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from depth_people.io.frame import BODY_FROM_OPTICAL, Frame
from depth_people.io.view import View
from depth_people.result import Result


@dataclass(frozen=True)
class Observation:
    """What every output is made from."""

    frame: Frame
    view: View
    upright: Result  # in the view's pixels and axes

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
        return self.frame_from_upright @ np.linalg.inv(floor.level_from_optical if floor else BODY_FROM_OPTICAL)
