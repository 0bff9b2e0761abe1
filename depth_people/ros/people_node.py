"""people_node: the whole pipeline."""

from dataclasses import replace
from typing import Any

from depth_people.ros.depth_node import Demand, DepthNode
from depth_people.ros.health import Findings
from depth_people.ros.humans import Humans
from depth_people.ros.outlet import Outlet
from depth_people.sensor.feed import SensorPipeline
from depth_people.sensor.frame import Frame
from depth_people.sensor.observation import Observation
from depth_people.settings import Display, Mounting, Settings, Topics
from depth_people.writing.messages import TF, Message
from depth_people.writing.topics import outputs

_STALE_TF_S = 1.0
_TF_QUEUED = 100
_TRACKS = "people/tracks"
_NO_PEOPLE_MSGS = (
    "somebody subscribes to people/tracks, which needs people_msgs: build it from the ros2 branch of "
    "https://github.com/wg-perception/people in your workspace, or read people/motion"
)
_NO_FLOOR = "no floor in view: tilt the camera down, or set base_frame, camera_height_m or rotation_deg"


class PeopleNode(DepthNode):
    """Makes each output only while somebody subscribes to it."""

    def __init__(self) -> None:
        super().__init__("people_node", [Settings, Display])
        self._sensor = SensorPipeline(self.settings[Settings])
        self._last: Observation | None = None
        self._humans: Humans | None = None
        self._arrange_outputs(self.settings[Display], self.settings[Mounting])
        self._tf_outlets = {"/tf": Outlet(self, "/tf", TF, _TF_QUEUED)}
        self._outlets: dict[str, Outlet] = {}
        for topic, output in self._outputs.items():
            try:
                self._outlets[topic] = Outlet(self, topic, output.kind)
            except ImportError:
                if topic != _TRACKS:
                    raise

    def warm_up(self) -> None:
        super().warm_up()
        self._sensor.pipeline.warm_up()

    def apply(self, changed: Any) -> None:
        super().apply(changed)
        if isinstance(changed, Settings):
            self._sensor.pipeline.settings = changed
        elif isinstance(changed, Display):
            self._arrange_outputs(changed, self.settings[Mounting])
        elif isinstance(changed, Topics | Mounting):
            self._sensor.pipeline.reset()
            self._last = None
            mounting = changed if isinstance(changed, Mounting) else self.settings[Mounting]
            self._arrange_outputs(self.settings[Display], mounting)

    def follow(self) -> None:
        super().follow()
        robots_tf = self.inputs.tf.live_topic
        if robots_tf not in self._tf_outlets:
            self._tf_outlets[robots_tf] = Outlet(self, robots_tf, TF, _TF_QUEUED)
        if not self.health.lately("processed"):
            self._last = None
        if self._humans and self._last is None:
            self._humans.clear()

    def demand(self) -> Demand:
        """On a robot TF always has listeners. If there are no others, the floor frame is renewed now and then."""
        if any(outlet.subscribers() for outlet in self._outlets.values()):
            return Demand.ALL
        if self._humans and (self._humans.wanted() or self._heard_tf_outlets()):
            return Demand.ALL
        if self.settings[Display].floor_frame and self._heard_tf_outlets():
            return Demand.OCCASIONAL
        return Demand.NONE

    def process(self, frame: Frame, header_stamp_ns: int) -> None:
        self._last = seen = self._sensor.process(frame, self.settings[Mounting].rotation_deg)
        if header_stamp_ns != frame.stamp_ns:
            seen = replace(seen, frame=replace(seen.frame, stamp_ns=header_stamp_ns))
        tf_outlets = self._heard_tf_outlets()
        if tf_outlets:
            _publish_frames(self._own_frames(seen), tf_outlets)
        for topic, outlet in self._outlets.items():
            if outlet.subscribers():
                outlet.publish(self._outputs[topic].make(seen))
        if self._humans:
            self._humans.publish(seen)
            if tf_outlets:
                _publish_frames(self._humans.frames(seen), tf_outlets)

    def findings(self) -> Findings:
        found = self._findings_of(self._last) if self._last else Findings([], [], {})
        if _TRACKS not in self._outlets and self.count_subscribers(self.resolve_topic_name(_TRACKS)):
            found.warnings.append(_NO_PEOPLE_MSGS)
        return found

    def _findings_of(self, seen: Observation) -> Findings:
        frame = seen.frame
        floor = seen.upright.floor
        mounting = self.settings[Mounting]
        targets = mounting.base_frame, mounting.fixed_frame
        lag_s = max(self.inputs.tf.tree.lag_s(target, frame.frame_id, frame.stamp_ns) for target in targets)
        details = {
            "people": str(len(seen.upright.people)),
            "floor": floor.source if floor else "none",
            "tracking frame": frame.frame_id if frame.pose is None else mounting.fixed_frame,
            "TF topic": self.resolve_topic_name(self.inputs.tf.topic),
            "TF lag (ms)": f"{1000 * lag_s:.0f}",
        }
        warnings = list(seen.warnings)
        if seen.upright.floor_warning:
            warnings.append(seen.upright.floor_warning)
        if floor:
            details["camera"] = f"{floor.height_m:.2f} m up, {floor.pitch_down_deg:.1f} degrees down"
        else:
            warnings.append(_NO_FLOOR)
        if lag_s > _STALE_TF_S:
            warnings.append("TF is over a second behind the depth; its last pose is used")
        return Findings(warnings, list(seen.notes), details)

    def _arrange_outputs(self, display: Display, mounting: Mounting) -> None:
        if display.hri and not self._humans:
            self._humans = Humans(self)
        elif self._humans and not display.hri:
            self._humans.close()
            self._humans = None
        floor_frame = display.floor_frame and f"{self.get_namespace()}/{display.floor_frame}".lstrip("/")
        self._outputs = outputs(display.caption, floor_frame, mounting.fixed_frame)
        self._own_frames = self._outputs.pop("/tf").make

    def _heard_tf_outlets(self) -> list[Outlet]:
        """Our frames are named after the namespace, so they can go on the shared /tf as well as on a robot's own."""
        own_readers = self.inputs.tf.own_readers
        return [outlet for outlet in self._tf_outlets.values() if outlet.subscribers() > own_readers(outlet.topic)]


def _publish_frames(message: Message, outlets: list[Outlet]) -> None:
    if message["transforms"]:
        for outlet in outlets:
            outlet.publish(message)
