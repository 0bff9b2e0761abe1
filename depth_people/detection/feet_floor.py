"""The floor where it returns no depth: people stand on it, and upright."""

import math
from collections import deque

import numpy as np

from depth_people.detection.bodies import Body
from depth_people.detection.feet import HIDDEN, Footing
from depth_people.geometry.floor import Floor, FloorEstimate
from depth_people.geometry.rigid import Vector, as_vector
from depth_people.geometry.vectors import dot

_SIGHTINGS_KEPT = 120
_FORGOTTEN_S = 30.0  # with no feet for this long, the camera may well have moved
_SHORTEST_M, _TALLEST_M = 1.3, 2.0  # from the soles to the head's centre; less may be somebody whose shins don't show
_SHORTFALL_M = 0.35  # as may a length this far under the stature that the body's shape suggests
_TOES_M = 0.06  # what shows of the feet is this much nearer than the body's axis
_SOLE_SD_M = 0.04
_LEAN_SD = math.radians(7)  # of the line from the feet to the head
_GUESS_SD = math.radians(9)  # of the rough direction of up
# Sightings share their errors, so that however many there are, they are worth no more than these.
_INDEPENDENT_SOLES, _INDEPENDENT_LEANS = 20, 4
_ROUNDS = 4


class FeetFloor:
    """A plane fitted to the last sightings of whole, standing people."""

    def __init__(self) -> None:
        self.estimate: FloorEstimate | None = None
        self._soles: deque[Vector] = deque(maxlen=_SIGHTINGS_KEPT)
        self._heads: deque[Vector] = deque(maxlen=_SIGHTINGS_KEPT)
        self._unseen_s = 0.0

    @property
    def sightings(self) -> int:
        return len(self._soles)

    def wait(self, elapsed_s: float) -> None:
        self._unseen_s += elapsed_s
        if self._unseen_s > _FORGOTTEN_S:
            self.estimate = None
            self._soles.clear()
            self._heads.clear()

    def add(self, bodies: list[Body], footings: list[Footing], guess: Floor, height_m: float | None) -> None:
        """`guess` says roughly which way is up. `height_m` is the camera's, if it is known."""
        usable = [
            (footing.point, body.head)
            for body, footing in zip(bodies, footings, strict=True)
            if _stands_whole(body, footing, guess.up)
        ]
        for sole, head in usable:
            self._soles.append(sole)
            self._heads.append(head)
        if usable:
            self._unseen_s = 0.0
            self.estimate = _fit(np.array(self._soles), np.array(self._heads), guess, height_m)


def _stands_whole(body: Body, footing: Footing, up: Vector) -> bool:
    length_m = dot(body.head, up) - dot(footing.point, up)
    upright = body.posture == "standing" and body.head_visible
    shortest_m = max(_SHORTEST_M, body.stature_m - _SHORTFALL_M)
    return upright and footing.kind != HIDDEN and shortest_m < length_m < _TALLEST_M


def _fit(soles: np.ndarray, heads: np.ndarray, guess: Floor, height_m: float | None) -> FloorEstimate | None:
    """Robust least squares for z = slope · (x, y) + offset, in the guess's level axes with the camera at the origin."""
    turn = guess.level_from_optical[:3, :3]
    soles, heads = soles @ turn.T, heads @ turn.T
    soles[:, :2] *= 1 + _TOES_M / np.maximum(np.hypot(soles[:, :1], soles[:, 1:2]), _TOES_M)
    leans = (soles - heads)[:, :2] / (heads - soles)[:, 2:]  # the floor's slope, if this person stands square on it
    count = len(soles)
    lean_weight = min(count, _INDEPENDENT_LEANS) / _LEAN_SD**2
    slope_weight = lean_weight + 1 / _GUESS_SD**2
    slope = np.median(leans, axis=0) * lean_weight / slope_weight
    height_weight = 0.0 if height_m is None else _INDEPENDENT_SOLES / _SOLE_SD_M**2
    prior_weights = np.array([slope_weight, slope_weight, height_weight])
    prior = np.r_[slope, -(height_m or 0.0)]

    terms = np.c_[soles[:, :2], np.ones(count)]
    unknowns = np.r_[slope, np.median(soles[:, 2] - soles[:, :2] @ slope)]
    for _ in range(_ROUNDS):
        misses = (soles[:, 2] - terms @ unknowns) / _SOLE_SD_M
        weights = min(_INDEPENDENT_SOLES / count, 1) / _SOLE_SD_M**2 / (1 + misses**2 / 4)  # Cauchy's
        information = (terms.T * weights) @ terms + np.diag(prior_weights)
        unknowns = np.linalg.solve(information, (terms.T * weights) @ soles[:, 2] + prior_weights * prior)
    slope_x, slope_y, offset = unknowns.tolist()
    if offset >= 0:  # the camera would be under the floor
        return None
    floor = Floor.from_plane((*(np.array([-slope_x, -slope_y, 1.0]) @ turn), -offset), "estimated")
    anchor = as_vector(np.average(terms, axis=0, weights=weights) @ np.c_[np.eye(3, 2), unknowns] @ turn)
    slope_sd = math.sqrt(np.linalg.inv(information).diagonal()[:2].max())
    return FloorEstimate(floor, anchor, _SOLE_SD_M, slope_sd)
