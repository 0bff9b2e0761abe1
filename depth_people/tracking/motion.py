"""Where a person is and how they move: a Kalman filter of constant velocity."""

import math

from depth_people.detection.bodies import Body
from depth_people.geometry.rigid import Vector
from depth_people.geometry.vectors import Rigid, scaled, shifted

_NOISE_M, _NOISE_PER_M = 0.035, 0.006  # of a measured position: limbs swing, and depth gets coarser with range
_PARTIAL_FACTOR = 1.6  # the centre of a body that is cut off is partly a guess
_AGILITY = 0.9  # the variance that a velocity gains in a second, in (m/s)²
_FIRST_SPEED_M_S = 1.5  # the standard deviation of a new track's velocity
_COAST_S = 0.6  # someone hidden for longer has not walked straight on, or they would have come out


def position_sd_m(body: Body) -> float:
    """Of one frame's `position`, along each axis."""
    whole = body.head_visible and not body.at_edge
    return (_NOISE_M + _NOISE_PER_M * body.position[2]) * (1.0 if whole else _PARTIAL_FACTOR)


class Motion:
    """The three axes share one covariance of position and velocity, since their noise is the same."""

    def __init__(self, position: Vector, sd_m: float) -> None:
        self.position = position
        self.velocity: Vector = (0.0, 0.0, 0.0)
        self.position_variance = sd_m**2
        self._covariance = 0.0
        self._velocity_variance = _FIRST_SPEED_M_S**2

    def predict(self, seconds: float, unseen_s: float) -> None:
        gained = _AGILITY * seconds
        self.position_variance += seconds * (2 * self._covariance + seconds * (self._velocity_variance + gained / 3))
        self._covariance += seconds * (self._velocity_variance + gained / 2)
        self._velocity_variance += gained
        self.position = shifted(self.position, self.velocity, seconds)
        if unseen_s > _COAST_S:
            self.velocity = scaled(self.velocity, math.exp(-seconds / _COAST_S))

    def correct(self, position: Vector, sd_m: float) -> None:
        total_variance = self.position_variance + sd_m**2
        position_gain = self.position_variance / total_variance
        velocity_gain = self._covariance / total_variance
        surprise = shifted(position, self.position, -1.0)
        self.position = shifted(self.position, surprise, position_gain)
        self.velocity = shifted(self.velocity, surprise, velocity_gain)
        self._velocity_variance -= velocity_gain * self._covariance
        self._covariance *= 1 - position_gain
        self.position_variance *= 1 - position_gain

    def move(self, new_from_old: Rigid) -> None:
        self.position = new_from_old.move(self.position)
        self.velocity = new_from_old.turn(self.velocity)
