"""The topics of REP-155's bodies, which come and go with the tracks."""

from rclpy.node import Node

from depth_people.errors import InputError
from depth_people.ros.outlet import Outlet
from depth_people.sensor.observation import Observation
from depth_people.writing import messages
from depth_people.writing.hri_bodies import BODY_TOPICS, TRACKED, body_frames, body_id
from depth_people.writing.messages import Message


class Humans:
    """A body is a confirmed track, seen or hidden. Raises InputError if hri_msgs is not installed."""

    def __init__(self, node: Node) -> None:
        self._node = node
        try:
            self._tracked = Outlet(node, *TRACKED)
        except ImportError as error:
            raise InputError(
                "hri:=true needs hri_msgs: `sudo apt install ros-$ROS_DISTRO-hri-msgs`, "
                "or build https://github.com/ros4hri/hri_msgs in your workspace"
            ) from error
        self._names: dict[int, str] = {}
        self._outlets: dict[int, dict[str, Outlet]] = {}

    def wanted(self) -> bool:
        """Whether anybody subscribes to the list or to a body."""
        outlets = (outlet for body in self._outlets.values() for outlet in body.values())
        return bool(self._tracked.subscribers()) or any(outlet.subscribers() for outlet in outlets)

    def publish(self, seen: Observation) -> None:
        """The list, and whatever is subscribed to of each body."""
        visible = {person.id: person for person in seen.result.people if person.confirmed}
        people = visible | {person.id: person for person in seen.result.hidden}
        self._keep_only(list(people))
        self._tracked.publish({"header": messages.header_of(seen.frame), "ids": list(self._names.values())})
        for number, person in people.items():
            for name, topic in BODY_TOPICS.items():
                outlet = self._outlets[number][name]
                if outlet.subscribers() and (number in visible or not topic.needs_sight):
                    outlet.publish(topic.make(seen, person))

    def frames(self, seen: Observation) -> Message:
        """tf2_msgs/TFMessage of the bodies that were last published."""
        return body_frames(seen, self._names)

    def clear(self) -> None:
        """End every body, since no more frames come."""
        if self._names:
            self._keep_only([])
            now_ns = self._node.get_clock().now().nanoseconds
            self._tracked.publish({"header": messages.header(now_ns, ""), "ids": []})

    def close(self) -> None:
        """Take every topic away."""
        self.clear()
        self._tracked.close()

    def _keep_only(self, numbers: list[int]) -> None:
        for number in self._names.keys() - numbers:
            del self._names[number]
            for outlet in self._outlets.pop(number).values():
                outlet.close()
        for number in numbers:
            if number not in self._names:
                body = body_id(self._node.get_namespace(), number, taken=self._names.values())
                self._names[number] = body
                self._outlets[number] = {
                    name: Outlet(self._node, f"humans/bodies/{body}/{name}", topic.kind)
                    for name, topic in BODY_TOPICS.items()
                }
