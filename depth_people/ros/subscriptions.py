"""Subscriptions that follow their publishers' QoS, and that can be read without the executor."""

from collections.abc import Callable, Iterator
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from depth_people.ros.convert import message_class

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class _NeverRun(ReentrantCallbackGroup):
    """The executor does not wake for what is in this group."""

    def can_execute(self, entity: object) -> bool:
        return False


class Subscription:
    """Messages go to `callback` or, without one, wait in a queue of `depth` until they are taken.

    The executor serves one message of each topic in turn, which would starve TF behind a busy image callback.
    """

    def __init__(self, node: Node, depth: int, callback: Callable[[Any], None] | None = None) -> None:
        self._node, self._depth, self._callback = node, depth, callback
        self._group = None if callback else _NeverRun()
        self._inner: Any = None
        self.topic, self.kind, self.reliable, self._latched = "", "", True, False

    def follow(self, topic: str, kind: str, latched: bool | None = False) -> None:
        """Subscribe, again if need be: reliably if every publisher is reliable.

        Best effort loses most large messages, and a reliable subscription hears no best-effort publisher.
        With `latched` None, the durability follows the publishers too.
        """
        offers = [
            found.qos_profile for found in self._node.get_publishers_info_by_topic(topic) if found.topic_type == kind
        ]
        reliable = all(offer.reliability == ReliabilityPolicy.RELIABLE for offer in offers)
        if latched is None:
            latched = {offer.durability for offer in offers} == {DurabilityPolicy.TRANSIENT_LOCAL}
        same_topic = (topic, kind) == (self.topic, self.kind)
        if same_topic and (not offers or (reliable, latched) == (self.reliable, self._latched)):
            return
        self.close()
        qos = QoSProfile(
            depth=self._depth,
            reliability=ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT,
            durability=DurabilityPolicy.TRANSIENT_LOCAL if latched else DurabilityPolicy.VOLATILE,
        )
        callback = self._callback or (lambda message: None)
        self._inner = self._node.create_subscription(
            message_class(kind), topic, callback, qos, callback_group=self._group
        )
        self.topic, self.kind, self.reliable, self._latched = topic, kind, reliable, latched

    def take(self) -> Iterator[Any]:
        """The messages that are waiting, oldest first."""
        for _ in range(self._depth if self._inner else 0):
            with self._inner.handle:
                taken = self._inner.handle.take_message(self._inner.msg_type, False)
            if taken is None:
                return
            yield taken[0]

    def close(self) -> None:
        """Unsubscribe."""
        if self._inner:
            self._node.destroy_subscription(self._inner)
        self._inner, self.topic, self.kind = None, "", ""
