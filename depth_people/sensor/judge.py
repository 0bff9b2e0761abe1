"""Whether one frame makes more sense turned, or in another unit.

Geometry alone can't tell, since a ceiling or a wall looks just like a floor. Nor can the detector, which now and then
sees somebody in an image that is upside down. But a person of a usual height, standing on a floor that the depth shows,
hardly ever appears by mistake.
"""

from enum import IntEnum
from typing import NamedTuple

import cv2
import numpy as np

from depth_people.detection.floor_finder import FloorFinder
from depth_people.geometry.camera import Camera
from depth_people.pipeline import Pipeline
from depth_people.result import Person
from depth_people.sensor import depth_units
from depth_people.sensor.lens import Lens
from depth_people.sensor.view import View
from depth_people.settings import Settings

_LIKELY, _SURE, _CERTAIN = 0.9, 0.95, 0.99  # scores
_SHORTEST_M, _TALLEST_M = 1.2, 2.1
_THICKEST_M = 1.1
_FROM_ABOVE = 0.8  # the sine of the pitch beyond which an image has no upright


class Correction(NamedTuple):
    turns: int = 0  # clockwise quarter turns
    scale: float = 1.0  # millimetres in one unit

    @property
    def is_sideways(self) -> bool:
        return self.turns % 2 == 1


class Ruling(NamedTuple):
    """What fits a frame best, the likeliest first. If it `is_sure`, the first is right."""

    corrections: tuple[Correction, ...]
    is_sure: bool


class _Support(IntEnum):
    NONE = 0
    SIGN = 1  # certainly somebody upright, with a head or on a floor
    PROOF = 2  # somebody of a usual height who stands on the floor


class _Trial(NamedTuple):
    """What a frame shows under one correction."""

    correction: Correction
    support: _Support
    score: float  # of the surest person
    has_floor: bool
    is_from_above: bool


class Judge:
    """Runs a pipeline of its own, with the default settings, once for each correction that it tries."""

    def __init__(self, camera: Camera) -> None:
        self._pipeline = Pipeline(camera, Settings(gender=False, stills=True))

    def ruling(self, depth: np.ndarray, camera: Camera, may_turn: bool, may_scale: bool) -> Ruling | None:
        """None if the frame does not tell, as when nobody is in it."""
        values = depth_units.readings(depth)
        scales = depth_units.possible_scales(values) if may_scale else []
        if not (scales or may_turn):
            return None
        hints = (depth_units.kinect_scale(values), depth_units.multiplied_scale(values)) if scales else ()
        # A Kinect's steps in multiplied millimetres settle the unit, even in an empty room.
        scale = next((scale for scale in scales if hints == (scale, scale)), 1.0)
        own = self._trial(depth, camera, Correction(scale=scale))
        if own.support is _Support.PROOF and own.score >= _CERTAIN:
            return Ruling((own.correction,), is_sure=True)

        others = [Correction(turns, scale) for turns in (1, 2, 3) if may_turn]
        others += [Correction(scale=other) for other in scales if scale == 1]
        trials = (self._trial(depth, camera, correction) for correction in others)
        better = sorted((trial for trial in trials if _beats(trial, own)), key=_strength, reverse=True)
        if not better:
            return Ruling((own.correction,), is_sure=True) if own.support or scale != 1 else None
        for trial in better:
            if trial.correction.scale in hints and not trial.correction.turns:
                return Ruling((trial.correction,), is_sure=True)
        return Ruling(tuple(trial.correction for trial in better), is_sure=_is_beyond_doubt(better, own))

    def _trial(self, depth: np.ndarray, camera: Camera, correction: Correction) -> _Trial:
        view = View(Lens(camera), correction.turns)
        self._pipeline.camera = view.camera
        segmented = self._pipeline.segment(view.apply(rescaled(depth, correction.scale)))
        people = self._pipeline.process(segmented).people
        # Not the result's floor, which may have been drawn under the people's feet.
        has_floor = FloorFinder().update(segmented.grid, view.camera, elapsed_s=0.0) is not None
        return _Trial(
            correction,
            support=max((_support(person, has_floor) for person in people), default=_Support.NONE),
            score=max((person.score for person in people), default=0.0),
            has_floor=has_floor,
            is_from_above=bool(-segmented.up[2] > _FROM_ABOVE),
        )


def rescaled(depth: np.ndarray, scale: float) -> np.ndarray:
    """The uint16 image in millimetres."""
    return depth if scale == 1 else cv2.multiply(depth, (scale,) * 4)  # type: ignore[call-overload]


def _support(person: Person, has_floor: bool) -> _Support:
    if person.posture == "lying" or min(person.size[:2]) > _THICKEST_M:
        return _Support.NONE
    stands_whole = person.posture == "standing" and _SHORTEST_M < (person.height_m or 0) < _TALLEST_M
    if has_floor and stands_whole and person.head_visible and person.score >= _SURE:
        return _Support.PROOF
    return _Support.SIGN if person.score >= _CERTAIN and (has_floor or person.head_visible) else _Support.NONE


def _strength(trial: _Trial) -> tuple[_Support, float]:
    return trial.support, trial.score


def _beats(trial: _Trial, own: _Trial) -> bool:
    """The frame as it came has the benefit of the doubt."""
    if trial.support <= own.support or (trial.correction.turns and trial.is_from_above):
        return False
    if trial.support is _Support.PROOF:
        return True
    if trial.correction.is_sideways and own.has_floor and not trial.has_floor:
        return False  # somebody who lies on the floor would stand in the air
    if trial.correction.turns and trial.has_floor and not own.has_floor:
        return True
    return own.score < _LIKELY


def _is_beyond_doubt(better: list[_Trial], own: _Trial) -> bool:
    best = better[0]
    if [trial.support for trial in better].count(_Support.PROOF) != 1:
        return False
    if not best.correction.turns:
        return best.correction.scale == depth_units.CENTIMETRES  # people's sizes do not tell the finer units apart
    may_lie_at_a_wall = best.correction.is_sideways and own.has_floor and own.score > 0
    return not may_lie_at_a_wall
