"""One depth image and what is known of its camera."""

from dataclasses import dataclass
from typing import Any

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
    notes: tuple[str, ...] = ()  # what was concluded from the data in place of a setting, such as its unit
    warnings: tuple[str, ...] = ()  # why results may be wrong; each names the setting that would settle it

    @property
    def frame_from_optical(self) -> np.ndarray:
        """The rotation (4, 4) into the axes of `frame_id`."""
        return BODY_FROM_OPTICAL if self.body_axes else np.eye(4)


def stamp_ns(header: Any) -> int:
    """A message header's stamp in nanoseconds."""
    return header.stamp.sec * 10**9 + header.stamp.nanosec
