"""The people of one frame, before anything is known of who they are."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from depth_people.detection.bodies import Body, describe_bodies
from depth_people.detection.candidates import Candidates, find_candidates
from depth_people.detection.cells import NOBODY
from depth_people.detection.height_map import MAX_CANDIDATES
from depth_people.detection.outlines import label_cells, paint
from depth_people.detection.patches import cut_patches
from depth_people.detection.regions import cut_regions
from depth_people.detection.segmented import Segmented
from depth_people.detection.verifier import LYING, Verifier
from depth_people.geometry.floor import Floor
from depth_people.geometry.rigid import Vector, transform_points
from depth_people.settings import Settings

# Two candidates are one person if their centres are this near, seen from above: always; if they have one head; and
# if the surer one lies.
_TOUCHING_M, _ONE_HEAD_M, _LYING_M = 0.25, 0.6, 0.45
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
    candidates = find_candidates(segmented, floor)
    judgements = verifier(cut_patches(segmented, candidates))
    centres = transform_points(candidates.level, judgements["centre"])
    expected_spots = transform_points(candidates.level, expected)[:, :2].tolist() if expected else []
    accepted, seeds = _accept(candidates, judgements, centres[:, :2].tolist(), settings.min_score, expected_spots)

    judgements = judgements[accepted]
    regions, owners = cut_regions(
        candidates.cells,
        seeds,
        centres=centres[accepted],
        heads=transform_points(candidates.level, judgements["head"]),
        mean_persons=candidates.found["person"][accepted],
        grid=segmented.grid,
        camera_z=candidates.level[2, 3],
    )
    labels = label_cells(segmented, candidates, owners, regions)
    bodies = describe_bodies(segmented, candidates, judgements, regions, labels)
    in_range = [k for k, body in bodies.items() if body.position[2] <= settings.max_range_m]
    return Detections([bodies[k] for k in in_range], *paint(segmented, labels, in_range))


def _accept(
    candidates: Candidates,
    judgements: np.ndarray,
    spots: list[list[float]],
    min_score: float,
    expected_spots: list[list[float]],
) -> tuple[list[int], np.ndarray]:
    """The candidates that are people, surest first; and for each cell its place in that list, or NOBODY.

    A candidate at the spot of a surer one is a part of that person. A faint one needs an expected spot to itself.
    """
    scores, postures, heads = (judgements[name].tolist() for name in ("score", "posture", "head"))
    accepted: list[int] = []
    places = np.full(MAX_CANDIDATES + 1, NOBODY, np.int32)  # by candidate's number; the last is for NOBODY's cells
    for k in sorted(range(len(scores)), key=lambda k: -scores[k]):
        if scores[k] < _EXPECTED_SHARE * min_score:
            break
        number = candidates.found["number"][k]
        for place, other in enumerate(accepted):
            apart_m = _LYING_M if postures[other] == LYING else _TOUCHING_M
            has_one_head = math.dist(heads[k], heads[other]) < _HEADS_APART_M
            if math.dist(spots[k], spots[other]) < (_ONE_HEAD_M if has_one_head else apart_m):
                places[number] = place
                break
        else:
            awaited = [spot for spot in expected_spots if math.dist(spot, spots[k]) < _EXPECTED_M]
            if awaited or scores[k] >= min_score:
                places[number] = len(accepted)
                accepted.append(k)
                expected_spots = [spot for spot in expected_spots if spot not in awaited]
    return accepted, places.take(candidates.owners)
