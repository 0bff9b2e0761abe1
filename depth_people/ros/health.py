"""A node's counts and timings, and its report on /diagnostics and in the log."""

import time
from collections import Counter
from statistics import median

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

OK, WARN, ERROR = DiagnosticStatus.OK, DiagnosticStatus.WARN, DiagnosticStatus.ERROR
_QUIET_S = 3.0
_REPEAT_S = 30.0
_MALFORMED_S = 5.0


class Health:
    """Runs on the monotonic clock, so that it still reports while simulated time stands still."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._counts = Counter(received=0, processed=0, skipped=0, malformed=0)
        self._last: dict[str, float] = {}
        self._timings: list[tuple[float, float]] = []
        self._reported = time.monotonic(), 0
        self._logged = "", 0.0
        self.fault = ""
        self.restart()

    def restart(self) -> None:
        """Give the input time to arrive before silence counts."""
        self._started = time.monotonic()

    def count(self, event: str, times: int = 1) -> None:
        """Count frames received, processed, skipped for a newer one, or malformed."""
        self._counts[event] += times
        self._last[event] = time.monotonic()

    def lately(self, event: str) -> bool:
        """Whether this happened in the last few seconds."""
        return time.monotonic() - self._last.get(event, -_QUIET_S) < _QUIET_S

    @property
    def starting(self) -> bool:
        """Whether it is too early to complain."""
        return time.monotonic() - self._started < _QUIET_S

    def processed(self, seconds: float, age_s: float) -> None:
        """Count a frame that took this long, and whose stamp was this old when its results left."""
        self.count("processed")
        self._timings.append((seconds, age_s))

    def malformed(self, reason: str) -> None:
        """Count a dropped message, and warn unless that was just done."""
        self.count("malformed")
        self.fault = reason
        self._node.get_logger().warning(f"dropped a message: {reason}", throttle_duration_sec=_MALFORMED_S)

    def report(self, level: bytes, summary: str, details: dict[str, str]) -> None:
        """Publish the state. The log gets it when it changes, and now and then while it is bad."""
        now, (then, received) = time.monotonic(), self._reported
        if summary != self._logged[0] or (level != OK and now - self._logged[1] > _REPEAT_S):
            self._logged = summary, now
            if level == OK:
                self._node.get_logger().info(summary)
            else:
                self._node.get_logger().warning(summary)
        values = {**details, "input rate (Hz)": f"{(self._counts['received'] - received) / (now - then):.1f}"}
        values.update({f"frames {event}": str(count) for event, count in self._counts.items()})
        for name, seconds in zip(("processing (ms)", "latency (ms)"), zip(*self._timings, strict=True), strict=False):
            values[name] = f"{1000 * median(seconds):.1f}"
        if self.fault:
            values["last fault"] = self.fault
        self._reported, self._timings = (now, self._counts["received"]), []
        status = DiagnosticStatus(level=level, name=self._node.get_fully_qualified_name(), message=summary)
        status.hardware_id = details["input"]
        status.values = [KeyValue(key=key, value=value) for key, value in values.items()]
        message = DiagnosticArray(status=[status])
        message.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(message)
