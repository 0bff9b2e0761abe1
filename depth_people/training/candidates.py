"""The verifier's training set: what the height map proposes in simulated rooms, and the truth about each."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from depth_people.datasets.scene_folder import SceneFolder
from depth_people.detection.candidates import Candidates, find_candidates
from depth_people.detection.judgement import POSTURES
from depth_people.detection.patches import Patches, cut_patches
from depth_people.detection.segmented import segment
from depth_people.geometry.camera import Camera
from depth_people.geometry.floor import Floor
from depth_people.training.grids import MIRROR, simulated_frames
from depth_people.training.spoiling import spoil
from rc_detector import Segmenter

_OWN_SHARE = 0.45  # a candidate is a person if this share of it is theirs
_SPOILT_SHARE, _FLOORLESS_SHARE = 0.5, 0.35
_HEAD_CENTRE_SHARE = 0.933  # of the stature, upright
_MIRRORED = "position", "head_m", "facing"
_FEWEST_CELLS, _LEAST_AREA_M2 = 3, 0.02  # whoever shows less can't be told from a thing, and is not learned from

# Places and directions are in the optical frame. But for the first, the fields hold only for a person.
TRUTH = np.dtype(
    [
        ("is_person", np.bool_),
        ("is_whole", np.bool_),  # no other candidate has more of them
        ("centre", np.float32, 3),
        ("head", np.float32, 3),
        ("head_visible", np.bool_),
        ("posture", np.int64),
        ("facing", np.float32, 3),
        ("stature_m", np.float32),
        ("stoop_m", np.float32),  # how far the head is under its upright place; NaN unless they stand on a floor
    ]
)


def scene_examples(scene: SceneFolder, segmenter: Segmenter, rng: Generator) -> Iterator[tuple[Patches, np.ndarray]]:
    """The candidates' patches and TRUTH, for each frame and for its mirror image, in which other things are proposed.

    Some frames are spoilt, and some have no floor or a poor one.
    """
    assert segmenter.network
    for depth_mm, _, instances, people in simulated_frames(scene):
        frame = _Frame(depth_mm, instances, people, scene.camera, scene.floor)
        for view in (frame, frame.mirrored()):
            depth_mm = spoil(view.depth_mm, view.instances > 0, rng) if rng.random() < _SPOILT_SHARE else view.depth_mm
            segmented = segment(depth_mm, view.camera, segmenter.network, segmenter)
            floor = _roughly(view.floor, rng) if view.floor and rng.random() > _FLOORLESS_SHARE else None
            candidates = find_candidates(segmented, floor)
            truths, is_clear = _truths(candidates, segmented.grid.pick_labels(view.instances, depth_mm), view)
            yield Patches(*(part[is_clear] for part in cut_patches(segmented, candidates))), truths[is_clear]


class _Frame(NamedTuple):
    depth_mm: np.ndarray
    instances: np.ndarray
    people: list[dict[str, Any]]
    camera: Camera
    floor: Floor | None

    def mirrored(self) -> "_Frame":
        return _Frame(
            depth_mm=cv2.flip(self.depth_mm, 1),
            instances=self.instances[:, ::-1],
            people=[person | {name: person[name] * MIRROR for name in _MIRRORED} for person in self.people],
            camera=replace(self.camera, cx=self.camera.width - 1 - self.camera.cx),
            floor=self.floor and Floor.from_plane([*self.floor.up * MIRROR, self.floor.height_m]),
        )


def _roughly(floor: Floor, rng: Generator) -> Floor:
    """As an estimate would have it: mostly close, and now and then far off."""
    error = rng.choice([0.007, 0.05], p=[0.88, 0.12])
    plane = np.add(floor.plane, rng.normal(0, error, 4) * (1, 1, 1, 3))
    return Floor.from_plane([*plane[:3], max(plane[3], 0.1)])


def _truths(candidates: Candidates, instances: np.ndarray, frame: _Frame) -> tuple[np.ndarray, np.ndarray]:
    """TRUTH for each candidate, and whether it is clear enough to learn from."""
    found, cells = candidates.found, candidates.cells
    truths, is_clear = np.zeros(len(found), TRUTH), np.ones(len(found), bool)
    whose = instances[cells["row"], cells["column"]]
    is_owned = candidates.owners == found["number"][:, None]
    for person in frame.people if len(found) else ():
        overlaps = (is_owned & (whose == person["instance"])) @ cells["person"]
        shares = overlaps / (is_owned @ cells["person"])
        theirs = np.flatnonzero(shares > _OWN_SHARE)
        facts = person["position"], person["head_m"], person["head_visible"], POSTURES.index(person["posture"])
        build = person["stature_m"], _stoop_m(person, frame.floor)
        for k in theirs:
            truths[k] = (True, overlaps[k] == overlaps[theirs].max(), *facts, person["facing"], *build)
            is_clear[k] = found["cells"][k] >= _FEWEST_CELLS and found["area"][k] >= _LEAST_AREA_M2
    return truths, is_clear


def _stoop_m(person: dict[str, Any], floor: Floor | None) -> float:
    if floor is None or person["posture"] != "standing":
        return np.nan
    return _HEAD_CENTRE_SHARE * person["stature_m"] - floor.height_of(person["head_m"])
