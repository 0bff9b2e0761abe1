"""One depth image and what is known of its camera."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from depth_people.geometry.floor import Floor
from depth_people.geometry.rigid import BODY_FROM_OPTICAL
from depth_people.sensor.lens import Lens


@dataclass(frozen=True)
class Frame:
    """What every input becomes. It still has the input's size, orientation and distortion."""

    depth: np.ndarray  # uint16 millimetres
    lens: Lens
    stamp_ns: int = 0
    frame_id: str = "depth_optical_frame"
    body_axes: bool = False  # whether frame_id has x forward, rather than z
    name: str = ""  # the file it came from
    floor: Floor | None = None
    pose: np.ndarray | None = None  # fixed_from_optical (4, 4)
    other_axes: np.ndarray | None = None  # frame_from_optical (4, 4) of a cloud with neither z nor x forward
    unit_known: bool = True  # False if millimetres are only the convention, and people's sizes may say otherwise
    upright_known: bool = True  # False if, without a floor or a rotation, the people in view may say otherwise
    notes: tuple[str, ...] = ()  # what was concluded from the data in place of a setting, such as its unit
    warnings: tuple[str, ...] = ()  # why results may be wrong; each names the setting that would settle it

    @property
    def has_optical_axes(self) -> bool:
        """Whether `frame_id` has z forward and y down."""
        return not self.body_axes and self.other_axes is None

    @property
    def frame_from_optical(self) -> np.ndarray:
        """The rotation (4, 4) into the axes of `frame_id`."""
        if self.other_axes is not None:
            return self.other_axes
        return BODY_FROM_OPTICAL if self.body_axes else np.eye(4)


class Unreadable(NamedTuple):
    """Stands in a recording where a frame could not be read."""

    reason: str


def stamp_ns(header: Any) -> int:
    """A message header's stamp in nanoseconds."""
    return header.stamp.sec * 10**9 + header.stamp.nanosec
