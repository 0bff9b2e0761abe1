"""The floor step: one floor from what is given, what the depth shows, and where people stand."""

import math

import numpy as np

from depth_people.detection.bodies import Body
from depth_people.detection.feet import find_footings
from depth_people.detection.feet_floor import FeetFloor
from depth_people.detection.floor_finder import UPRIGHT, Cone, FloorFinder
from depth_people.detection.given_floor import GivenFloor, has_no_pitch, impossibility, is_other_level, may_be_the_floor
from depth_people.detection.segmented import Segmented
from depth_people.geometry.floor import Floor, FloorEstimate
from depth_people.geometry.rigid import Vector
from depth_people.geometry.vectors import angle_deg, dot, scaled, shifted, unit

_LEVEL_UP = (0.0, -1.0, 0.0)
_NEAR_COSINE = math.cos(math.radians(30))  # a floor is sought this near to a given or guessed direction of up
_UP_MEMORY_S = 0.5
_WALL_DEG = 55.0  # a plane that is being followed is a wall if it stands at this angle to the people's up
_PERSON = 500  # thousandths
_PERSON_CELLS = 40  # a head and shoulders from 3 m above are several times this
_FEET_PERIOD_S = 0.25
_SIGHTINGS_TO_OVERRULE = 12  # feet may be lost to dark trousers, so one person in one frame overrules nothing


class FloorKeeper:
    """`estimate` is this frame's floor, and `warning` the likely mistake if the given one is not taken as it came."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.estimate: FloorEstimate | None = None
        self.warning: str | None = None
        self.in_view = False  # whether the depth shows this floor itself, or lately did
        self._finder = FloorFinder()
        self._feet = FeetFloor()
        self._prior = GivenFloor()
        self._given: Floor | None = None
        self._remark: str | None = None
        self._up: Vector | None = None  # the network's, smoothed
        self._since_feet_s = math.inf

    @property
    def floor(self) -> Floor | None:
        return self.estimate.floor if self.estimate else None

    @property
    def level(self) -> Floor:
        """The floor or, without one, any plane that is roughly level."""
        return self.floor or self._guess()

    def update(self, segmented: Segmented, given: Floor | None, elapsed_s: float) -> Floor | None:
        """The floor of this frame, before its people are known."""
        refusal = impossibility(given) if given else None
        self._remark = refusal or (given.doubt if given else None)
        self._given = None if refusal else given
        if self._given:
            self._prior.follow(self._given)
        self._smooth_up(segmented.up, elapsed_s)
        self._since_feet_s += elapsed_s
        self._feet.wait(elapsed_s)

        seen = self._look(segmented, elapsed_s)
        self.in_view = seen is not None
        self._choose(seen or self._from_feet(), elapsed_s)
        return self.floor

    def learn_from_feet(self, segmented: Segmented, bodies: list[Body]) -> bool:
        """Note where people stand, for the next frames. True if that gives this frame its first real floor."""
        if self.in_view or not bodies or self._since_feet_s < _FEET_PERIOD_S:
            return False
        self._since_feet_s = 0.0
        height_only = self._given is not None and has_no_pitch(self._given)
        guess = self._given if self._given and not height_only else self._guess()
        before = self._from_feet()
        level = (before.floor if before else guess).level_from_optical
        footings = find_footings(segmented.grid, segmented.camera, [body.position for body in bodies], level)
        self._feet.add(bodies, footings, guess, self._given.height_m if self._given and height_only else None)
        if before or not self._from_feet():
            return False
        self._choose(self._from_feet(), 0.0)
        return True

    def _look(self, segmented: Segmented, elapsed_s: float) -> FloorEstimate | None:
        """The floor in the depth, unless there is reason to take it for something else."""
        finder, given = self._finder, self._given
        if finder.estimate and self._up and not given and angle_deg(finder.estimate.floor.up, self._up) > _WALL_DEG:
            finder.reset()
        finder.update(segmented.grid, segmented.camera, elapsed_s, self._cones(segmented))
        seen = finder.estimate
        if not (seen and given):
            return seen
        if not (finder.sees_floor and may_be_the_floor(given, seen)):
            return None
        return None if is_other_level(given, seen) and finder.shows(given) else seen

    def _cones(self, segmented: Segmented) -> list[Cone]:
        """Where to seek a new floor.

        From straight above, a floor looks just as a wall does from the front. Such a plane is taken only if it was
        given, or if there is somebody in view by whom to tell.
        """
        cones = []
        if self._given and not has_no_pitch(self._given):
            cones.append(Cone(self._given.up, _NEAR_COSINE))
        if self._up is None or dot(self._up, UPRIGHT.axis) > _NEAR_COSINE:
            cones.append(UPRIGHT)
        elif self._given or np.count_nonzero(segmented.maps[0] > _PERSON) >= _PERSON_CELLS:
            cones.append(Cone(self._up, _NEAR_COSINE))
        else:
            cones.append(Cone(self._up, _NEAR_COSINE, UPRIGHT.least_upright))
        return cones

    def _guess(self) -> Floor:
        return Floor((*(self._up or _LEVEL_UP), 1.0))

    def _from_feet(self) -> FloorEstimate | None:
        whole_floor_given = self._given is not None and not has_no_pitch(self._given)
        return None if whole_floor_given and self._feet.sightings < _SIGHTINGS_TO_OVERRULE else self._feet.estimate

    def _choose(self, seen: FloorEstimate | None, elapsed_s: float) -> None:
        given = self._given
        if given:
            self.estimate = self._prior.weigh(given, seen, elapsed_s) if seen else self._prior.unseen(given)
        else:
            self.estimate = seen
        self.warning = self._remark or (self._prior.warning if given else None)

    def _smooth_up(self, up: Vector, elapsed_s: float) -> None:
        share = 1 - math.exp(-elapsed_s / _UP_MEMORY_S)
        self._up = unit(shifted(scaled(self._up or up, 1 - share), up, share))
