"""The TF of the robot that a camera is on."""

from pathlib import PurePosixPath

from rclpy.node import Node

from depth_people.ros.subscriptions import Subscription
from depth_people.sensor.transforms import TransformTree
from depth_people.writing.hri_bodies import BODY_FRAME
from depth_people.writing.messages import TF

PLAYED_TF = "depth/tf"  # beside play_node's images, where it can't harm the tree of a live robot
_QUEUED = 300


class TfInput:
    """Robots that share a network keep their TF in their namespaces, often with the same names of frames.

    So the TF nearest to the depth topic is the only one that is read, unless the user has remapped /tf.
    """

    def __init__(self, node: Node) -> None:
        self._node = node
        self._moving = Subscription(node, _QUEUED)
        self._static = Subscription(node, _QUEUED)
        self.tree = TransformTree()
        self.topic = "/tf"  # the one that is read
        self.live_topic = "/tf"  # the one to publish on: the same, unless that is a recording's

    def follow(self, depth_topic: str, wanted: bool) -> None:
        """Bring the subscriptions into line with who is publishing."""
        found = [*self._namespaced_topics(depth_topic), "/tf"]
        self.live_topic = next(topic for topic in found if not topic.endswith(f"/{PLAYED_TF}"))
        if found[0] != self.topic:
            self.topic = found[0]
            self.tree = TransformTree()
        if wanted:
            self._moving.follow(self._node.resolve_topic_name(self.topic), TF)
            self._static.follow(self._node.resolve_topic_name(f"{self.topic}_static"), TF, latched=True)
        else:
            self._moving.close()
            self._static.close()

    def update(self) -> TransformTree:
        """The tree, with all that has arrived. People's frames come and go without end, and are left out."""
        for message in self._static.take():
            self.tree.add(message, static=True)
        for message in self._moving.take():
            if message.transforms and not BODY_FRAME.fullmatch(message.transforms[0].child_frame_id):
                self.tree.add(message, static=False)
        return self.tree

    def own_readers(self, topic: str) -> int:
        """How many of a resolved topic's subscribers are this node itself."""
        return len(self._moving.readers) if topic == self._moving.topic else 0

    def _namespaced_topics(self, depth_topic: str) -> list[str]:
        """The TF topics that are published round the depth topic, then round the node, the nearest first."""
        remapped = self._node.resolve_topic_name("/tf") != "/tf"
        around = [*PurePosixPath(depth_topic).parents, *PurePosixPath(self._node.get_fully_qualified_name()).parents]
        topics = [f"{namespace}/tf" for namespace in dict.fromkeys(around) if namespace.name]
        if remapped:
            topics = [topic for topic in topics if topic.endswith(f"/{PLAYED_TF}")]
        count = self._node.count_publishers
        return [topic for topic in topics if count(topic) or count(f"{topic}_static")]
