"""What played frames add up to: people, their masks, and the floor."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from depth_people.datasets.counts import Counts
from depth_people.evaluation.facing import FacingErrors, yaw_of
from depth_people.evaluation.labelled_people import LabelledPerson
from depth_people.evaluation.playing import PlayedFrame
from depth_people.geometry.floor import Floor
from depth_people.result import Person
from rc_detector import HEAD

GROUPINGS = ("posture", "distance_m", "camera_height", "camera_pitch", "scene")
# Each kind of mounting, by its upper limit.
_CAMERA_HEIGHTS_M = {"0 to 0.6 m": 0.6, "0.6 to 1.1 m": 1.1, "1.1 to 2 m": 2.0, "over 2 m": math.inf}
_CAMERA_PITCHES_DEG = {
    "0 to 15 degrees down, or up": 15.0,
    "15 to 40 degrees down": 40.0,
    "40 to 70 degrees down": 70.0,
    "70 to 90 degrees down": math.inf,
}
_RIGHT_FLOOR_M = 0.03
_RIGHT_FLOOR_DEG = 2.0
_WRONG_FLOOR_M = 0.1
_WRONG_FLOOR_DEG = 5.0


@dataclass
class PeopleScore:
    """Over one group of people."""

    everybody: Counts = field(default_factory=Counts)
    not_hard: Counts = field(default_factory=Counts)
    postures: Counts = field(default_factory=Counts)  # over those who were found, and whose posture is labelled
    facing: FacingErrors = field(default_factory=FacingErrors)

    def add(self, label: LabelledPerson | None, person: Person | None, floor: Floor | None) -> None:
        """A missed person has only a `label`, and a false one has none."""
        if label is None:
            self.everybody.add(right=0, found=1, true=0)
            self.not_hard.add(right=0, found=1, true=0)
            return
        found = person is not None
        self.everybody.add(right=found, found=found, true=1)
        if not label.hard:
            self.not_hard.add(right=found, found=found, true=1)
        if person and label.posture:
            self.postures.add(right=person.posture == label.posture, found=1, true=1)
        if label.facing is not None:
            self.facing.add(yaw_of(label.facing, floor), person, floor)
        elif label.yaw_deg is not None:
            self.facing.add(label.yaw_deg, person, floor)

    def summary(self) -> dict[str, Any]:
        return {
            **_people_summary(self.everybody),
            "not_hard": _people_summary(self.not_hard),
            "posture": {"people": self.postures.true, "right": self.postures.measures().get("recall")},
            "facing": self.facing.summary(),
        }


def _people_summary(counts: Counts) -> dict[str, Any]:
    return {
        "true": counts.true,
        "found": counts.right,
        "missed": counts.true - counts.right,
        "false": counts.found - counts.right,
        **counts.measures(),
    }


@dataclass
class FloorScore:
    """Over the frames of scenes whose floor is known."""

    frames: int = 0
    right: int = 0
    wrong: int = 0
    none: int = 0

    def add(self, found: Floor | None, true: Floor) -> None:
        self.frames += 1
        if not found:
            self.none += 1
            return
        off_m = abs(found.height_m - true.height_m)
        off_deg = math.degrees(math.acos(np.clip(np.dot(found.plane[:3], true.plane[:3]), -1, 1)))
        self.right += off_m <= _RIGHT_FLOOR_M and off_deg <= _RIGHT_FLOOR_DEG
        self.wrong += off_m > _WRONG_FLOOR_M or off_deg > _WRONG_FLOOR_DEG

    def summary(self) -> dict[str, Any]:
        return {
            "frames": self.frames,
            "right": self.right / self.frames,
            "none": self.none / self.frames,
            "over_10_cm_or_5_deg": self.wrong / self.frames,
        }


class SceneScores:
    """Over any number of scenes.

    False people in rooms that are always empty are counted apart, so that precision does not depend on how many such
    frames a data set has.
    """

    def __init__(self) -> None:
        self._people = PeopleScore()
        self._groups: dict[str, dict[str, PeopleScore]] = {name: defaultdict(PeopleScore) for name in GROUPINGS}
        self._has_positions = False
        self._empty_frames = 0
        self._false_in_empty_frames = 0
        self._person_pixels = Counts()
        self._head_pixels = Counts()
        self._floors: dict[str, FloorScore] = defaultdict(FloorScore)

    def add(self, frame: PlayedFrame) -> None:
        if frame.in_empty_room:
            self._empty_frames += 1
            self._false_in_empty_frames += len(frame.false)
        else:
            for label, person in frame.found:
                self._add_person(frame, label, person, label.posture, label.depth_m)
            for label in frame.missed:
                self._add_person(frame, label, None, label.posture, label.depth_m)
            for person in frame.false:
                self._add_person(frame, None, person, person.posture, person.position[2])
        if frame.true_mask is not None:
            self._add_masks(frame.result.mask, frame.true_mask, frame.depth_mm)
        if frame.scene.floor:
            self._floors["followed" if frame.scene.fps else "single"].add(frame.result.floor, frame.scene.floor)

    def summary(self) -> dict[str, Any]:
        """Plain data for a report. A share that the counts don't define is absent or None."""
        summary = {
            "matched_by": "position" if self._has_positions else "head",
            "everybody": self._people.summary(),
            "empty_rooms": {"frames": self._empty_frames, "false": self._false_in_empty_frames},
            "person_pixels": self._person_pixels.measures(),
            "head_pixels": self._head_pixels.measures(),
            "floor": {name: score.summary() for name, score in self._floors.items()},
        }
        for grouping, groups in self._groups.items():
            summary[f"by_{grouping}"] = {name: groups[name].summary() for name in sorted(groups)}
        return summary

    def _add_person(
        self,
        frame: PlayedFrame,
        label: LabelledPerson | None,
        person: Person | None,
        posture: str | None,
        depth_m: float,
    ) -> None:
        floor = frame.floor
        group_names = {
            "posture": posture or "unlabelled",
            "distance_m": f"{math.floor(depth_m) + 0.5:g}",  # the middle of its metre
            "camera_height": _range_of(floor.height_m, _CAMERA_HEIGHTS_M) if floor else "without a floor",
            "camera_pitch": _range_of(floor.pitch_down_deg, _CAMERA_PITCHES_DEG) if floor else "without a floor",
            "scene": frame.scene.path.resolve().name,
        }
        self._people.add(label, person, floor)
        for grouping, name in group_names.items():
            self._groups[grouping][name].add(label, person, floor)
        if label and label.position is not None:
            self._has_positions = True

    def _add_masks(self, mask: np.ndarray, true_mask: np.ndarray, depth_mm: np.ndarray) -> None:
        self._head_pixels.add_pixels(mask == HEAD, true_mask == HEAD, depth_mm)
        has_background = depth_mm[true_mask == 0].any()  # where it was removed, every reading is a person's
        if has_background:
            self._person_pixels.add_pixels(mask > 0, true_mask > 0, depth_mm)


def _range_of(value: float, upper_limits: dict[str, float]) -> str:
    return next(name for name, limit in upper_limits.items() if value < limit)
