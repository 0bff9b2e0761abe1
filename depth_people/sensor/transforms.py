"""The TF tree, from live or recorded messages alike. A look-up never waits."""

from bisect import bisect_left
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from depth_people.geometry.rigid import from_pose
from depth_people.sensor.frame import stamp_ns

_HISTORY = 1000
_REWIND_NS = 10**9
_MAX_FRAMES = 2000


@dataclass
class _Link:
    """A frame's poses in its parent, as x, y, z and a quaternion x, y, z, w, in order of time."""

    parent: str
    static: bool
    stamps: list[int] = field(default_factory=list)
    poses: list[np.ndarray] = field(default_factory=list)

    def add(self, stamp: int, pose: np.ndarray) -> None:
        if self.static or (self.stamps and stamp < self.stamps[-1] - _REWIND_NS):
            self.stamps, self.poses = [], []
        at = bisect_left(self.stamps, stamp)
        end = at + (self.stamps[at : at + 1] == [stamp])
        self.stamps[at:end], self.poses[at:end] = [stamp], [pose]
        del self.stamps[:-_HISTORY], self.poses[:-_HISTORY]

    def at(self, stamp: int) -> np.ndarray:
        """The transform (4, 4), interpolated, or the nearest in time where `stamp` is outside the history."""
        after = bisect_left(self.stamps, stamp)
        if after in (0, len(self.stamps)):
            return _matrix(self.poses[max(after - 1, 0)])
        first, second = self.poses[after - 1], self.poses[after].copy()
        if first[3:] @ second[3:] < 0:
            second[3:] *= -1
        share = (stamp - self.stamps[after - 1]) / (self.stamps[after] - self.stamps[after - 1])
        return _matrix(first + share * (second - first))


class TransformTree:
    """Frames and their poses over time. A frame's history starts anew when its stamps jump back."""

    def __init__(self) -> None:
        self._links: dict[str, _Link] = {}

    def add(self, message: Any, static: bool) -> None:
        """Take in a TFMessage, less any transform that is not a finite, rigid motion."""
        for stamped in message.transforms:
            child, parent = stamped.child_frame_id.lstrip("/"), stamped.header.frame_id.lstrip("/")
            t, q = stamped.transform.translation, stamped.transform.rotation
            if not (
                abs(t.x) + abs(t.y) + abs(t.z) < 1e8 and abs(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 0.1
            ):
                continue
            link = self._links.get(child)
            if link is None and len(self._links) >= _MAX_FRAMES:
                del self._links[next(iter(self._links))]
            if link is None or (link.parent, link.static) != (parent, static):
                link = self._links[child] = _Link(parent, static)
            link.add(stamp_ns(stamped.header), np.array([t.x, t.y, t.z, q.x, q.y, q.z, q.w]))

    def lookup(self, target: str, source: str, stamp: int) -> np.ndarray | None:
        """target_from_source (4, 4), or None if the frames are not connected."""
        route = self._route(target, source)
        if route is None:
            return None
        ends = [np.eye(4), np.eye(4)]
        for side, links in enumerate(route):
            for link in links:
                ends[side] = link.at(stamp) @ ends[side]
        return np.linalg.solve(*ends)

    def lag_s(self, target: str, source: str, stamp: int) -> float:
        """How far the slowest moving link between two frames is behind `stamp`."""
        links = [link for side in self._route(target, source) or () for link in side if not link.static]
        return max([0, *(stamp - link.stamps[-1] for link in links)]) / 1e9

    def links(self, stamp: int) -> list[tuple[str, str, np.ndarray]]:
        """Every (parent, child, parent_from_child)."""
        return [(link.parent, child, link.at(stamp)) for child, link in self._links.items()]

    def _route(self, target: str, source: str) -> tuple[list[_Link], list[_Link]] | None:
        """The links from each frame up to their nearest common ancestor."""
        up, down = self._ancestry(target.lstrip("/")), self._ancestry(source)
        common = next((frame for frame in up if frame in down), None)
        if common is None:
            return None
        first, second = ([self._links[frame] for frame in side[: side.index(common)]] for side in (up, down))
        return first, second

    def _ancestry(self, frame: str) -> list[str]:
        frames = [frame]
        while frames[-1] in self._links and self._links[frames[-1]].parent not in frames:
            frames.append(self._links[frames[-1]].parent)
        return frames


def _matrix(pose: np.ndarray) -> np.ndarray:
    return from_pose(translation=pose[:3], quaternion=pose[3:])
