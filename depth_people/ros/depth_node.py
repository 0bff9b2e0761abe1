"""What people_node and mask_node share: the newest frame in, parameters, pausing and diagnostics."""

import time
from collections.abc import Sequence
from typing import Any

from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.parameter import Parameter
from std_srvs.srv import SetBool

from depth_people.errors import InputError
from depth_people.reading.decoder import warm_up_decoders
from depth_people.ros.convert import fill, message_class
from depth_people.ros.health import ERROR, OK, WARN, Health
from depth_people.ros.inputs import Inputs
from depth_people.ros.parameters import Parameters
from depth_people.ros.subscriptions import LATCHED
from depth_people.sensor.frame import Frame
from depth_people.settings import Decoding, Mounting, Topics
from depth_people.writing.topics import LABEL_INFO, label_info

_FOLLOW_S, _REPORT_S = 0.2, 1.0


class DepthNode(Node):
    """A subclass gives `process`, `wanted` and `warm_up`. It subscribes only when `start` is called."""

    finished = False

    def __init__(self, name: str, declarations: Sequence[type]) -> None:
        super().__init__(name)
        self.settings = Parameters(self, [*declarations, Topics, Decoding, Mounting], self.apply)
        self.inputs = Inputs(self, self._on_message)
        self.inputs.choices(self.settings[Topics])
        self.health = Health(self)

    def warm_up(self) -> None:
        """Compile every kernel."""
        self.get_logger().info("loading; the first start also compiles the kernels")
        warm_up_decoders()

    def start(self) -> None:
        """Subscribe, and begin to report."""
        topic, kind = LABEL_INFO
        self.create_publisher(message_class(kind), topic, LATCHED).publish(fill(message_class(kind)(), label_info()))
        self.create_service(SetBool, "~/enable", self._enable)
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self.create_timer(_FOLLOW_S, self._follow, clock=steady)
        self.create_timer(_REPORT_S, self._report, clock=steady)
        self.health.restart()
        self._follow()
        self.get_logger().info("ready")

    def apply(self, changed: Any) -> None:
        """Take changed settings, or raise."""
        if isinstance(changed, Topics):
            self.inputs.choices(changed)
            self.health.restart()

    def wanted(self) -> bool:
        """Whether anyone subscribes to an output."""
        raise NotImplementedError

    def process(self, frame: Frame) -> None:
        """Publish the frame's results."""
        raise NotImplementedError

    def state(self) -> tuple[str, dict[str, str]]:
        """A warning about the last results, if any, and details for the diagnostics."""
        return "", {}

    def unreadable(self, error: Exception) -> None:
        """A message could not even be deserialised."""
        self.health.malformed(str(error))

    def _on_message(self, message: Any) -> None:
        began = time.perf_counter()
        if not self.health.lately("received"):
            self.health.restart()  # camera_info may be a moment behind a driver's first frames
        self.health.count("received")
        for newer in self.inputs.depth.take():
            message = newer
            self.health.count("received")
            self.health.count("skipped")
        if not (self.settings[Topics].enabled and self.wanted()):
            return
        try:
            frame = self.inputs.frame(message, self.settings[Decoding], self.settings[Mounting])
            if frame is None:
                return
            self.process(frame)
        except (InputError, OSError) as error:
            self.health.malformed(f"{self.inputs.depth.topic}: {error}")
            return
        self.health.processed(time.perf_counter() - began, (self.get_clock().now().nanoseconds - frame.stamp_ns) / 1e9)

    def _follow(self) -> None:
        self.inputs.follow(self.settings[Topics], self.settings[Mounting])

    def _enable(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        response.success = self.set_parameters([Parameter("enabled", value=request.data)])[0].successful
        response.message = "running" if request.data else "paused"
        return response

    def _report(self) -> None:
        depth, health, topics = self.inputs.depth, self.health, self.settings[Topics]
        warning, details = self.state()
        if not topics.enabled:
            level, summary = OK, "paused"
        elif health.lately("processed"):
            level, summary = (WARN, warning) if warning else (OK, f"processing {depth.topic}")
        elif health.lately("malformed"):
            level, summary = ERROR, f"every frame is dropped: {health.fault}"
        elif health.lately("received") and not self.wanted():
            level, summary = OK, "idle: nobody subscribes to an output"
        elif health.starting or (health.lately("received") and not self.inputs.lacks_info):
            level, summary = OK, "waiting for depth"
        else:
            level, summary = ERROR, self.inputs.why_silent(topics, arriving=health.lately("received"))
        reliability = "reliable" if depth.reliable else "best effort"
        health.report(level, summary, {"input": depth.topic, "reliability": reliability, **details})
