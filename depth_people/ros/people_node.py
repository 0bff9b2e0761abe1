"""people_node: the whole pipeline."""

from typing import Any

from depth_people.ros.convert import fill, message_class
from depth_people.ros.depth_node import DepthNode
from depth_people.sensor.feed import SensorPipeline
from depth_people.sensor.frame import Frame
from depth_people.sensor.observation import Observation
from depth_people.settings import Display, Mounting, Settings, Topics
from depth_people.writing.topics import outputs

_STALE_TF_S = 1.0


class PeopleNode(DepthNode):
    """Makes each output only while somebody subscribes to it."""

    def __init__(self) -> None:
        super().__init__("people_node", [Settings, Display])
        self._sensor = SensorPipeline(self.settings[Settings])
        self._outlets: dict[str, Any] = {}
        self._last: Observation | None = None
        self.apply(self.settings[Display])

    def warm_up(self) -> None:
        super().warm_up()
        self._sensor.pipeline.warm_up()

    def apply(self, changed: Any) -> None:
        super().apply(changed)
        if isinstance(changed, Settings):
            self._sensor.pipeline.settings = changed
        elif isinstance(changed, Display):
            floor_frame = changed.floor_frame and f"{self.get_namespace()}/{changed.floor_frame}".lstrip("/")
            self._outputs = outputs(changed.caption, floor_frame)
            for topic, (kind, _) in self._outputs.items():
                if topic not in self._outlets:
                    self._outlets[topic] = self.create_publisher(message_class(kind), topic, 5)
        elif isinstance(changed, Topics | Mounting):
            self._sensor.pipeline.reset()
            self._last = None
            self.apply(self.settings[Display])

    def wanted(self) -> bool:
        # On a robot /tf always has subscribers, this node among them.
        return any(outlet.get_subscription_count() for topic, outlet in self._outlets.items() if topic != "/tf")

    def process(self, frame: Frame) -> None:
        self._last = seen = self._sensor.process(frame, self.settings[Mounting].rotation_deg)
        for topic, (kind, make) in self._outputs.items():
            if self._outlets[topic].get_subscription_count():
                self._outlets[topic].publish(fill(message_class(kind)(), make(seen)))

    def state(self) -> tuple[str, dict[str, str]]:
        if self._last is None:
            return "", {}
        frame, floor, mounting = self._last.frame, self._last.upright.floor, self.settings[Mounting]
        targets = mounting.base_frame, mounting.fixed_frame
        lag_s = max(self.inputs.transforms.lag_s(target, frame.frame_id, frame.stamp_ns) for target in targets)
        details = {
            "people": str(len(self._last.upright.people)),
            "floor": floor.source if floor else "none",
            "tracking frame": frame.frame_id if frame.pose is None else mounting.fixed_frame,
            "TF lag (ms)": f"{1000 * lag_s:.0f}",
        }
        if floor is None:
            return "no floor in view: tilt the camera down, or set base_frame, camera_height_m or rotation_deg", details
        details["camera"] = f"{floor.height_m:.2f} m up, {floor.pitch_down_deg:.1f} degrees down"
        return "TF is over a second behind the depth; its last pose is used" if lag_s > _STALE_TF_S else "", details
