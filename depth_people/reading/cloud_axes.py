"""Which of a cloud's axes point right, down and forward."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class CloudAxes(NamedTuple):
    """For the optical frame's x, y and z: the index of the cloud's axis, and its sign."""

    order: tuple[int, int, int]
    signs: tuple[int, int, int]

    @property
    def cloud_from_optical(self) -> np.ndarray:
        """The rotation (4, 4); a reflection, if the axes are left-handed."""
        matrix = np.zeros((4, 4))
        matrix[[*self.order, 3], range(4)] = *self.signs, 1
        return matrix

    def picked(self, xyz: Sequence[np.ndarray]) -> list[np.ndarray]:
        """The coordinates in the optical frame's order, still with their own signs."""
        return [xyz[index] for index in self.order]

    def optical(self, points: np.ndarray) -> np.ndarray:
        """Points (3, n) in the optical frame."""
        return points[self.order, :] * np.reshape(self.signs, (3, 1))

    def slopes(self, points: np.ndarray) -> np.ndarray:
        """x / z and y / z (2, n) in the optical frame; infinite behind the camera."""
        optical = self.optical(points)
        return np.where(optical[2] > 0, optical[:2] / optical[2], np.inf)

    def flipped(self, across: bool, down: bool) -> "CloudAxes":
        """With right and left, or up and down, the other way."""
        x, y, z = self.signs
        return self._replace(signs=(-x if across else x, -y if down else y, z))


OPTICAL = CloudAxes((0, 1, 2), (1, 1, 1))
BODY = CloudAxes((1, 2, 0), (-1, -1, 1))  # x forward and z up: ROS's links, Gazebo, ZED
OPENGL = CloudAxes((0, 1, 2), (1, -1, -1))  # -z forward and y up: RealSense Viewer, ARKit
Y_FORWARD = CloudAxes((0, 2, 1), (1, -1, 1))  # and z up: Blender
