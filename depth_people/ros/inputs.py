"""A node's depth, camera_info and TF subscriptions."""

from collections.abc import Callable
from typing import Any

from rclpy.node import Node

from depth_people.errors import InputError
from depth_people.reading.decoder import Decoder, info_topic_beside
from depth_people.ros.subscriptions import Subscription
from depth_people.sensor.frame import Frame
from depth_people.sensor.placement import place
from depth_people.sensor.transforms import TransformTree
from depth_people.settings import Decoding, Mounting, Topics

IMAGE, COMPRESSED, CLOUD = (f"sensor_msgs/msg/{name}" for name in ("Image", "CompressedImage", "PointCloud2"))
_FRAMES_QUEUED = 3  # only the newest is used; the others are there to be counted
_TF_QUEUED = 300


class Inputs:
    """`on_message` is called with each depth message that the executor takes."""

    def __init__(self, node: Node, on_message: Callable[[Any], None]) -> None:
        self._node = node
        self.depth = Subscription(node, _FRAMES_QUEUED, on_message)
        self._info = Subscription(node, 1)
        self._tf = {static: Subscription(node, _TF_QUEUED) for static in (True, False)}
        self._decoder = Decoder(Decoding())
        self.transforms = TransformTree()

    def choices(self, topics: Topics) -> list[tuple[str, str]]:
        """The topics to try, in order, each with its usual type. Raises InputError if a name is invalid."""
        image, points = self._resolve(topics.depth_topic), self._resolve(topics.points_topic)
        self._resolve(topics.camera_info_topic or "camera_info")
        forms = {"image": (image, IMAGE)}
        for codec in ("compressedDepth", "compressed"):
            forms[codec] = self._resolve(f"{image}/{codec}"), COMPRESSED
        forms["points"] = points, CLOUD
        return list(forms.values()) if topics.input == "auto" else [forms[topics.input]]

    def follow(self, topics: Topics, mounting: Mounting) -> None:
        """Bring the subscriptions into line with the settings and with who is publishing."""
        for static, subscription in self._tf.items():
            if mounting.base_frame or mounting.fixed_frame:
                subscription.follow("/tf_static" if static else "/tf", "tf2_msgs/msg/TFMessage", latched=static)
            else:
                subscription.close()
        if not topics.enabled:
            self.depth.close()
            return
        choices = self.choices(topics)
        published = (
            (topic, found.topic_type)
            for topic, _ in choices
            for found in self._node.get_publishers_info_by_topic(topic)
            if found.topic_type in (IMAGE, COMPRESSED, CLOUD)
        )
        unchanged = self.depth.topic in dict(choices)
        topic, kind = next(published, (self.depth.topic, self.depth.kind) if unchanged else choices[0])
        info_topic = self._info_topic(topics, topic)
        if info_topic != self._info.topic:
            self._decoder.info = None
        self._decoder.topic = topic
        self._info.follow(info_topic, "sensor_msgs/msg/CameraInfo", latched=None)
        self.depth.follow(topic, kind)

    def frame(self, message: Any, decoding: Decoding, mounting: Mounting) -> Frame | None:
        """Decode and place a message with the latest camera_info and TF. None until a needed camera_info arrives."""
        self._decoder.decoding = decoding
        for info in self._info.take():
            self._decoder.info = info
        for static, subscription in self._tf.items():
            for transforms in subscription.take():
                self.transforms.add(transforms, static)
        return None if self.lacks_info else place(self._decoder.decode(message), mounting, self.transforms)

    @property
    def lacks_info(self) -> bool:
        """Whether frames can't be used for want of camera_info."""
        return self.depth.kind != CLOUD and self._decoder.info is None and not self._decoder.decoding.fx

    def why_silent(self, topics: Topics, arriving: bool) -> str:
        """The likeliest reason that no frame is ready."""
        if arriving:
            return f"depth arrives, but no camera_info on {self._info.topic}: set camera_info_topic, or fx"
        if any(
            found.topic_type == self.depth.kind for found in self._node.get_publishers_info_by_topic(self.depth.topic)
        ):
            hint = "is the driver stalled, or the bag paused?"
            if not self.depth.reliable:
                hint = "it is best effort, which loses large messages; give it config/fastdds_large_messages.xml"
            return f"{self.depth.topic} has a publisher, but nothing arrives: {hint}"
        others = [
            name
            for name, kinds in self._node.get_topic_names_and_types()
            if {IMAGE, COMPRESSED, CLOUD} & set(kinds) and "/people/" not in name and self._node.count_publishers(name)
        ]
        hint = f"set depth_topic to one of {', '.join(sorted(others))}" if others else "is the driver running?"
        return f"nobody publishes {' or '.join(topic for topic, _ in self.choices(topics))}: {hint}"

    def _resolve(self, name: str) -> str:
        try:
            return self._node.resolve_topic_name(name)
        except RuntimeError as error:
            raise InputError(f"{name!r} is not a valid topic name") from error

    def _info_topic(self, topics: Topics, depth_topic: str) -> str:
        resolve = self._node.resolve_topic_name
        if topics.camera_info_topic or resolve("depth/camera_info") != resolve("depth/camera_info", only_expand=True):
            return resolve(topics.camera_info_topic or "depth/camera_info")
        return resolve(info_topic_beside(depth_topic))
