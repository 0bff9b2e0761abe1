"""play_node: a recording as a live camera."""

import time
from collections.abc import Generator
from contextlib import closing
from pathlib import Path

from rclpy.clock import Clock, ClockType
from rclpy.duration import Duration
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, Image
from tf2_msgs.msg import TFMessage

from depth_people.data import DEMO_BAG
from depth_people.reading.recording import Recording
from depth_people.ros.convert import fill
from depth_people.ros.parameters import Parameters
from depth_people.sensor.frame import Frame
from depth_people.settings import Decoding, Playback, Selection
from depth_people.writing import messages

_TICK_S = 0.05
_USUAL_GAP_S, _LONGEST_GAP_S = 1 / 30, 1.0


class PlayNode(Node):
    """Starts when somebody subscribes, and stamps everything with the present, so that a loop never goes back."""

    def __init__(self) -> None:
        super().__init__("play_node")
        self.settings = Parameters(self, [Playback, Selection, Decoding])
        self.finished = False
        self._image = self.create_publisher(Image, "depth/image", 3)
        self._info = self.create_publisher(CameraInfo, "depth/camera_info", 3)
        self._tf = self.create_publisher(TFMessage, "/tf", 100)
        self._frames = self._read()
        self._due = 0.0

    def warm_up(self) -> None:
        """Read the first frame, so that a bad recording is refused at once."""
        self._next = next(self._frames)

    def start(self) -> None:
        """Begin to play."""
        self._timer = self.create_timer(_TICK_S, self._tick, clock=Clock(clock_type=ClockType.STEADY_TIME))
        self.get_logger().info(f"playing {self._recording.path} once {self._image.topic_name} has a subscriber")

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

    def _tick(self) -> None:
        if not (self._due or self._image.get_subscription_count()):
            return
        if time.monotonic() >= self._due:
            self._advance()
        self._timer.timer_period_ns = round(1e9 * min(max(self._due - time.monotonic(), 1e-4), _TICK_S))
        self._timer.reset()

    def _advance(self) -> None:
        frame = self._next
        self._publish(frame)
        following = next(self._frames, None)
        if following is None:
            self._image.wait_for_all_acked(Duration(seconds=1))
            self.finished = True
            return
        gap_s = (following.stamp_ns - frame.stamp_ns) / 1e9
        gap_s = (min(gap_s, _LONGEST_GAP_S) if gap_s > 0 else _USUAL_GAP_S) / self.settings[Playback].rate
        self._next, self._due = following, max(self._due, time.monotonic() - gap_s / 2) + gap_s

    def _publish(self, frame: Frame) -> None:
        now, frame_id = self.get_clock().now().nanoseconds, frame.frame_id
        links = self._recording.transforms.links(frame.stamp_ns)
        if frame.body_axes:
            frame_id = f"{frame.frame_id}_played_optical"
            links.append((frame.frame_id, frame_id, frame.frame_from_optical))
        if links:
            self._tf.publish(fill(TFMessage(), messages.transforms(now, links)))
        header = messages.header(now, frame_id)
        self._info.publish(fill(CameraInfo(), messages.camera_info(header, frame.lens)))
        self._image.publish(fill(Image(), messages.image(header, frame.depth)))
