"""What RViz shows: each person's box, label, facing, velocity and trail; hidden tracks; and the floor."""

import math
from collections import deque
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from depth_people.geometry.rigid import invert, transform_points
from depth_people.sensor.observation import Observation
from depth_people.writing import messages
from depth_people.writing.drawing import colour_of, label_of
from depth_people.writing.messages import Message
from depth_people.writing.places import Whereabouts, fixed_from_level, places

Colour = tuple[float, float, float, float]  # red, green, blue, opacity

# Of visualization_msgs/Marker: four types and an action.
_ARROW = 0
_LINE_STRIP = 4
_LINE_LIST = 5
_TEXT = 9
_DELETE_ALL = 3

_LIFETIME = {"sec": 2}
# RViz 2 draws letters twice z high. A space is x wide, and without x as wide as for letters of 1 m.
_TEXT_SCALE = {"x": 0.05, "y": 0.0, "z": 0.08}
_ARROW_SCALE = {"x": 0.03, "y": 0.08, "z": 0.1}  # the shaft's width, and the head's width and length
_LABEL_ABOVE_M = 0.25
_FACING_M = 0.5
_SHORTEST_ARROW_M = 0.2
_HIDDEN_OPACITY = 0.35
_TRAIL_POINTS = 20
_TRAIL_STEP_M = 0.15
_TRAIL_GAP_S = 2.0
_GREY = 0.55, 0.6, 0.65, 1.0
_WHITE = 1.0, 1.0, 1.0, 1.0
_CAPTION_AT = 1.0, 0.0, 0.1

_CORNERS = list(product((-0.5, 0.5), repeat=3))
_BOX_EDGES = np.array([(a, b) for a in _CORNERS for b in _CORNERS if a < b and math.dist(a, b) == 1])
_GRID_ACROSS = [[(x, -3, 0), (x, 3, 0)] for x in range(9)]
_GRID_ALONG = [[(0, y, 0), (8, y, 0)] for y in range(-3, 4)]
_GRID = np.array(_GRID_ACROSS + _GRID_ALONG, float)


class Markers:
    """Makes each frame's visualization_msgs/MarkerArray, and remembers the trails. A trail ends with its track."""

    def __init__(self, caption: str = "") -> None:
        self.caption = caption
        self._trails: dict[int, deque[np.ndarray]] = {}  # in the fixed frame, if there is one
        self._stamp = 0.0

    def __call__(self, seen: Observation) -> Message:
        result = seen.upright
        sketch = _Sketch(seen)
        visible = places(seen, result.people)
        hidden = places(seen, result.hidden)
        for place in visible:
            _draw_person(sketch, place, label_of(place.person, result.classes))
        for place in hidden:
            _draw_hidden(sketch, place)
        self._draw_trails(sketch, seen, visible + hidden)
        if result.floor:
            sketch.lines("floor", 0, _GREY, _GRID, width_m=0.008)
        if self.caption:
            sketch.text("caption", 0, _WHITE, _CAPTION_AT, self.caption)
        return {"markers": sketch.markers}

    def _draw_trails(self, sketch: "_Sketch", seen: Observation, tracked: list[Whereabouts]) -> None:
        follows_on = 0 <= seen.upright.stamp - self._stamp < _TRAIL_GAP_S
        earlier = self._trails if follows_on else {}
        self._trails = {}
        self._stamp = seen.upright.stamp
        to_fixed = fixed_from_level(seen)
        to_level = invert(to_fixed)
        for place in tracked:
            number = place.person.id
            trail = self._trails[number] = earlier.get(number, deque(maxlen=_TRAIL_POINTS))
            foot = transform_points(to_fixed, place.foot)
            if not trail or math.dist(foot, trail[-1]) > _TRAIL_STEP_M:
                trail.append(foot)
            if len(trail) > 1:
                points = transform_points(to_level, np.array(trail))
                sketch.lines("trails", number, (*colour_of(number), 1.0), points, width_m=0.04, kind=_LINE_STRIP)


class _Sketch:
    """Markers that are drawn in the level frame and posed in the camera's, so that they need no TF."""

    def __init__(self, seen: Observation) -> None:
        self._header = messages.header_of(seen.frame)
        self._frame_from_level = seen.frame_from_level
        self._level_pose = {
            "position": messages.vector(seen.frame_from_level[:3, 3]),
            "orientation": messages.quaternion(seen.frame_from_level),
        }
        self.markers: list[Message] = [{"header": self._header, "action": _DELETE_ALL}]

    def lines(
        self, group: str, number: int, colour: Colour, points: np.ndarray, width_m: float, kind: int = _LINE_LIST
    ) -> None:
        listed = [messages.vector(point) for point in points.reshape(-1, 3).tolist()]
        scale = messages.vector((width_m, 0, 0))
        self._add(group, number, kind, colour, pose=self._level_pose, scale=scale, points=listed)

    def arrow(self, group: str, number: int, colour: Colour, start: ArrayLike, along: ArrayLike) -> None:
        ends = [messages.vector(np.asarray(start)), messages.vector(np.add(start, along))]
        self._add(group, number, _ARROW, colour, pose=self._level_pose, scale=_ARROW_SCALE, points=ends)

    def text(self, group: str, number: int, colour: Colour, at: ArrayLike, words: str) -> None:
        pose = {**self._level_pose, "position": messages.vector(transform_points(self._frame_from_level, at))}
        self._add(group, number, _TEXT, colour, pose=pose, scale=_TEXT_SCALE, text=words)

    def _add(self, group: str, number: int, kind: int, colour: Colour, **fields: object) -> None:
        marker = {
            "header": self._header,
            "ns": group,
            "id": number,
            "type": kind,
            "color": dict(zip("rgba", colour, strict=True)),
            "lifetime": _LIFETIME,
            "points": [],
            "text": "",
        }
        self.markers.append(marker | fields)


def _draw_person(sketch: _Sketch, place: Whereabouts, label: list[str]) -> None:
    """Facing is an arrow from the middle of the box. Velocity is one on the floor, to where they are in a second."""
    number = place.person.id
    colour = *colour_of(number), 1.0
    sketch.lines("boxes", number, colour, _box(place), width_m=0.02)
    sketch.text("labels", number, colour, _above(place), "\n".join(label))
    if place.person.facing:
        forward = _FACING_M * math.cos(place.yaw), _FACING_M * math.sin(place.yaw), 0.0
        sketch.arrow("facing", number, _WHITE, place.centre, forward)
    level_velocity = *place.velocity[:2], 0.0
    if math.hypot(*level_velocity) > _SHORTEST_ARROW_M:
        sketch.arrow("velocity", number, colour, place.foot, level_velocity)


def _draw_hidden(sketch: _Sketch, place: Whereabouts) -> None:
    number = place.person.id
    colour = *colour_of(number), _HIDDEN_OPACITY
    sketch.lines("hidden", number, colour, _box(place), width_m=0.01)
    sketch.text("labels", number, colour, _above(place), f"#{number}\nhidden")


def _box(place: Whereabouts) -> np.ndarray:
    return _BOX_EDGES * place.person.size + place.centre


def _above(place: Whereabouts) -> tuple[float, float, float]:
    x, y, z = place.centre
    return x, y, z + place.person.size[2] / 2 + _LABEL_ABOVE_M
