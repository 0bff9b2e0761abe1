"""Simulated stand-ins for the paper's three data sets: seated close-ups in one room, and people in a hall."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

import cv2
import numpy as np

from depth_people.evaluation.mask_protocol import Image
from depth_people.geometry.camera import Camera
from depth_people.geometry.floor import Floor
from depth_people.simulation.cast import Cast, Subject
from depth_people.simulation.mesh import rotation
from depth_people.simulation.poses import SIDES, leg, walking
from depth_people.simulation.rooms import Room
from depth_people.simulation.shot import Actor, Rig, Shot, shoot
from rc_detector import BODY, HEAD

SUBJECTS = 24  # who recur among the images, as in the paper's data sets
CLOSE_UP_RIG = Rig("kinect_v1", Camera(640, 480, 575.0, 575.0, 319.5, 239.5), Floor.below(1.3))
HALL_RIG = Rig("kinect_v1", Camera(480, 640, 575.0, 575.0, 239.5, 319.5), Floor.below(1.5, 5))
HALL_CAMERAS = 3
_SENSOR_UNIT = 2  # one simulated Kinect takes all pictures; this one sees as far as the hall's people
_HEAD_YAW_RAD, _HEAD_PITCH_RAD = 1.2, 0.6  # the furthest that a sitter turns
_SPECKLE_SHARE, _SPECKLE_MM = 0.2, 50  # of pixels lost, and the noise of the others


@dataclass(frozen=True)
class Conditions:
    """How the images of a trial are taken and labelled."""

    task: str  # "head" for the close-ups, "person" for the hall
    distances_m: tuple[float, float]
    background: bool = True
    boxes: bool = True  # else the true outlines
    new_rooms: bool = False  # for each image; else the cameras stand still
    speckled: bool = False  # far more noise from pixel to pixel than a Kinect has


@dataclass(frozen=True)
class Studio:
    """Renders the images for any conditions, always of the same subjects."""

    assets: Path | None
    count: int
    pixels: int
    seed: int

    def images(self, conditions: Conditions) -> list[Image]:
        rng = np.random.default_rng(self.seed)
        noise = np.random.default_rng([self.seed, 1])
        images = []
        for shot in _shots(self, replace(conditions, background=True, boxes=True, speckled=False)):
            depth_mm = shot.depth_mm if conditions.background else shot.depth_mm * (shot.mask > 0)
            depth_mm = _speckled(depth_mm, noise) if conditions.speckled else depth_mm
            images.append(Image.draw(depth_mm, boxed(shot) if conditions.boxes else shot.mask, self.pixels, rng))
        return images


def boxed(shot: Shot) -> np.ndarray:
    """A mask in which each person and each head fills the box round their visible pixels, holes and all."""
    mask = np.zeros_like(shot.mask)
    for part in (BODY, HEAD):
        for instance in range(1, int(shot.instances.max()) + 1):
            shown = (shot.instances == instance) & (shot.mask >= part)
            left, top, width, height = cv2.boundingRect(shown.view(np.uint8))
            if part == HEAD:  # the lowest rows of a head's label can take in the shoulders
                left, _, width, _ = cv2.boundingRect(shown[: top + 2 * height // 3 + 1].view(np.uint8))
            mask[top : top + height, left : left + width] = part
    return mask


def _speckled(depth_mm: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    kept = (depth_mm > 0) & (rng.random(depth_mm.shape, np.float32) > _SPECKLE_SHARE)
    return (kept * (depth_mm + _SPECKLE_MM * rng.standard_normal(depth_mm.shape, np.float32))).astype(np.uint16)


@cache
def _subjects(assets: Path | None, count: int, seed: int) -> list[Subject]:
    cast, rng = Cast(assets), np.random.default_rng(seed)
    return [cast.subject(rng) for _ in range(count)]


@lru_cache(maxsize=4)
def _shots(studio: Studio, conditions: Conditions) -> list[Shot]:
    subjects = _subjects(studio.assets, min(SUBJECTS, studio.count), studio.seed)
    scenes = _close_ups if conditions.task == "head" else _hall
    return list(scenes(subjects, conditions, studio.count, studio.seed))


def _close_ups(subjects: list[Subject], conditions: Conditions, count: int, seed: int) -> Iterator[Shot]:
    """One person who sits facing the camera and turns their head."""
    sitting = walking(0.0, swing=0.0)
    for side, sign in SIDES:
        sitting |= leg(side, sign, forward=np.pi / 2, outward=0.05, knee=np.pi / 2)
    for index in range(count):
        rng = np.random.default_rng([seed, index])
        if index == 0 or conditions.new_rooms:
            room = _room(5.0, CLOSE_UP_RIG, np.mgrid[0.3:3.9:0.2, -0.6:0.7:0.2], [seed, index])
        turn = rng.uniform(-1, 1, 3) * (_HEAD_PITCH_RAD, 0.2, _HEAD_YAW_RAD)
        pose = sitting | {"Neck": rotation(*turn / 2), "Head": rotation(*turn)}
        x = rng.uniform(*conditions.distances_m) + 0.1  # the face is this far before the hips
        actor = Actor(subjects[rng.integers(len(subjects))], pose, x, rng.normal(0, 0.08), rng.normal(np.pi, 0.15))
        yield shoot(CLOSE_UP_RIG, room, [actor], rng, _SENSOR_UNIT)


def _hall(subjects: list[Subject], conditions: Conditions, count: int, seed: int) -> Iterator[Shot]:
    """One to five people who walk or stand, seen by cameras that are turned on their sides."""
    for index in range(count):
        rng = np.random.default_rng([seed, index])
        view = index if conditions.new_rooms else index % HALL_CAMERAS
        room = _room(12.0, HALL_RIG, np.mgrid[0.3:7.2:0.3, -1.5:1.6:0.3], [seed, view])
        actors: list[Actor] = []
        for subject in rng.permutation(len(subjects))[: rng.integers(1, 6)]:
            x = rng.uniform(*conditions.distances_m)
            y = x * np.tan(rng.uniform(-1, 1) * HALL_RIG.half_view)
            pose = walking(rng.uniform(0, 2 * np.pi), swing=float(rng.random() < 0.7))
            if all(np.hypot(x - other.x, y - other.y) > 0.5 for other in actors):
                actors.append(Actor(subjects[subject], pose, x, y, rng.uniform(0, 2 * np.pi)))
        yield shoot(HALL_RIG, room, actors, rng, _SENSOR_UNIT)


def _room(size_m: float, rig: Rig, clear_grid: np.ndarray, seed: list[int]) -> Room:
    """With furniture anywhere but on the points of this grid (2, rows, columns)."""
    room = Room(np.random.default_rng([*seed, 1]), least_size_m=size_m)
    room.furnish(40, rig.half_view, clear_grid.reshape(2, -1).T)
    return room
