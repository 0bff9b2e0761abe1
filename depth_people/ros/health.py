"""A node's counts and timings, and its report on /diagnostics and in the log."""

import time
from collections import Counter
from statistics import median
from typing import NamedTuple

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

OK = DiagnosticStatus.OK
WARN = DiagnosticStatus.WARN
ERROR = DiagnosticStatus.ERROR
_QUIET_S = 3.0
_REPEAT_S = 30.0
_MALFORMED_S = 5.0
_MOST_REMEMBERED = 100  # warnings and notes that have been logged


class Findings(NamedTuple):
    """What a node has to say about its results."""

    warnings: list[str]
    notes: list[str]
    details: dict[str, str]


class Health:
    """Runs on the monotonic clock, so that it still reports while simulated time stands still."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._counts = Counter(received=0, processed=0, skipped=0, malformed=0)
        self._last: dict[str, float] = {}
        self._processing_s: list[float] = []
        self._ages_s: list[float] = []
        self._reported_at = time.monotonic()
        self._reported_frames = 0
        self._logged_summary = ""
        self._logged_at = 0.0
        self._said: set[str] = set()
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
        self._processing_s.append(seconds)
        self._ages_s.append(age_s)

    def malformed(self, reason: str) -> None:
        """Count a dropped message, and warn unless that was just done."""
        self.count("malformed")
        self.fault = reason
        self._node.get_logger().warning(f"dropped a message: {reason}", throttle_duration_sec=_MALFORMED_S)

    def report(self, level: bytes, summary: str, findings: Findings) -> None:
        """Publish the state, and log what is new in it."""
        self._log_findings(findings)
        if level != WARN:
            self._log_state(level, summary)
        values = {**findings.details, **self._take_figures()}
        if findings.notes:
            values["notes"] = "; ".join(findings.notes)
        if self.fault:
            values["last fault"] = self.fault
        status = DiagnosticStatus(
            level=level,
            name=self._node.get_fully_qualified_name(),
            message=summary,
            hardware_id=values["input"],
            values=[KeyValue(key=key, value=value) for key, value in values.items()],
        )
        message = DiagnosticArray(status=[status])
        message.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(message)

    def _log_findings(self, findings: Findings) -> None:
        """Each once, however often it comes and goes."""
        if len(self._said) > _MOST_REMEMBERED:
            self._said.clear()
        for warning in findings.warnings:
            if warning not in self._said:
                self._node.get_logger().warning(warning)
        for note in findings.notes:
            if note not in self._said:
                self._node.get_logger().info(note)
        self._said.update(findings.warnings, findings.notes)

    def _log_state(self, level: bytes, summary: str) -> None:
        """When it changes, and now and then while it is an error."""
        now = time.monotonic()
        if summary == self._logged_summary and (level == OK or now - self._logged_at < _REPEAT_S):
            return
        self._logged_summary = summary
        self._logged_at = now
        if level == OK:
            self._node.get_logger().info(summary)
        else:
            self._node.get_logger().warning(summary)

    def _take_figures(self) -> dict[str, str]:
        """The counts so far, and the rate and timings since the last report."""
        now = time.monotonic()
        rate_hz = (self._counts["received"] - self._reported_frames) / (now - self._reported_at)
        figures = {"input rate (Hz)": f"{rate_hz:.1f}"}
        figures.update({f"frames {event}": str(count) for event, count in self._counts.items()})
        if self._processing_s:
            figures["processing (ms)"] = f"{1000 * median(self._processing_s):.1f}"
            figures["latency (ms)"] = f"{1000 * median(self._ages_s):.1f}"
        self._reported_at = now
        self._reported_frames = self._counts["received"]
        self._processing_s.clear()
        self._ages_s.clear()
        return figures
