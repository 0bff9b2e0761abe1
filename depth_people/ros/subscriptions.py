"""Subscriptions that follow their publishers' QoS, and that are read without the executor."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from depth_people.errors import InputError
from depth_people.ros.convert import message_class

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class _NeverRun(ReentrantCallbackGroup):
    """The executor does not wake for what is in this group."""

    def can_execute(self, entity: object) -> bool:
        return False


class _Terms(NamedTuple):
    reliable: bool
    latched: bool


class Subscription:
    """Messages wait in a queue of `depth` until they are taken. `unreadable` is told of any that can't be.

    An executor would serve one message of each topic in turn, and so starve TF behind busy images.
    """

    def __init__(self, node: Node, depth: int, unreadable: Callable[[str], None] = lambda reason: None) -> None:
        self._node = node
        self._depth = depth
        self._unreadable = unreadable
        self._terms = _Terms(reliable=True, latched=False)
        self._overlap: deque[int] = deque(maxlen=2 * depth)  # when the messages taken during a change were sent
        self.readers: dict[_Terms, Any] = {}  # oldest first; more than one only while the newest has yet to deliver
        self.topic = ""
        self.kind = ""

    @property
    def reliable(self) -> bool:
        """Whether lost messages are sent again."""
        return self._terms.reliable

    def follow(self, topic: str, kind: str, latched: bool | None = False) -> None:
        """Subscribe, again if need be: reliably if every publisher is reliable.

        Best effort loses most large messages, and a reliable subscription hears no best-effort publisher.
        With `latched` None, the durability follows the publishers too.
        """
        if (topic, kind) != (self.topic, self.kind):
            self.close()
        publishers = self._node.get_publishers_info_by_topic(topic)
        offers = [publisher.qos_profile for publisher in publishers if publisher.topic_type == kind]
        if self.readers and not offers:
            return
        if latched is None:
            latched = {offer.durability for offer in offers} == {DurabilityPolicy.TRANSIENT_LOCAL}
        terms = _Terms(all(offer.reliability == ReliabilityPolicy.RELIABLE for offer in offers), latched)
        self.readers[terms] = self.readers.pop(terms, None) or self._subscribe(topic, kind, terms)
        self._terms = terms
        self.topic = topic
        self.kind = kind

    def take(self, raw: bool = False) -> list[Any]:
        """The messages that are waiting, oldest first; with `raw`, as bytes that nothing has been spent on."""
        if len(self.readers) > 1 or self._overlap:
            return self._take_during_change(raw)
        return [message for reader in self.readers.values() for message, _ in self._drain(reader, raw)]

    def close(self) -> None:
        """Unsubscribe."""
        self._close_all_but(None)
        self._overlap.clear()
        self.topic = ""
        self.kind = ""

    def _take_during_change(self, raw: bool) -> list[Any]:
        """A new reader hears nothing until it has been matched, so the old one stays until then.

        Meanwhile both may deliver the same message, which is known by the time at which it was sent.
        """
        delivered = {terms: list(self._drain(reader, raw)) for terms, reader in self.readers.items()}
        fresh = []
        for message, sent_ns in sorted(chain(*delivered.values()), key=lambda pair: pair[1]):
            if not sent_ns or sent_ns not in self._overlap:
                self._overlap.append(sent_ns)
                fresh.append(message)
        if len(self.readers) == 1 and fresh:
            self._overlap.clear()
        elif delivered[self._terms]:
            self._close_all_but(self._terms)
        return fresh

    def _subscribe(self, topic: str, kind: str, terms: _Terms) -> Any:
        qos = QoSProfile(
            depth=self._depth,
            reliability=ReliabilityPolicy.RELIABLE if terms.reliable else ReliabilityPolicy.BEST_EFFORT,
            durability=DurabilityPolicy.TRANSIENT_LOCAL if terms.latched else DurabilityPolicy.VOLATILE,
        )
        try:
            return self._node.create_subscription(
                message_class(kind), topic, lambda message: None, qos, callback_group=_NeverRun()
            )
        except rclpy_implementation.RCLError as error:
            raise InputError(f"{topic} can't be read as {kind}: this node has it with another type") from error

    def _drain(self, reader: Any, raw: bool) -> Iterator[tuple[Any, int]]:
        for _ in range(self._depth):
            try:
                taken = reader.handle.take_message(reader.msg_type, raw)
            except UnicodeDecodeError as error:
                self._unreadable(f"{self.topic}: {error}")
                continue
            if taken is None:
                return
            message, info = taken
            yield message, info["source_timestamp"]

    def _close_all_but(self, kept: _Terms | None) -> None:
        for terms in [terms for terms in self.readers if terms != kept]:
            self._node.destroy_subscription(self.readers.pop(terms))


def wait_for_work(node: Node, frames: Subscription, seconds: float) -> bool:
    """Sleep until a frame arrives, the executor has work or the time is up. Returns whether the executor has work.

    An executor's own wait gathers every publisher's events anew each time, which costs a good part of a frame.
    Its work here is the services and, in simulated time, the clock.
    """
    services = list(node.services)
    served = [one for one in node.subscriptions if not isinstance(one.callback_group, _NeverRun)]
    readers = [*frames.readers.values(), *served]
    guards = timers = clients = events = 0
    waiting = rclpy_implementation.WaitSet(
        len(readers), guards, timers, clients, len(services), events, node.context.handle
    )
    for reader in readers:
        waiting.add_subscription(reader.handle)
    for service in services:
        waiting.add_service(service.handle)
    waiting.wait(max(0, round(seconds * 1e9)))
    if waiting.get_ready_entities("service"):
        return True
    return any(one.handle.pointer in waiting.get_ready_entities("subscription") for one in served)
