"""What RViz shows: a box, a label and a trail for each person, and the floor."""

from collections import deque
from itertools import product

import numpy as np

from depth_people.geometry.rigid import invert, transform_points
from depth_people.sensor.observation import Observation
from depth_people.writing import messages
from depth_people.writing.drawing import colour_of, label_of
from depth_people.writing.messages import Message

_LINE_STRIP, _LINE_LIST, _TEXT, _DELETE_ALL = 4, 5, 9, 3
_TRAIL_POINTS, _TRAIL_STEP_M, _TRAIL_GAP_S = 20, 0.15, 2.0
_CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))
_EDGES = _CORNERS[
    [end for corner in range(8) for bit in (1, 2, 4) if not corner & bit for end in (corner, corner | bit)]
]
_GRID = np.array([[(x, -3, 0), (x, 3, 0)] for x in range(9)] + [[(0, y, 0), (8, y, 0)] for y in range(-3, 4)])
_GREY = 0.55, 0.6, 0.65


class Markers:
    """Everything is drawn in the level frame and posed in the camera's, so it needs no TF. Trails end with a track."""

    def __init__(self, caption: str = "") -> None:
        self.caption = caption
        self._trails: dict[int, deque[np.ndarray]] = {}  # in the fixed frame, if there is one
        self._stamp = 0.0

    def __call__(self, seen: Observation) -> Message:
        """visualization_msgs/MarkerArray."""
        frame, result, frame_from_level = seen.frame, seen.upright, seen.frame_from_level
        head = messages.header(frame.stamp_ns, frame.frame_id)
        level_pose = {
            "position": messages.vector(frame_from_level[:3, 3]),
            "orientation": messages.quaternion(frame_from_level),
        }
        markers: list[Message] = [{"header": head, "action": _DELETE_ALL}]

        def add(group: str, number: int, kind: int, colour: tuple[float, ...], **fields: object) -> None:
            common = {"header": head, "ns": group, "id": number, "type": kind, "lifetime": {"sec": 2}}
            markers.append({**common, "color": dict(zip("rgba", (*colour, 1.0), strict=True)), **fields})

        def line(
            group: str, number: int, kind: int, colour: tuple[float, ...], points: np.ndarray, width: float
        ) -> None:
            listed = [messages.vector(point) for point in points.reshape(-1, 3).tolist()]
            add(group, number, kind, colour, pose=level_pose, scale={"x": width}, points=listed)

        def text(group: str, number: int, colour: tuple[float, ...], at: np.ndarray, words: str) -> None:
            pose = {**level_pose, "position": messages.vector(transform_points(frame_from_level, at))}
            add(group, number, _TEXT, colour, pose=pose, scale={"z": 0.11}, text=words)

        level_from_upright = np.linalg.solve(frame_from_level, seen.frame_from_upright)
        fixed_from_level = (
            np.eye(4) if frame.pose is None else frame.pose @ frame.frame_from_optical.T @ frame_from_level
        )
        earlier = self._trails if 0 <= result.stamp - self._stamp < _TRAIL_GAP_S else {}
        self._trails, self._stamp = {}, result.stamp
        for person in result.people:
            colour, centre = colour_of(person.id), transform_points(level_from_upright, np.array(person.position))
            rise = np.array([0, 0, person.size[2] / 2])
            line("boxes", person.id, _LINE_LIST, colour, centre + _EDGES * person.size, 0.02)
            text("labels", person.id, colour, centre + rise + (0, 0, 0.2), "\n".join(label_of(person, result.classes)))
            trail = self._trails[person.id] = earlier.get(person.id, deque(maxlen=_TRAIL_POINTS))
            foot = transform_points(fixed_from_level, centre * (1, 1, 0) if result.floor else centre - rise)
            if not trail or np.linalg.norm(foot - trail[-1]) > _TRAIL_STEP_M:
                trail.append(foot)
            if len(trail) > 1:
                line(
                    "trails",
                    person.id,
                    _LINE_STRIP,
                    colour,
                    transform_points(invert(fixed_from_level), np.array(trail)),
                    0.04,
                )
        if result.floor:
            line("floor", 0, _LINE_LIST, _GREY, _GRID, 0.008)
        if self.caption:
            text("caption", 0, (1.0, 1.0, 1.0), np.array([1.0, 0, 0.1]), self.caption)
        return {"markers": markers}
