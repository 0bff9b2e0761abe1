"""One depth image and what is known of its camera."""

from dataclasses import dataclass

import numpy as np

from depth_people.io.lens import Lens
from depth_people.scene.floor import Floor

BODY_FROM_OPTICAL = np.array([[0.0, 0, 1, 0], [-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 0, 1]])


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

    @property
    def frame_from_optical(self) -> np.ndarray:
        """The rotation (4, 4) into the axes of `frame_id`."""
        return BODY_FROM_OPTICAL if self.body_axes else np.eye(4)
