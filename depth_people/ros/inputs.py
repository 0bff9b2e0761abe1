"""A node's depth, camera_info and TF subscriptions."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from rclpy.node import Node
from rclpy.serialization import deserialize_message

from depth_people.errors import InputError, parsing
from depth_people.reading.decoder import Decoder, info_topic_beside
from depth_people.ros.convert import message_class
from depth_people.ros.depth_search import DEPTH_KINDS, DepthSearch, published_streams
from depth_people.ros.subscriptions import Subscription
from depth_people.ros.tf_input import TfInput
from depth_people.sensor.frame import Frame
from depth_people.sensor.placement import place
from depth_people.settings import Decoding, Mounting, Topics
from depth_people.settings.nodes import CODECS
from depth_people.writing.messages import CLOUD, COMPRESSED, IMAGE, INFO

_FRAMES_QUEUED = 3  # only the newest is used; the others are there to be counted
_STAMP_END = 12  # a serialised message starts with four bytes that name its format, and a header with its stamp


class Inputs:
    """`topic` and `kind` are those of the depth, also while the node does not subscribe to it."""

    def __init__(self, node: Node, unreadable: Callable[[str], None]) -> None:
        self._node = node
        self._info = Subscription(node, 1)
        self._search = DepthSearch(node)
        self._decoder = Decoder(Decoding())
        self._choices: dict[str, str] = {}
        self._given_info_topic = ""
        self._may_search = False
        self._info_content = b""
        self.depth = Subscription(node, _FRAMES_QUEUED, unreadable)
        self.tf = TfInput(node)
        self.topic = ""
        self.kind = ""

    def choose(self, topics: Topics) -> None:
        """Take these topics from the next `follow` on. Raises InputError if the node could not subscribe to them."""
        image = self._resolve(topics.depth_topic)
        forms = {"image": (image, IMAGE)}
        for codec in CODECS:
            forms[codec] = self._resolve(f"{image}/{codec}"), COMPRESSED
        forms["points"] = self._resolve(topics.points_topic), CLOUD
        choices = dict(forms.values() if topics.input == "auto" else [forms[topics.input]])

        info_topic = ""
        if topics.camera_info_topic or self._is_remapped("depth/camera_info"):
            info_topic = self._resolve(topics.camera_info_topic or "depth/camera_info")
        if info_topic in choices:
            raise InputError(f"camera_info_topic is {info_topic}, which is the depth itself: leave it empty")
        if not info_topic and image == info_topic_beside(image):
            raise InputError(f"depth_topic is {image}, which is a camera_info: give the topic of the images")
        published = {publisher.topic_name for publisher in self._node.publishers}
        for topic in published & {info_topic, *choices}:
            raise InputError(f"{topic} is an output of this node, and can't be its input")

        self._choices = choices
        self._given_info_topic = info_topic
        is_default = replace(topics, enabled=True) == Topics()
        self._may_search = is_default and not any(map(self._is_remapped, (topics.depth_topic, topics.points_topic)))

    def follow(self, mounting: Mounting, frames_wanted: bool) -> None:
        """Bring the subscriptions into line with the settings and with who is publishing."""
        topic, kind = self._source()
        if topic != self.topic:
            self.depth.close()
        self.topic = self._decoder.topic = topic
        self.kind = kind
        self.tf.follow(topic, wanted=bool(mounting.base_frame or mounting.fixed_frame))
        info_topic = self._given_info_topic or self._resolve(info_topic_beside(topic))
        if info_topic != self._info.topic:
            self._decoder.info = None
        self._info.follow(info_topic, INFO, latched=None)
        if frames_wanted:
            self.depth.follow(topic, kind)
        else:
            self.depth.close()

    def frame(self, message: Any, decoding: Decoding, mounting: Mounting) -> Frame | None:
        """Decode and place a message with the latest camera_info and TF. None until a needed camera_info arrives.

        A frame without a stamp gets the time of its arrival, so that tracks move and TF is current.
        """
        self._decoder.decoding = decoding
        for serialised in self._info.take(raw=True):
            self._take_info(serialised)
        tree = self.tf.update()
        if self.lacks_info:
            return None
        frame = self._decoder.decode(message)
        if not frame.stamp_ns:
            frame = replace(frame, stamp_ns=self._node.get_clock().now().nanoseconds or time.time_ns())
        return place(frame, mounting, tree)

    @property
    def lacks_info(self) -> bool:
        """Whether frames can't be used for want of camera_info."""
        return self.kind != CLOUD and self._decoder.info is None and not self._decoder.decoding.fx

    @property
    def has_publisher(self) -> bool:
        """Whether anybody offers the depth."""
        return self._published_kind(self.topic) == self.kind

    def why_silent(self, arriving: bool) -> str:
        """The likeliest reason that no frame is ready."""
        if arriving:
            return f"depth arrives, but no camera_info on {self._info.topic}: set camera_info_topic, or fx"
        if self.has_publisher:
            hint = "is the driver stalled, or the bag paused?"
            if not self.depth.reliable:
                hint = "it is best effort, which loses large messages; give it config/fastdds_large_messages.xml"
            return f"{self.topic} has a publisher, but nothing arrives: {hint}"
        others = sorted(published_streams(self._node))
        hint = f"set depth_topic to one of {', '.join(others)}" if others else "is the driver running?"
        return f"nobody publishes {' or '.join(self._choices)}: {hint}"

    def _take_info(self, serialised: bytes) -> None:
        """Only one that differs from the last in more than its stamp is worth deserialising."""
        content = serialised[_STAMP_END:]
        if self._decoder.info is None or content != self._info_content:
            with parsing("a camera_info"):
                self._decoder.info = deserialize_message(serialised, message_class(INFO))
            self._info_content = content

    def _source(self) -> tuple[str, str]:
        """The first choice with a publisher, else the only stream there is, else the one to wait on."""
        for topic in self._choices:
            if kind := self._published_kind(topic):
                self._search.close()
                return topic, kind
        if not self._may_search:
            self._search.close()
        elif found := self._search.follow():
            if found[0] != self.topic:
                self._node.get_logger().info(f"taking {found[0]}, the only depth stream; depth_topic chooses another")
            return found
        if self.topic in self._choices:
            return self.topic, self.kind
        return next(iter(self._choices.items()))

    def _published_kind(self, topic: str) -> str:
        kinds = (publisher.topic_type for publisher in self._node.get_publishers_info_by_topic(topic))
        return next((kind for kind in kinds if kind in DEPTH_KINDS), "")

    def _is_remapped(self, name: str) -> bool:
        return self._resolve(name) != self._node.resolve_topic_name(name, only_expand=True)

    def _resolve(self, name: str) -> str:
        try:
            return self._node.resolve_topic_name(name)
        except RuntimeError as error:
            raise InputError(f"{name!r} is not a valid topic name") from error
