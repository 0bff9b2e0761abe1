"""Tracks as the people of a result."""

import math

from depth_people.geometry.floor import Floor
from depth_people.geometry.vectors import UNMOVED, Rigid, shifted
from depth_people.result import Person
from depth_people.settings import Settings
from depth_people.tracking import evidence
from depth_people.tracking.gender import Verdict
from depth_people.tracking.motion import position_sd_m
from depth_people.tracking.track import Track


class Describer:
    """Holds what is the same for everybody in one frame. `pose` takes the optical frame to that of the tracks."""

    def __init__(self, floor: Floor | None, pose: Rigid, classes: tuple[str, str], settings: Settings) -> None:
        self._up = floor.up if floor else None
        self._pose = pose
        self._ground_from_optical = floor and (Rigid(floor.level_from_optical) if pose is UNMOVED else pose)
        self._classes = classes
        self._settings = settings

    def person(self, track: Track, verdict: Verdict, seen: bool) -> Person:
        """Somebody who is not seen is at their predicted place, with the size and the pixels that they last had."""
        body = track.body
        position = body.position if seen else self._pose.move_back(track.motion.position)
        return Person(
            id=track.id,
            score=body.score if seen else 0.0,
            position=position,
            size=body.size,
            velocity=self._pose.turn_back(track.motion.velocity),
            height_m=_height_m(track) if self._up else None,
            head=body.head if seen else shifted(position, shifted(body.head, body.position, -1.0), 1.0),
            head_px=body.head_px,
            box_px=body.box_px,
            gender=evidence.label(verdict.p_male, self._classes, self._settings.gender_confidence),
            p_male=verdict.p_male,
            reason=verdict.reason,
            head_visible=seen and body.head_visible,
            posture=track.attitude.posture,
            facing=track.attitude.facing(self._pose, self._up),
            ground=self._ground_from_optical.move(position)[:2] if self._ground_from_optical else None,
            age_s=track.age_s,
            confirmed=self._settings.stills or track.confirmed,
            position_sd_m=position_sd_m(body) if seen else math.sqrt(track.motion.position_variance),
        )


def _height_m(track: Track) -> float | None:
    """The pooled stature of somebody who stands; else the top of the head as it is now."""
    stature = track.stature
    if stature and track.attitude.posture == "standing":
        return stature.metres
    return track.body.height_m
