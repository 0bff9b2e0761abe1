"""A track's posture and facing, steadied over the last few frames."""

import math

from depth_people.geometry.rigid import Vector
from depth_people.geometry.vectors import Rigid, dot, scaled, shifted, unit

_POSTURE_S = 0.25  # another posture must be seen for this much longer than the present one
_FACING_MEMORY_S = 0.12
_STROLL_M_S, _WALK_M_S = 0.4, 0.8  # between these, the direction of travel goes from no evidence to its full weight
_WALK_WEIGHT = 0.6  # against one view
_LEAST_AGREEMENT = 0.3  # the mean of views that contradict each other is shorter than this


class Attitude:
    """Directions are in the frame in which the tracks live."""

    def __init__(self, posture: str) -> None:
        self.posture = posture
        self._other_posture_s = 0.0
        self._facing: Vector | None = None  # a running mean of unit vectors

    def see_posture(self, posture: str, seconds: float, age_s: float) -> None:
        """A young track, whose first view may have been a poor one, changes its mind sooner."""
        self._other_posture_s = max(self._other_posture_s + (-seconds if posture == self.posture else seconds), 0.0)
        if self._other_posture_s > min(_POSTURE_S, age_s / 2):
            self.posture = posture
            self._other_posture_s = 0.0

    def see_facing(self, facing: Vector | None, velocity: Vector | None, seconds: float) -> None:
        """`velocity` is None if the camera's own motion may be in it."""
        speed = math.hypot(*velocity) if velocity and self.posture == "standing" else 0.0
        if velocity and speed > _STROLL_M_S:
            facing = _with_travel(facing, scaled(velocity, 1 / speed), speed)
        if facing is None or self._facing is None:
            self._facing = facing or (self._facing and scaled(self._facing, math.exp(-seconds / _POSTURE_S)))
            return
        kept = math.exp(-seconds / _FACING_MEMORY_S)
        self._facing = shifted(scaled(self._facing, kept), facing, 1 - kept)

    def facing(self, pose: Rigid, up: Vector | None) -> Vector | None:
        """The level unit vector in the optical frame of a camera with this pose."""
        if self._facing is None or math.hypot(*self._facing) < _LEAST_AGREEMENT:
            return None
        facing = pose.turn_back(self._facing)
        return unit(shifted(facing, up, -dot(facing, up)) if up else facing)

    def move(self, new_from_old: Rigid) -> None:
        self._facing = self._facing and new_from_old.turn(self._facing)


def _with_travel(facing: Vector | None, travel: Vector, speed_m_s: float) -> Vector | None:
    """People walk forward. At full pace, a view that says otherwise has taken the back for the front."""
    sureness = min((speed_m_s - _STROLL_M_S) / (_WALK_M_S - _STROLL_M_S), 1.0)
    if facing is None:
        return scaled(travel, sureness)
    if sureness == 1.0 and dot(facing, travel) < -0.5:
        facing = scaled(facing, -1.0)
    return unit(shifted(facing, travel, _WALK_WEIGHT * sureness))
