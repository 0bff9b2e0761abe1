"""Where people stand, which way they are turned and how they move, in a frame with z up."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from depth_people.geometry.rigid import BODY_FROM_OPTICAL, IDENTITY, Vector
from depth_people.geometry.vectors import Rigid, scaled
from depth_people.result import Person
from depth_people.sensor.observation import Observation

_WALKING_M_S = 0.3  # slower than this, the direction of a velocity is noise


class Whereabouts(NamedTuple):
    """A person in a frame with z up."""

    person: Person
    centre: Vector  # of the box
    foot: Vector  # on the floor under the centre; without a floor, on the bottom of the box
    velocity: Vector
    yaw: float  # the way they face; if that can't be told, the way they walk, else towards the camera


def places(seen: Observation, people: Sequence[Person], target_from_level: np.ndarray = IDENTITY) -> list[Whereabouts]:
    """These people of `seen.upright` in the level frame, or in another with z up."""
    if not people:
        return []
    floor = seen.upright.floor
    target_from_upright = floor.level_from_optical if floor else BODY_FROM_OPTICAL
    if target_from_level is not IDENTITY:
        target_from_upright = target_from_level @ target_from_upright
    pose = Rigid(target_from_upright)
    found = []
    for person in people:
        x, y, z = pose.move(person.position)
        velocity = pose.turn(person.velocity)
        above_foot = floor.height_of(person.position) if floor else person.size[2] / 2
        if person.facing:
            heading = pose.turn(person.facing)
        elif math.hypot(velocity[0], velocity[1]) > _WALKING_M_S:
            heading = velocity
        else:
            heading = scaled(pose.turn(person.position), -1.0)
        yaw = math.atan2(heading[1], heading[0])
        found.append(Whereabouts(person, centre=(x, y, z), foot=(x, y, z - above_foot), velocity=velocity, yaw=yaw))
    return found


def fixed_from_level(seen: Observation) -> np.ndarray:
    """The level frame's pose (4, 4) in the fixed frame. Without a fixed frame, the level frame stands in for it."""
    frame = seen.frame
    if frame.pose is None:
        return IDENTITY
    return frame.pose @ frame.frame_from_optical.T @ seen.frame_from_level
