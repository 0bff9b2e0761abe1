"""Finding the floor in the depth, and following it from frame to frame.

The floor is the largest upward-facing plane with next to nothing under it. A wall has nothing behind it either, so
which way is up must be roughly known: unless told otherwise, the camera is taken to be upright.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from depth_people.detection import planes
from depth_people.detection.cells import cell_intrinsics
from depth_people.detection.surface import Surface
from depth_people.geometry.camera import Camera
from depth_people.geometry.floor import Floor, FloorEstimate
from depth_people.geometry.rigid import Vector
from rc_detector import Grid

HOLD_S = 10.0  # how long a floor that is hidden, but not contradicted, is kept
_EAGER_S, _SEARCH_PERIOD_S = 2.0, 0.25  # with no floor for longer than the first, it is sought only this often
_ROUNDS = 10
_POINTS_TO_FIND, _POINTS_TO_FOLLOW = 1200, 350  # in a fit; following needs fewer, since it pools the frames
_FACING_COSINE = 0.55  # the points whose noisy normals are this near to up may be floor
_LEAST_SPREAD_M = 0.11  # a narrower strip doesn't fix a plane
_STRAYS, _STRAY_SHARE = 3, 0.05  # this many points, and this share of those on it, may be under a floor
_CONTRADICTING_SHARE = 0.02  # of all points: with more under it, a hidden floor is given up
_STILL_SHARE = 0.85  # the camera holds still if the last floor keeps this share of the new one's points
_MEMORY = 0.95  # a frame, while the camera holds still
_HEIGHT_SD_M = 0.015
_SLOPE_SD, _WARP_M = 0.008, 0.005  # sensors bend a plane by about the second, which tilts a narrow patch the most


def _draw_trials(count: int) -> np.ndarray:
    """Triples of places in a list of points, in 0..1. Every second is close together, for a floor of a few rows."""
    trials = np.random.default_rng(0).random((count, 3))
    trials[1::2, 1:] = 0.8 * trials[1::2, :1] + 0.2 * trials[1::2, 1:]
    return trials


_TRIALS = _draw_trials(80)


class Cone(NamedTuple):
    """Where a floor's normal may point."""

    axis: Vector
    least_cosine: float
    least_upright: float = -1.0  # of its component up the image


# Above 0.5, no wall passes for a floor: the camera would have to look up, or be rolled, by 30 degrees.
UPRIGHT = Cone(Floor.below(1.0, pitch_down_deg=20).up, math.cos(math.radians(48)), least_upright=0.5)


class _Fit(NamedTuple):
    moments: np.ndarray
    points: int
    middle: Vector
    spread_m: float


class FloorFinder:
    """`estimate` is the last floor that was returned, with its uncertainty."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.estimate: FloorEstimate | None = None
        self._moments = np.zeros((3, 4))
        self._surface: Surface | None = None
        self._unseen_s = 0.0
        self._unsought_s = 0.0

    def update(self, grid: Grid, camera: Camera, elapsed_s: float, cones: Sequence[Cone] = (UPRIGHT,)) -> Floor | None:
        """The floor of this frame, or None rather than a doubtful one. A new one is sought in each cone in turn.

        While the last floor still fits, the frames are pooled: each shows other parts of it between the people.
        """
        self._unsought_s += elapsed_s
        may_search = self._unseen_s < _EAGER_S or self._unsought_s >= _SEARCH_PERIOD_S
        self._unseen_s += elapsed_s
        if not (self.estimate or may_search):
            return None
        self._surface = surface = Surface.of(grid.depth, cell_intrinsics(camera, grid))

        fit = None
        still_on = 0
        if self.estimate:
            last = self.estimate.floor
            upward = surface.facing(last.up, _FACING_COSINE)
            fit = _fit(surface, upward, last.plane, _POINTS_TO_FOLLOW)
            still_on = planes.count_on(*upward, last.plane)
            if not fit and (self._unseen_s > HOLD_S or _contradicts(surface, last)):
                self.estimate = None
                may_search = True
        if not fit and may_search:
            self._unsought_s = 0.0
            fit = _search(surface, cones)
        if fit:
            self._accept(fit, pooled=still_on > _STILL_SHARE * fit.points)
        return self.estimate.floor if self.estimate else None

    @property
    def sees_floor(self) -> bool:
        """Whether the last frame showed the floor, which is otherwise remembered."""
        return self.estimate is not None and self._unseen_s == 0

    def shows(self, floor: Floor) -> bool:
        """Whether a good part of the last frame lies on this floor, whatever may be under it."""
        return self._surface is not None and planes.count_on(*self._surface, floor.plane) >= 2 * planes.LEAST_POINTS

    def _accept(self, fit: _Fit, pooled: bool) -> None:
        self._moments = fit.moments + _MEMORY * self._moments if pooled else fit.moments
        floor = Floor(planes.solve(self._moments), "estimated")
        self.estimate = FloorEstimate(floor, fit.middle, _HEIGHT_SD_M, _SLOPE_SD + _WARP_M / fit.spread_m)
        self._unseen_s = 0.0


def _search(surface: Surface, cones: Sequence[Cone]) -> _Fit | None:
    for cone in cones:
        upward = surface.facing(cone.axis, _FACING_COSINE)
        limits = cone.axis, cone.least_cosine, cone.least_upright
        guess = planes.search(*upward, surface.places, limits, _TRIALS)
        fit = _fit(surface, surface.facing(guess[:3], _FACING_COSINE), guess, _POINTS_TO_FIND)
        if fit and planes.is_plausible(planes.solve(fit.moments), *cone):
            return fit
    return None


def _fit(surface: Surface, upward: Surface, guess: planes.Plane, most_points: int) -> _Fit | None:
    """The plane near a guess, if it is surely the floor."""
    moments = np.empty((3, 4))
    plane = planes.refine(*upward, guess, _ROUNDS, most_points, moments)
    points, middle, spread_m = planes.patch_on(*upward, plane)
    sure = (
        planes.LOWEST_M < plane[3] < planes.HIGHEST_M
        and points >= planes.LEAST_POINTS
        and spread_m > _LEAST_SPREAD_M
        and planes.count_under(surface.places, plane) <= _STRAYS + _STRAY_SHARE * points
    )
    return _Fit(moments, points, middle, spread_m) if sure else None


def _contradicts(surface: Surface, floor: Floor) -> bool:
    return planes.count_under(surface.places, floor.plane) > _CONTRADICTING_SHARE * len(surface.places)
