"""The verifier's training set: what the height map proposes in simulated rooms, and the truth about each."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from depth_people.datasets.scene_folder import SceneFolder
from depth_people.detection.candidates import Candidates, find_candidates
from depth_people.detection.patches import Patches, cut_patches
from depth_people.detection.segmented import segment
from depth_people.detection.verifier import POSTURES
from depth_people.geometry.floor import Floor
from depth_people.training.grids import simulated_frames
from depth_people.training.spoiling import spoil
from rc_detector import Segmenter

_MAIN_SHARE = 0.45  # a candidate is a person if this share of it is theirs, and no other candidate has more of them
_SPOILT_SHARE, _FLOORLESS_SHARE = 0.4, 0.35
_FEWEST_CELLS, _LEAST_AREA_M2 = 3, 0.02  # whoever shows less can't be told from a thing, and is not learned from

# Places and directions are in the optical frame. But for the first two, the fields hold only for a person.
TRUTH = np.dtype(
    [
        ("is_person", np.bool_),
        ("is_fragment", np.bool_),  # a lesser part of a person
        ("centre", np.float32, 3),
        ("head", np.float32, 3),
        ("head_visible", np.bool_),
        ("posture", np.int64),
        ("facing", np.float32, 3),
        ("stature_m", np.float32),
    ]
)


def scene_examples(scene: SceneFolder, segmenter: Segmenter, rng: Generator) -> Iterator[tuple[Patches, np.ndarray]]:
    """For each frame, its candidates' patches and TRUTH. Some are spoilt, and some have no floor or a poor one."""
    assert segmenter.network
    for depth_mm, _, instances, people in simulated_frames(scene):
        if rng.random() < _SPOILT_SHARE:
            depth_mm = spoil(depth_mm, instances > 0, rng)
        segmented = segment(depth_mm, scene.camera, segmenter.network, segmenter)
        floor = _roughly(scene.floor, rng) if scene.floor and rng.random() > _FLOORLESS_SHARE else None
        candidates = find_candidates(segmented, floor)
        truths, is_clear = _truths(candidates, segmented.grid.pick_labels(instances, depth_mm), people)
        yield Patches(*(part[is_clear] for part in cut_patches(segmented, candidates))), truths[is_clear]


def _roughly(floor: Floor, rng: Generator) -> Floor:
    """As an estimate would have it: mostly close, and now and then far off."""
    error = rng.choice([0.007, 0.05], p=[0.88, 0.12])
    plane = np.add(floor.plane, rng.normal(0, error, 4) * (1, 1, 1, 3))
    return Floor.from_plane([*plane[:3], max(plane[3], 0.1)])


def _truths(
    candidates: Candidates, instances: np.ndarray, people: list[dict[str, Any]]
) -> tuple[np.ndarray, np.ndarray]:
    """TRUTH for each candidate, and whether it is clear enough to learn from."""
    found, cells = candidates.found, candidates.cells
    truths, is_clear = np.zeros(len(found), TRUTH), np.ones(len(found), bool)
    whose = instances[cells["row"], cells["column"]]
    is_owned = candidates.owners == found["number"][:, None]
    for person in people if len(found) else ():
        overlaps = (is_owned & (whose == person["instance"])) @ cells["person"]
        shares = overlaps / (is_owned @ cells["person"])
        truths["is_fragment"] |= shares > _MAIN_SHARE
        main = int(np.argmax(overlaps * (shares > _MAIN_SHARE)))
        if shares[main] > _MAIN_SHARE:
            facts = person["position"], person["head_m"], person["head_visible"], POSTURES.index(person["posture"])
            truths[main] = (True, False, *facts, person["facing"], person["stature_m"])
            is_clear[main] = found["cells"][main] >= _FEWEST_CELLS and found["area"][main] >= _LEAST_AREA_M2
    return truths, is_clear
