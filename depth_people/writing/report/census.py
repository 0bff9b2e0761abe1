"""The pass over a run's frames. A track is written out once it has ended, so memory doesn't grow with the recording."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass, field

from depth_people.reading.people_file import StoredFrame
from depth_people.writing.report.journeys import Journey
from depth_people.writing.report.places import Places, Point
from depth_people.writing.report.tables import ReportTables

MOST_PATHS_DRAWN = 200
_SWEEP_EVERY = 1000  # frames
_ENDED_AFTER_S = 120  # far longer than any tracker setting keeps an id


@dataclass
class LineTotals:
    to_left: int = 0
    to_right: int = 0


@dataclass
class ZoneTotals:
    people: int = 0
    visits: int = 0
    total_s: float = 0.0


@dataclass
class Summary:
    """The content of summary.json. People are confirmed tracks."""

    ground_frame: str
    frames: int = 0
    frames_without_place: int = 0  # they had no floor, or no transform to the fixed frame
    duration_s: float = 0.0
    people: int = 0
    most_at_once: int = 0
    total_dwell_s: float = 0.0
    lines: dict[str, LineTotals] = field(default_factory=dict)
    zones: dict[str, ZoneTotals] = field(default_factory=dict)


class Census:
    """Fills the tables, and keeps the totals and the longest paths."""

    def __init__(self, tables: ReportTables, places: Places, ground_frame: str) -> None:
        self.summary = Summary(
            ground_frame,
            lines={line.name: LineTotals() for line in places.lines},
            zones={zone.name: ZoneTotals() for zone in places.zones},
        )
        self._tables = tables
        self._places = places
        self._journeys: dict[int, Journey] = {}
        self._longest: list[tuple[float, int, list[Point]]] = []  # a heap of length, id and path
        self._time_s = 0.0
        self._last_stamp: float | None = None
        self._second = 0
        self._most_in_second = 0

    def take_in(self, frames: Iterable[StoredFrame]) -> None:
        """All of a run's frames."""
        for frame in frames:
            self._add(frame)
            if self.summary.frames % _SWEEP_EVERY == 0:
                self._end_journeys(unseen_since_s=self._time_s - _ENDED_AFTER_S)
        self._end_journeys(unseen_since_s=self._time_s)
        if self.summary.frames:
            self._tables.add_count(self._second, self._most_in_second)
        self.summary.duration_s = round(self._time_s, 3)

    @property
    def paths(self) -> dict[int, list[Point]]:
        """The longest, by id."""
        return dict(sorted((person_id, path) for _, person_id, path in self._longest))

    def _add(self, frame: StoredFrame) -> None:
        if self._last_stamp is not None:
            self._time_s += max(frame.stamp - self._last_stamp, 0.0)  # where stamps go back, time carries on
        self._last_stamp = frame.stamp
        is_placed = frame.ground_frame == self.summary.ground_frame
        self.summary.frames += 1
        self.summary.frames_without_place += not is_placed
        self._tables.start_frame(frame.frame, self._time_s)
        confirmed = 0
        for person in frame.people:
            journey = self._journeys.get(person.id)
            if journey is None:
                journey = self._journeys[person.id] = Journey(person.id, self._time_s, frame.stamp, self._places)
            point = person.ground if is_placed else None
            journey.add(person, self._time_s, point)
            self._tables.add_sighting(person, point)
            confirmed += person.confirmed
        self._count(confirmed)

    def _count(self, people: int) -> None:
        second = int(round(self._time_s, 3))
        if second != self._second:
            self._tables.add_count(self._second, self._most_in_second)
            self._second = second
            self._most_in_second = 0
        if people > self._most_in_second:
            self._most_in_second = people
            self.summary.most_at_once = max(self.summary.most_at_once, people)

    def _end_journeys(self, unseen_since_s: float) -> None:
        for person_id in sorted(self._journeys):
            journey = self._journeys[person_id]
            if journey.last_s <= unseen_since_s:
                del self._journeys[person_id]
                if journey.confirmed:
                    self._tables.add_journey(journey)
                    self._add_to_totals(journey)
                    self._keep_path(journey)

    def _add_to_totals(self, journey: Journey) -> None:
        summary = self.summary
        summary.people += 1
        summary.total_dwell_s = round(summary.total_dwell_s + journey.last_s - journey.first_s, 3)
        for line_watch in journey.line_watches:
            line = summary.lines[line_watch.line.name]
            line.to_left += sum(crossing.direction == "to_left" for crossing in line_watch.crossings)
            line.to_right += sum(crossing.direction == "to_right" for crossing in line_watch.crossings)
        for watch in journey.zone_watches:
            zone = summary.zones[watch.zone.name]
            zone.people += bool(watch.visits)
            zone.visits += len(watch.visits)
            zone.total_s = round(zone.total_s + sum(visit.last_s - visit.first_s for visit in watch.visits), 3)

    def _keep_path(self, journey: Journey) -> None:
        if journey.path_m is not None:
            heapq.heappush(self._longest, (journey.path_m, journey.id, journey.path))
        if len(self._longest) > MOST_PATHS_DRAWN:
            heapq.heappop(self._longest)
