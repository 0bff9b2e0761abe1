"""Ids for heads, from a constant-velocity Kalman filter each and a global nearest-neighbour assignment."""

import math
from dataclasses import dataclass, field
from itertools import count

import numpy as np
from scipy.optimize import linear_sum_assignment

from depth_people.geometry.rigid import rotate_vectors, transform_points
from depth_people.tracking.evidence import Evidence

_NOISE_M = 0.07  # of a measured position
_AGILITY = 0.9  # the variance that a velocity gains in a second, in (m/s)²
_FIRST_SPEED = 1.5  # m/s: the standard deviation of a new track's velocity
_GATE_M, _GATE_SIGMAS = 0.6, 2.5  # a head within the first plus the second may continue a track
_HEIGHT_NOISE_M = 0.06
_COAST_S = 0.6  # someone hidden for longer has not walked straight on, or they would have come out


@dataclass
class Track:
    """The three axes share one covariance of position and velocity, since their noise is the same."""

    id: int
    position: np.ndarray
    height_m: float  # NaN without a floor
    velocity: np.ndarray = field(default_factory=lambda: np.zeros(3))
    covariance: tuple[float, float, float] = (_NOISE_M**2, 0.0, _FIRST_SPEED**2)  # position, both, velocity
    unseen_s: float = 0.0
    age_s: float = 0.0
    sightings: int = 1
    evidence: Evidence = field(default_factory=Evidence)

    def predict(self, dt: float) -> None:
        pp, pv, vv = self.covariance
        gained = _AGILITY * dt
        self.covariance = pp + dt * (2 * pv + dt * (vv + gained / 3)), pv + dt * (vv + gained / 2), vv + gained
        self.position = self.position + dt * self.velocity
        if self.unseen_s > _COAST_S:
            self.velocity = self.velocity * math.exp(-dt / _COAST_S)
        self.unseen_s += dt
        self.age_s += dt

    def correct(self, position: np.ndarray, height_m: float) -> None:
        pp, pv, vv = self.covariance
        total, surprise = pp + _NOISE_M**2, position - self.position
        self.position, self.velocity = self.position + pp / total * surprise, self.velocity + pv / total * surprise
        self.covariance = pp - pp * pp / total, pv - pp * pv / total, vv - pv * pv / total
        self.height_m = height_m if math.isnan(self.height_m) else 0.7 * self.height_m + 0.3 * height_m
        self.unseen_s, self.sightings = 0.0, self.sightings + 1


class Tracker:
    """Ids count up from 1 and are never used again. Dropping a track drops all that was known of the person."""

    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self._ids = count(1)

    def update(self, positions: np.ndarray, heights_m: np.ndarray, elapsed_s: float, timeout_s: float) -> list[Track]:
        """The track of each head (n, 3), given in a frame that stands still."""
        # A track that was seen only once or twice may be a false alarm, and is not waited for as long.
        self.tracks = [t for t in self.tracks if t.unseen_s <= timeout_s * min(t.sightings / 4, 1)]
        for track in self.tracks:
            track.predict(elapsed_s)
        matches = self._assign(positions, heights_m) if self.tracks and len(positions) else {}
        for index, (position, height_m) in enumerate(zip(positions, heights_m.tolist(), strict=True)):
            if index in matches:
                matches[index].correct(position, height_m)
            else:
                matches[index] = Track(next(self._ids), position, height_m)
                self.tracks.append(matches[index])
        return [matches[index] for index in range(len(positions))]

    def move(self, new_from_old: np.ndarray) -> None:
        """Take the tracks to another frame."""
        for track in self.tracks:
            track.position = transform_points(new_from_old, track.position)
            track.velocity = rotate_vectors(new_from_old, track.velocity)

    def _assign(self, positions: np.ndarray, heights_m: np.ndarray) -> dict[int, Track]:
        """Minimise the negative log-likelihood of place and height, within each track's gate."""
        state = np.array([(*t.position.tolist(), t.covariance[0] + _NOISE_M**2, t.height_m) for t in self.tracks])
        squared, variance = np.square(positions[:, None] - state[:, :3]).sum(axis=2), state[:, 3]
        taller = np.fmax(np.square((heights_m[:, None] - state[:, 4]) / _HEIGHT_NOISE_M), 0)  # 0 for NaN
        cost = 4 * np.log1p(squared / variance / 6) + np.log(variance) + 1.5 * np.log1p(taller / 2)
        allowed = squared < np.square(_GATE_M + _GATE_SIGMAS * np.sqrt(np.minimum(variance, 0.16)))
        pairs = zip(*linear_sum_assignment(np.where(allowed, np.minimum(cost, 12.0), 12.0)), strict=True)
        return {int(head): self.tracks[track] for head, track in pairs if allowed[head, track]}
