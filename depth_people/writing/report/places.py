"""Lines and zones on the floor, and what one track does at them."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

Point = tuple[float, float]

_CLEAR_M = 0.1  # how far past a line or out of a zone a person must be, so that swaying on the edge doesn't count


@dataclass(frozen=True)
class CountingLine:
    """Left and right are as seen from `start`, looking at `end`."""

    name: str
    start: Point
    end: Point

    @cached_property
    def length_m(self) -> float:
        return math.dist(self.start, self.end)

    @cached_property
    def direction(self) -> Point:
        return (self.end[0] - self.start[0]) / self.length_m, (self.end[1] - self.start[1]) / self.length_m


@dataclass(frozen=True)
class Zone:
    """A polygon, with its corners in order."""

    name: str
    corners: tuple[Point, ...]

    @cached_property
    def contour(self) -> np.ndarray:
        return np.array(self.corners, np.float32)


class Places(NamedTuple):
    lines: tuple[CountingLine, ...] = ()
    zones: tuple[Zone, ...] = ()


class Crossing(NamedTuple):
    time_s: float
    direction: str  # to_left or to_right


@dataclass
class Visit:
    first_s: float
    last_s: float


class LineWatch:
    """One track's crossings of one line."""

    def __init__(self, line: CountingLine) -> None:
        self.line = line
        self.crossings: list[Crossing] = []
        self._was_clear_on_left: bool | None = None
        self._last: tuple[float, float, float] | None = None  # time, metres along the line, metres to its left
        self._passed_s: float | None = None  # when the track last changed sides, if that was between the line's ends

    def add(self, time_s: float, point: Point) -> None:
        line = self.line
        x = point[0] - line.start[0]
        y = point[1] - line.start[1]
        ahead_x, ahead_y = line.direction
        along_m = x * ahead_x + y * ahead_y
        left_m = y * ahead_x - x * ahead_y
        is_left = left_m > 0
        if self._last:
            last_s, last_along_m, last_left_m = self._last
            if is_left != (last_left_m > 0):
                share = last_left_m / (last_left_m - left_m)
                is_between_ends = 0 <= last_along_m + share * (along_m - last_along_m) <= line.length_m
                self._passed_s = last_s + share * (time_s - last_s) if is_between_ends else None
        self._last = time_s, along_m, left_m
        if is_left != self._was_clear_on_left and abs(left_m) > _CLEAR_M:
            if self._was_clear_on_left is not None and self._passed_s is not None:
                self.crossings.append(Crossing(self._passed_s, "to_left" if is_left else "to_right"))
            self._was_clear_on_left = is_left


class ZoneWatch:
    """One track's visits to one zone. Somebody who is hidden, and is inside before and after, has stayed."""

    def __init__(self, zone: Zone) -> None:
        self.zone = zone
        self.visits: list[Visit] = []
        self._is_visiting = False
        self._measured_at: Point = 0.0, 0.0
        self._inside_m = 0.0  # from the edge at that point; negative outside

    def add(self, time_s: float, point: Point) -> None:
        if math.dist(point, self._measured_at) >= abs(self._inside_m) - _CLEAR_M:  # else nothing can have changed
            self._measured_at = point
            self._inside_m = cv2.pointPolygonTest(self.zone.contour, point, True)
        if self._inside_m < -_CLEAR_M:
            self._is_visiting = False
        elif self._inside_m >= 0 and self._is_visiting:
            self.visits[-1].last_s = time_s
        elif self._inside_m >= 0:
            self._is_visiting = True
            self.visits.append(Visit(time_s, time_s))
