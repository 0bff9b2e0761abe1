"""What one track did from its first frame to its last, summed up as the frames come."""

import math
from collections import Counter

from depth_people.reading.people_file import StoredPerson
from depth_people.writing.report.places import LineWatch, Places, Point, ZoneWatch

_STRIDE_M = 0.3  # a path is measured in steps of at least this, so that a standing person's jitter adds nothing
_MOST_WAYPOINTS = 2000  # kept for the plan; a longer path keeps every second


class Journey:
    """Times are seconds from the recording's first frame."""

    def __init__(self, person_id: int, time_s: float, stamp: float, places: Places) -> None:
        self.id = person_id
        self.first_s = time_s
        self.last_s = time_s
        self.first_stamp = stamp
        self.frames = 0
        self.confirmed = False
        self.gender = "unknown"
        self.line_watches = [LineWatch(line) for line in places.lines]
        self.zone_watches = [ZoneWatch(zone) for zone in places.zones]
        self._watches: list[LineWatch | ZoneWatch] = [*self.line_watches, *self.zone_watches]
        self._heights_cm = Counter[int]()
        self._waypoints: list[Point] = []
        self._strides_m = 0.0
        self._point: Point = 0.0, 0.0
        self._first_placed_s = 0.0
        self._last_placed_s = 0.0

    def add(self, person: StoredPerson, time_s: float, point: Point | None) -> None:
        """A sighting, at `point` if it has a place in the report's frame."""
        self.last_s = time_s
        self.frames += 1
        self.confirmed |= person.confirmed
        if person.gender != "unknown":  # evidence is pooled along a track, so the latest label knows the most
            self.gender = person.gender
        if person.height_m is not None and person.posture in ("standing", ""):
            self._heights_cm[round(person.height_m * 100)] += 1
        if point:
            self._move(time_s, point)
            for watch in self._watches:
                watch.add(time_s, point)

    @property
    def path(self) -> list[Point]:
        """Empty if the track never had a place."""
        return [*self._waypoints, self._point] if self._waypoints else []

    @property
    def path_m(self) -> float | None:
        return self._strides_m + math.dist(self._waypoints[-1], self._point) if self._waypoints else None

    @property
    def mean_speed_m_s(self) -> float | None:
        placed_s = self._last_placed_s - self._first_placed_s
        path_m = self.path_m
        return path_m / placed_s if path_m is not None and placed_s > 0 else None

    @property
    def height_m(self) -> float | None:
        """The median while standing."""
        remaining = self._heights_cm.total() / 2
        for height_cm, count in sorted(self._heights_cm.items()):
            remaining -= count
            if remaining <= 0:
                return height_cm / 100
        return None

    def _move(self, time_s: float, point: Point) -> None:
        self._point = point
        self._last_placed_s = time_s
        if not self._waypoints:
            self._first_placed_s = time_s
            self._waypoints.append(point)
        elif (stride_m := math.dist(self._waypoints[-1], point)) >= _STRIDE_M:
            self._strides_m += stride_m
            if len(self._waypoints) == _MOST_WAYPOINTS:
                del self._waypoints[1::2]
            self._waypoints.append(point)
