"""play_node: a recording as a live camera."""

import time
from collections.abc import Generator
from contextlib import closing
from pathlib import Path

from rclpy.duration import Duration
from rclpy.executors import Executor
from rclpy.node import Node

from depth_people.data import DEMO_BAG
from depth_people.reading.recording import Recording
from depth_people.ros.outlet import Outlet
from depth_people.ros.parameters import Parameters
from depth_people.ros.tf_input import PLAYED_TF
from depth_people.sensor.frame import Frame
from depth_people.settings import Decoding, Playback, Selection
from depth_people.writing import messages
from depth_people.writing.point_topics import optical_frame_id, optical_links

_TICK_S = 0.05  # how soon a new subscriber or a signal is noticed
_MATCHING_S = 0.5  # for a new listener's other subscriptions, and those to its own outputs, to be matched
_USUAL_GAP_S = 1 / 30
_LONGEST_GAP_S = 1.0


class PlayNode(Node):
    """Plays only while somebody subscribes, and stamps everything with the present, so that a loop never goes back."""

    def __init__(self) -> None:
        super().__init__("play_node")
        self.settings = Parameters(self, [Playback, Selection, Decoding])
        self.finished = False
        self._tf = Outlet(self, PLAYED_TF, messages.TF, qos=100)
        self._info = Outlet(self, "depth/camera_info", messages.INFO, qos=3)
        self._image = Outlet(self, "depth/image", messages.IMAGE, qos=3)
        self._frames = self._read()
        self._logged_notes: set[str] = set()
        self._due: float | None = None  # of the next frame; None while nobody listens

    def warm_up(self) -> None:
        """Read the first frame, so that a bad recording is refused at once."""
        self._next = next(self._frames)

    def start(self) -> None:
        """Begin to play."""
        self.get_logger().info(f"playing {self._recording.path} while {self._image.topic} has a subscriber")

    def step(self, executor: Executor) -> None:
        """Publish a frame if one is due, and else serve requests for a moment."""
        now = time.monotonic()
        if not self._image.subscribers():
            self._due = None
        elif self._due is None:
            self._due = now + _MATCHING_S
        elif now >= self._due:
            self._advance(self._due)
        left_s = _TICK_S if self._due is None else self._due - time.monotonic()
        executor.spin_once(timeout_sec=min(max(left_s, 0.0), _TICK_S))

    def destroy_node(self) -> None:
        self._frames.close()
        super().destroy_node()

    def _read(self) -> Generator[Frame, None, None]:
        playback = self.settings[Playback]
        path = Path(playback.path).expanduser() if playback.path else DEMO_BAG
        while True:
            with closing(Recording(path, self.settings[Decoding], self.settings[Selection])) as self._recording:
                yield from self._recording.frames(self._skipped)
            if not playback.loop:
                return

    def _skipped(self, reason: str) -> None:
        self.get_logger().warning(f"skipped {reason}", throttle_duration_sec=5.0)

    def _advance(self, due: float) -> None:
        frame = self._next
        self._publish(frame)
        following = next(self._frames, None)
        self._log_notes()
        if following is None:
            self._image.wait_until_received(Duration(seconds=1))
            self.finished = True
            return
        recorded_gap_s = (following.stamp_ns - frame.stamp_ns) / 1e9
        gap_s = min(recorded_gap_s, _LONGEST_GAP_S) if recorded_gap_s > 0 else _USUAL_GAP_S
        gap_s /= self.settings[Playback].rate
        self._next = following
        self._due = max(due, time.monotonic() - gap_s / 2) + gap_s  # after a delay it catches up, but in no burst

    def _log_notes(self) -> None:
        for note in self._recording.notes:
            if note not in self._logged_notes:
                self._logged_notes.add(note)
                self.get_logger().info(note)

    def _publish(self, frame: Frame) -> None:
        now_ns = self.get_clock().now().nanoseconds
        links = self._recording.transforms.links(frame.stamp_ns) + optical_links(frame)
        if links:
            self._tf.publish(messages.transforms(now_ns, links))
        header = messages.header(now_ns, optical_frame_id(frame))
        self._info.publish(messages.camera_info(header, frame.lens))
        self._image.publish(messages.image(header, frame.depth))
