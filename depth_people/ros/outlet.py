"""A publisher of messages that are given as nested dicts."""

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.qos import QoSProfile

from depth_people.ros.convert import fill, message_class
from depth_people.writing.messages import Message

_QUEUED = 5


class Outlet:
    """Raises ImportError if the type's package is not installed."""

    def __init__(self, node: Node, topic: str, kind: str, qos: QoSProfile | int = _QUEUED) -> None:
        self._node = node
        group = ReentrantCallbackGroup()  # the node's own would keep a trace of every publisher that has been
        self._publisher = node.create_publisher(message_class(kind), topic, qos, callback_group=group)
        self._message = message_class(kind)()
        self.topic = self._publisher.topic_name  # resolved

    def subscribers(self) -> int:
        """How many there are now."""
        return self._publisher.get_subscription_count()

    def publish(self, values: Message) -> None:
        """Send a message with these fields. Give the same ones each time: any other stays as it last was."""
        self._publisher.publish(fill(self._message, values))

    def wait_until_received(self, longest: Duration) -> None:
        """Wait for the reliable subscribers to have all that was sent."""
        self._publisher.wait_for_all_acked(longest)

    def close(self) -> None:
        """Take the topic away."""
        self._node.destroy_publisher(self._publisher)
