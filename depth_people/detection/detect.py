"""The people of one frame, before anything is known of who they are."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from depth_people.detection.bodies import Body, describe_bodies
from depth_people.detection.candidates import Candidates, find_candidates
from depth_people.detection.cells import NOBODY
from depth_people.detection.height_map import MAX_CANDIDATES
from depth_people.detection.judgement import LYING, Judgement
from depth_people.detection.outlines import label_cells, paint
from depth_people.detection.patches import cut_patches
from depth_people.detection.regions import begin_regions, grow_regions, plain_regions
from depth_people.detection.segmented import Segmented
from depth_people.detection.verifier import Verifier
from depth_people.geometry.floor import Floor
from depth_people.geometry.rigid import Vector
from depth_people.geometry.vectors import Rigid
from depth_people.settings import Settings

_TOUCHING_M, _LYING_M, _ONE_HEAD_M, _LESSER_PART_M = 0.25, 0.45, 0.6, 0.8
_HEADS_APART_M = 0.22
_EXPECTED_M, _EXPECTED_SHARE = 0.4, 0.2  # this near to where somebody is expected, this share of min_score is enough


class Detections(NamedTuple):
    bodies: list[Body]  # surest first
    mask: np.ndarray  # uint8 (height, width): 0 background, 1 body, 2 head
    instances: np.ndarray  # uint8 (height, width): i + 1 on bodies[i]


def detect(
    segmented: Segmented,
    floor: Floor | None,
    verifier: Verifier,
    settings: Settings,
    expected: Sequence[Vector] = (),
) -> Detections:
    """`expected` are places in the optical frame where tracked people should be."""
    candidates = find_candidates(segmented, floor, settings.max_range_m)
    judged = verifier(cut_patches(segmented, candidates), _EXPECTED_SHARE * settings.min_score)
    accepted, seeds = _accept(candidates, judged, settings.min_score, expected)
    if not accepted:
        return Detections([], *np.zeros((2, *segmented.depth_mm.shape), np.uint8))

    judgements = [judged[k] for k in accepted]
    mean_persons = candidates.found["person"].tolist()
    regions = begin_regions(judgements, [mean_persons[k] for k in accepted], candidates.level)
    owners = grow_regions(regions, candidates.cells, seeds, segmented.grid, candidates.level)
    labels = label_cells(segmented, candidates, owners, regions)
    bodies = describe_bodies(segmented, candidates, judgements, plain_regions(regions), labels)
    in_range = [k for k, body in bodies.items() if body.position[2] <= settings.max_range_m]
    return Detections([bodies[k] for k in in_range], *paint(segmented, labels, in_range))


def _accept(
    candidates: Candidates, judged: dict[int, Judgement], min_score: float, expected: Sequence[Vector]
) -> tuple[list[int], np.ndarray]:
    """The candidates that are people, surest first; and for each cell its place in that list, or NOBODY.

    A candidate at the spot of a surer one is a part of that person. A faint one needs an expected spot to itself.
    """
    level = Rigid(candidates.level)
    any_faint = any(judgement.score < min_score for judgement in judged.values())
    expected_spots = [level.move(place)[:2] for place in expected] if any_faint else []
    spots: dict[int, tuple[float, float]] = {}  # of the accepted
    whose: dict[int, int] = {}  # for each candidate that is part of somebody, the accepted one
    for k in sorted(judged, key=lambda k: -judged[k].score * judged[k].whole):
        spot = level.move(judged[k].centre)[:2]
        for other, other_spot in spots.items():
            apart_m = math.dist(spot, other_spot)
            if apart_m < _LESSER_PART_M and _is_one_person(judged[k], judged[other], apart_m):
                whose[k] = other
                break
        else:
            unmet = [place for place in expected_spots if math.dist(place, spot) >= _EXPECTED_M]
            if len(unmet) < len(expected_spots) or judged[k].score >= min_score:
                whose[k] = k
                spots[k] = spot
                expected_spots = unmet

    accepted = sorted(spots, key=lambda k: -judged[k].score)
    numbers = candidates.found["number"].tolist()
    places = [NOBODY] * (MAX_CANDIDATES + 1)  # by candidate's number; the last is for NOBODY's cells
    for k, person in whose.items():
        places[numbers[k]] = accepted.index(person)
    return accepted, np.array(places, np.int32).take(candidates.owners)


def _is_one_person(candidate: Judgement, surer: Judgement, apart_m: float) -> bool:
    """`apart_m` is between their centres, seen from above, and is under _LESSER_PART_M."""
    if candidate.whole < 0.5:
        return True
    if apart_m < _ONE_HEAD_M and math.dist(candidate.head, surer.head) < _HEADS_APART_M:
        return True
    return apart_m < (_LYING_M if surer.posture == LYING else _TOUCHING_M)
