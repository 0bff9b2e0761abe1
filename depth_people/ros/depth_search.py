"""Finding the only depth stream in a node's namespace."""

import re
import time
from typing import Any

from rclpy.node import Node

from depth_people.errors import InputError
from depth_people.reading.bag_topics import depth_topic
from depth_people.reading.decoder import Decoder
from depth_people.ros.subscriptions import Subscription
from depth_people.settings import Decoding
from depth_people.writing.messages import CLOUD, COMPRESSED, IMAGE

DEPTH_KINDS = IMAGE, COMPRESSED, CLOUD
_OUR_OUTPUT = re.compile(r"/(people/(mask|instances|overlay|cloud|obstacles)|scene/depth|humans/bodies/.+)$")
_PATIENCE_S = 2.0  # for a new topic's first message, and for the rest of its driver's topics to appear


def published_streams(node: Node) -> dict[str, str]:
    """The type of every image or cloud topic that has a publisher, but for those of our own nodes."""
    streams = {}
    for topic, kinds in node.get_topic_names_and_types():
        kind = next((kind for kind in kinds if kind in DEPTH_KINDS), None)
        if kind and not _OUR_OUTPUT.search(topic) and node.count_publishers(topic):
            streams[topic] = kind
    return streams


class DepthSearch:
    """Only a message says whether an image is depth, so it reads one from each topic, and chooses as for a bag."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._listening: dict[str, Subscription] = {}
        self._firsts: dict[str, Any] = {}  # None for a cloud that is no camera's
        self._streams: dict[str, str] = {}
        self._changed = 0.0
        self._heard = False
        self._chosen = ""

    def follow(self) -> tuple[str, str] | None:
        """The topic and its type, if there is just one. It is kept when a second camera appears."""
        streams = self._candidates()
        if streams != self._streams:
            self._forget_all_but(streams)
            self._streams = streams
            self._changed = time.monotonic()
            self._heard = True
        for topic in streams.keys() - self._firsts.keys():
            self._listen(topic)
        if self._heard and time.monotonic() - self._changed > _PATIENCE_S:
            self._heard = False
            self._chosen = self._only_one() or self._chosen
        return (self._chosen, streams[self._chosen]) if self._chosen in streams else None

    def close(self) -> None:
        """Stop listening, and forget."""
        self._forget_all_but({})
        self._streams = {}
        self._chosen = ""

    def _candidates(self) -> dict[str, str]:
        """Without the compressed copies of an image, which a driver makes only when they are asked for."""
        streams = published_streams(self._node)
        namespace = self._node.get_namespace().rstrip("/") + "/"
        return {
            topic: kind
            for topic, kind in streams.items()
            if topic.startswith(namespace) and not (kind == COMPRESSED and topic.rpartition("/")[0] in streams)
        }

    def _listen(self, topic: str) -> None:
        if topic not in self._listening:
            self._listening[topic] = Subscription(self._node, depth=1)
        self._listening[topic].follow(topic, self._streams[topic])
        for message in self._listening[topic].take():
            self._listening.pop(topic).close()
            usable = self._streams[topic] != CLOUD or _is_a_cameras(message)
            self._firsts[topic] = message if usable else None
            self._heard = True
            break

    def _only_one(self) -> str:
        try:
            return depth_topic({topic: first for topic, first in self._firsts.items() if first is not None}) or ""
        except InputError:
            return ""

    def _forget_all_but(self, streams: dict[str, str]) -> None:
        for topic in self._listening.keys() - streams.keys():
            self._listening.pop(topic).close()
        self._firsts = {topic: first for topic, first in self._firsts.items() if topic in streams}


def _is_a_cameras(cloud: Any) -> bool:
    """A lidar's cloud is not."""
    try:
        Decoder(Decoding()).decode(cloud)
    except InputError:
        return False
    return True
