"""What people_node and mask_node share: the newest frame in, parameters, pausing and diagnostics."""

import time
from collections.abc import Sequence
from enum import Enum
from typing import Any

from rclpy.executors import Executor
from rclpy.node import Node
from rclpy.parameter import Parameter
from std_srvs.srv import SetBool

from depth_people.errors import InputError
from depth_people.reading.decoder import warm_up_decoders
from depth_people.ros.health import ERROR, OK, WARN, Findings, Health
from depth_people.ros.inputs import Inputs
from depth_people.ros.outlet import Outlet
from depth_people.ros.parameters import Parameters
from depth_people.ros.subscriptions import LATCHED, wait_for_work
from depth_people.sensor.frame import Frame, stamp_ns
from depth_people.settings import Decoding, Mounting, Topics
from depth_people.writing.topics import LABEL_INFO, label_info

_TICK_S = 0.1  # how soon a new subscriber or a signal is noticed
_FOLLOW_S = 0.2  # between looks at who is publishing, while no frames come
_REPORT_S = 1.0
_OCCASIONAL_S = 0.2


class Demand(Enum):
    """Which frames the subscribers need."""

    NONE = 0
    OCCASIONAL = 1
    ALL = 2


class DepthNode(Node):
    """A subclass gives `process`, `demand` and `warm_up`. After `start`, call `step` again and again."""

    finished = False

    def __init__(self, name: str, declarations: Sequence[type]) -> None:
        super().__init__(name)
        self.settings = Parameters(self, [*declarations, Topics, Decoding, Mounting], self.apply)
        self.health = Health(self)
        self.inputs = Inputs(self, self.health.malformed)
        self._label_info = Outlet(self, *LABEL_INFO, qos=LATCHED)
        self._frames_wanted = False
        self._follow_due = 0.0
        self._report_due = 0.0
        self._occasional_due = 0.0
        self._refusal = ""  # why the node could not subscribe

    def warm_up(self) -> None:
        """Check the topics against the outputs, and compile every kernel."""
        self.inputs.choose(self.settings[Topics])
        self.get_logger().info("loading; the first start also compiles the kernels")
        warm_up_decoders()

    def start(self) -> None:
        """Subscribe, and begin to report."""
        self._label_info.publish(label_info())
        self.create_service(SetBool, "~/enable", self._enable)
        self.health.restart()
        self.follow()
        self._report_due = time.monotonic() + _REPORT_S
        self.get_logger().info("ready")

    def step(self, executor: Executor) -> None:
        """Wait a moment for a frame or a request, and do whatever is due."""
        if wait_for_work(self, self.inputs.depth, _TICK_S):
            executor.spin_once(timeout_sec=0)
        demand = self.demand() if self.settings[Topics].enabled else Demand.NONE
        arrived = self._take_frames(demand)

        now = time.monotonic()
        frames_wanted = demand is not Demand.NONE
        if frames_wanted != self._frames_wanted:
            self._frames_wanted = frames_wanted
            self._follow_due = now
            self.health.restart()
        if now >= self._report_due:
            self._report_due = now + _REPORT_S
            self.follow()
            self._report()
        elif now >= self._follow_due and not (arrived and frames_wanted):
            self.follow()

    def apply(self, changed: Any) -> None:
        """Take changed settings, or raise."""
        if isinstance(changed, Topics):
            self.inputs.choose(changed)
            self.inputs.depth.close()
            self.health.restart()

    def follow(self) -> None:
        """Adapt to who is publishing."""
        self._follow_due = time.monotonic() + _FOLLOW_S
        try:
            self.inputs.follow(self.settings[Mounting], self._frames_wanted)
            self._refusal = ""
        except InputError as error:
            self._refusal = str(error)

    def demand(self) -> Demand:
        """Which frames are worth the work. With none, the node does not even subscribe to them."""
        raise NotImplementedError

    def process(self, frame: Frame, header_stamp_ns: int) -> None:
        """Publish the frame's results, with the stamp that its message had."""
        raise NotImplementedError

    def findings(self) -> Findings:
        """What to report about the last results."""
        raise NotImplementedError

    def _take_frames(self, demand: Demand) -> bool:
        """Process the newest frame if it is needed. Returns whether any had arrived."""
        began = time.monotonic()
        needed = demand is Demand.ALL or (demand is Demand.OCCASIONAL and began >= self._occasional_due)
        waiting = self.inputs.depth.take(raw=not needed)
        if not waiting:
            return False
        if not self.health.lately("received"):
            self.health.restart()  # camera_info may be a moment behind a driver's first frames
        self.health.count("received", len(waiting))
        if needed:
            self.health.count("skipped", len(waiting) - 1)
            self._occasional_due = began + _OCCASIONAL_S
            self._answer(waiting[-1], began)
        return True

    def _answer(self, message: Any, began: float) -> None:
        try:
            frame = self.inputs.frame(message, self.settings[Decoding], self.settings[Mounting])
            if frame is None:
                return
            self.process(frame, stamp_ns(message.header))
        except (InputError, OSError) as error:
            self.health.malformed(f"{self.inputs.topic}: {error}")
            return
        age_s = (self.get_clock().now().nanoseconds - frame.stamp_ns) / 1e9
        self.health.processed(time.monotonic() - began, age_s)

    def _enable(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        response.success = self.set_parameters([Parameter("enabled", value=request.data)])[0].successful
        response.message = "running" if request.data else "paused"
        return response

    def _report(self) -> None:
        findings = self.findings()
        details = {
            "input": self.inputs.topic,
            "reliability": "reliable" if self.inputs.depth.reliable else "best effort",
            **findings.details,
        }
        level, summary = self._state(findings)
        self.health.report(level, summary, findings._replace(details=details))

    def _state(self, findings: Findings) -> tuple[bytes, str]:
        health = self.health
        arriving = health.lately("received")
        if not self.settings[Topics].enabled:
            return OK, "paused"
        if self._refusal:
            return ERROR, self._refusal
        if not self._frames_wanted and self.inputs.has_publisher:
            healthy = "idle: nobody subscribes to an output"
        elif health.lately("processed"):
            healthy = f"processing {self.inputs.topic}"
        elif health.lately("malformed"):
            return ERROR, f"every frame is dropped: {health.fault}"
        elif health.starting or (arriving and not self.inputs.lacks_info):
            healthy = "waiting for depth"
        else:
            return ERROR, self.inputs.why_silent(arriving)
        return (WARN, "; ".join(findings.warnings)) if findings.warnings else (OK, healthy)
