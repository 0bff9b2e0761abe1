"""Which reported person is which labelled one."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment

from depth_people.evaluation.labelled_people import LabelledPerson
from depth_people.geometry.floor import Floor
from depth_people.geometry.rigid import rotate_vectors
from depth_people.result import Person

HEAD_ACROSS_M = 0.3  # across the line of sight
HEAD_ALONG_M = 0.5  # along it: the label is on the skin and the head is behind it, and far depth comes in coarse steps
POSITION_M = 0.4  # as seen from above
LYING_POSITION_M = 0.6
_NO_MATCH = 1e6  # dearer than all real pairs together, so that as many are paired as can be


def match_people(
    labels: Sequence[LabelledPerson],
    people: Sequence[Person],
    instances: np.ndarray | None = None,
    floor: Floor | None = None,
) -> dict[int, int]:
    """For each label that was found, the index of its person. Each person is used once.

    A label with a position is found by a reported position near it, as seen from above `floor`. Any other is found by
    a reported head near its point, or by the person who owns its pixel in `instances`.
    """
    costs = np.full((len(labels), len(people)), _NO_MATCH)
    for row, label in enumerate(labels):
        owner = -1 if instances is None else int(instances[label.pixel[::-1]]) - 1
        for column, person in enumerate(people):
            if label.position is not None:
                costs[row, column] = _position_cost(label, person, floor)
            else:
                costs[row, column] = _head_cost(label, person, owns_pixel=column == owner)
    rows, columns = linear_sum_assignment(costs)
    return {int(row): int(column) for row, column in zip(rows, columns, strict=True) if costs[row, column] < _NO_MATCH}


def to_level(vector: ArrayLike, floor: Floor | None) -> tuple[float, float]:
    """The forward and left parts of a vector in the optical frame. Without a floor, the camera is taken to be level."""
    floor = floor or Floor.below(1.0)
    forward, left, _ = rotate_vectors(floor.level_from_optical, vector)
    return float(forward), float(left)


def _position_cost(label: LabelledPerson, person: Person, floor: Floor | None) -> float:
    apart_m = math.hypot(*to_level(np.asarray(person.position) - label.position, floor))
    limit_m = LYING_POSITION_M if label.posture == "lying" else POSITION_M
    return apart_m if apart_m <= limit_m else _NO_MATCH


def _head_cost(label: LabelledPerson, person: Person, owns_pixel: bool) -> float:
    if label.depth_m > 0:
        line_of_sight = label.point / np.linalg.norm(label.point)
        offset = np.asarray(person.head) - label.point
        along_m = float(offset @ line_of_sight)
        across_m = float(np.linalg.norm(offset - along_m * line_of_sight))
        if across_m <= HEAD_ACROSS_M and abs(along_m) <= HEAD_ALONG_M:
            return across_m
    return HEAD_ACROSS_M if owns_pixel else _NO_MATCH  # any head that is near enough comes first
