"""Which body continues which track: the pairing of least cost, by place and by stature."""

import math

from scipy.optimize import linear_sum_assignment

from depth_people.detection.bodies import Body
from depth_people.geometry.rigid import Vector
from depth_people.tracking.motion import position_sd_m
from depth_people.tracking.track import GAP_S, Track

OTHER_STATURE = 2.5  # standard deviations: after a gap, a body that is further off is somebody else's
_SAME_STATURE, _SAME_BUILD = 1.0, 0.1  # only a body this like theirs can be that of somebody who has left
_GATE_M, _GATE_SIGMAS, _GATE_SD_M = 0.6, 2.5, 0.4  # a step is at most the first, plus so many deviations up to the last
_PLACE_FREEDOM, _STATURE_FREEDOM = 6, 2  # errors follow Student's t, since a limb or a neighbour gives large ones
_TENTATIVE_COST = 2.0  # a track that may be a false alarm yields to one that is not
_GREATEST_COST = 20.0  # that of leaving a body unpaired


def assign(tracks: list[Track], bodies: list[Body], positions: list[Vector], elapsed_s: float) -> dict[int, Track]:
    """For each body that continues a track, its index and that track. `positions` are in the tracks' frame."""
    if not tracks or not bodies:
        return {}
    costs = [[_GREATEST_COST] * len(tracks) for _ in bodies]
    for column, track in enumerate(tracks):
        expected = track.motion.position
        gate_m = _GATE_M + _GATE_SIGMAS * min(math.sqrt(track.motion.position_variance), _GATE_SD_M)
        for row, position in enumerate(positions):
            if (distance_m := math.dist(position, expected)) < gate_m:
                costs[row][column] = _cost(track, bodies[row], distance_m, elapsed_s)
    rows, columns = linear_sum_assignment(costs)
    pairs = zip(rows.tolist(), columns.tolist(), strict=True)
    return {row: tracks[column] for row, column in pairs if costs[row][column] < _GREATEST_COST}


def follows_gap(track: Track, elapsed_s: float) -> bool:
    """Whether a sighting now would end a gap. At a low frame rate, one step from frame to frame is none."""
    return track.unseen_s > min(max(GAP_S, 1.5 * elapsed_s), 2 * GAP_S)


def _cost(track: Track, body: Body, distance_m: float, elapsed_s: float) -> float:
    """The negative log-likelihood that the body is the track's."""
    misfit = track.physique.stature_misfit(body)
    if track.has_left and not _is_surely_the_same(track, body, misfit):
        return _GREATEST_COST
    if misfit and misfit > OTHER_STATURE and not body.at_edge and follows_gap(track, elapsed_s):
        return _GREATEST_COST
    variance = track.motion.position_variance + position_sd_m(body) ** 2
    cost = _student(distance_m**2 / variance, _PLACE_FREEDOM, dimensions=2) + math.log(variance)
    cost += _student(1.0 if misfit is None else misfit**2, _STATURE_FREEDOM, dimensions=1)
    return min(cost + (0.0 if track.confirmed else _TENTATIVE_COST), _GREATEST_COST - 1)


def _is_surely_the_same(track: Track, body: Body, stature_misfit: float | None) -> bool:
    build_misfit = track.physique.build_misfit(body)
    if stature_misfit is None or build_misfit is None:
        return False
    return stature_misfit < _SAME_STATURE and build_misfit < _SAME_BUILD


def _student(squared_error: float, freedom: int, dimensions: int) -> float:
    return (freedom + dimensions) / 2 * math.log1p(squared_error / freedom)
