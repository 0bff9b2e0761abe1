"""The TF tree, from live or recorded messages alike. A look-up never waits."""

from bisect import bisect_left
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from depth_people.geometry.rigid import from_pose, invert
from depth_people.sensor.frame import stamp_ns

_HISTORY = 1000
_REWIND_NS = 10**9
_MAX_FRAMES = 2000
_FURTHEST_M = 1e8
_NORM_TOLERANCE = 0.1  # of a quaternion's squared length


@dataclass
class _Link:
    """A frame's poses in its parent, as x, y, z and a quaternion x, y, z, w, in order of time."""

    parent: str
    static: bool
    rank: int
    stamps: list[int] = field(default_factory=list)
    poses: list[np.ndarray] = field(default_factory=list)

    def add(self, stamp: int, pose: np.ndarray) -> None:
        if self.static or (self.stamps and stamp < self.stamps[-1] - _REWIND_NS):
            self.stamps.clear()
            self.poses.clear()
        at = bisect_left(self.stamps, stamp)
        if at < len(self.stamps) and self.stamps[at] == stamp:
            self.poses[at] = pose
            return
        self.stamps.insert(at, stamp)
        self.poses.insert(at, pose)
        del self.stamps[:-_HISTORY]
        del self.poses[:-_HISTORY]

    def at(self, stamp: int) -> np.ndarray:
        """The transform (4, 4), interpolated, or the nearest in time where `stamp` is outside the history."""
        after = bisect_left(self.stamps, stamp)
        if after in (0, len(self.stamps)):
            return _matrix(self.poses[max(after - 1, 0)])
        first = self.poses[after - 1]
        second = self.poses[after].copy()
        if first[3:] @ second[3:] < 0:  # a quaternion and its negative are one rotation: go the short way
            second[3:] *= -1
        share = (stamp - self.stamps[after - 1]) / (self.stamps[after] - self.stamps[after - 1])
        return _matrix(first + share * (second - first))


class TransformTree:
    """Frames and their poses over time. A frame's history starts anew when its stamps jump back."""

    def __init__(self) -> None:
        self._links: dict[str, _Link] = {}

    def add(self, message: Any, static: bool, rank: int = 0) -> None:
        """Take in a TFMessage, less any transform that is not a finite, rigid motion.

        Where topics name the same frame, the one of the highest `rank` holds: a robot's own, before the global one.
        """
        for stamped in message.transforms:
            child = stamped.child_frame_id.lstrip("/")
            parent = stamped.header.frame_id.lstrip("/")
            link = self._links.get(child)
            pose = _pose(stamped.transform)
            if pose is None or (link and link.rank > rank):
                continue
            if link is None and len(self._links) >= _MAX_FRAMES:
                self._forget_one()
            if link is None or (link.parent, link.static, link.rank) != (parent, static, rank):
                link = _Link(parent, static, rank)
            self._links.pop(child, None)  # so that the links stay in the order of their last update
            self._links[child] = link
            link.add(stamp_ns(stamped.header), pose)

    def lookup(self, target: str, source: str, stamp: int) -> np.ndarray | None:
        """target_from_source (4, 4), or None if the frames are not connected."""
        route = self._route(target, source)
        if route is None:
            return None
        ancestor_from_target, ancestor_from_source = (_chained(links, stamp) for links in route)
        return invert(ancestor_from_target) @ ancestor_from_source

    def lag_s(self, target: str, source: str, stamp: int) -> float:
        """How far the slowest moving link between two frames is behind `stamp`."""
        links = [link for side in self._route(target, source) or () for link in side if not link.static]
        return max([0, *(stamp - link.stamps[-1] for link in links)]) / 1e9

    def links(self, stamp: int) -> list[tuple[str, str, np.ndarray]]:
        """Every (parent, child, parent_from_child)."""
        return [(link.parent, child, link.at(stamp)) for child, link in self._links.items()]

    def _forget_one(self) -> None:
        """The moving frame that was last updated longest ago, such as a face's; a static one only if all are."""
        moving = (child for child, link in self._links.items() if not link.static)
        del self._links[next(moving, next(iter(self._links)))]

    def _route(self, target: str, source: str) -> list[list[_Link]] | None:
        """The links from each of the two frames up to their nearest common ancestor."""
        above_target = self._ancestry(target.lstrip("/"))
        above_source = self._ancestry(source)
        common = next((frame for frame in above_target if frame in above_source), None)
        if common is None:
            return None
        return [[self._links[frame] for frame in side[: side.index(common)]] for side in (above_target, above_source)]

    def _ancestry(self, frame: str) -> list[str]:
        frames = [frame]
        while frames[-1] in self._links and self._links[frames[-1]].parent not in frames:
            frames.append(self._links[frames[-1]].parent)
        return frames


def _pose(transform: Any) -> np.ndarray | None:
    """Written so that NaN fails the tests."""
    t = transform.translation
    q = transform.rotation
    is_finite = abs(t.x) + abs(t.y) + abs(t.z) < _FURTHEST_M
    is_rotation = abs(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < _NORM_TOLERANCE
    return np.array([t.x, t.y, t.z, q.x, q.y, q.z, q.w]) if is_finite and is_rotation else None


def _chained(links: list[_Link], stamp: int) -> np.ndarray:
    transform = np.eye(4)
    for link in links:
        transform = link.at(stamp) @ transform
    return transform


def _matrix(pose: np.ndarray) -> np.ndarray:
    return from_pose(translation=pose[:3], quaternion=pose[3:])
