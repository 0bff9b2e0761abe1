"""A camera and a listener for a node under test, and what the node's process costs."""

import os
import time
from contextlib import closing
from pathlib import Path

import numpy as np

from depth_people.data import DEMO_BAG
from depth_people.reading.recording import Recording
from depth_people.ros.environment import node_environment
from depth_people.sensor.frame import stamp_ns
from depth_people.settings import Decoding, Selection
from depth_people.writing import messages
from depth_people.writing.messages import CLOUD, IMAGE, INFO

CONFIG = Path(__file__).resolve().parents[1] / "config"
DETECTIONS = "people/detections", "vision_msgs/msg/Detection3DArray"
POINT = np.dtype({"names": ["x", "y", "z"], "formats": ["<f4"] * 3, "itemsize": 16})


def demo_frames():
    """The bundled recording, there and back, so that it repeats without a jump."""
    with closing(Recording(DEMO_BAG, Decoding(), Selection())) as recording:
        frames = list(recording.frames(print))
    return frames + frames[::-1]


def as_cloud(header, frame):
    """An organised cloud, as a driver makes it."""
    rows, columns = np.indices(frame.depth.shape)
    metres = np.where(frame.depth > 0, frame.depth / 1000, np.nan)
    points = np.zeros(frame.depth.size, POINT)
    points["x"], points["y"], points["z"] = frame.lens.camera.unproject(columns, rows, metres).reshape(-1, 3).T
    height, width = frame.depth.shape
    return messages.point_cloud(header, points) | {
        "height": height,
        "width": width,
        "row_step": width * POINT.itemsize,
        "is_dense": False,
    }


def cpu_seconds(process):
    user, system = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def memory_mb(process, kind="VmRSS"):
    """A figure of /proc/PID/status, or 0 once the process has ended."""
    rest = Path(f"/proc/{process.pid}/status").read_text().partition(f"{kind}:")[2]
    return int(rest.split()[0]) * 1024 / 1e6 if rest else 0


def isolate():
    """Before rclpy starts: keep the traffic on this machine, and publish as the docs tell a driver to."""
    os.environ.update(node_environment(CONFIG), ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST")
    os.environ.setdefault("ROS_DOMAIN_ID", str(90 + os.getpid() % 10))


class Feeder:
    """`answered` has the time at which the detections of each stamp arrived."""

    def __init__(self, namespace, frames, cloud=False, outputs=(), qos=5):
        import rclpy
        from rclpy.executors import SingleThreadedExecutor

        from depth_people.ros.convert import fill, message_class

        self.node = rclpy.create_node("feeder", namespace=namespace)
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self.node)
        self.answered = {}
        self.count = 0
        header = messages.header(0, "camera")
        kind = CLOUD if cloud else IMAGE
        made = (as_cloud(header, frame) if cloud else messages.image(header, frame.depth) for frame in frames)
        self.messages = [fill(message_class(kind)(), values) for values in made]
        self._info = fill(message_class(INFO)(), messages.camera_info(header, frames[0].lens))
        self._depth_out = self.node.create_publisher(message_class(kind), "points" if cloud else "depth/image", qos)
        self._info_out = self.node.create_publisher(message_class(INFO), "depth/camera_info", qos)
        self.node.create_subscription(message_class(DETECTIONS[1]), DETECTIONS[0], self._note, 100)
        for topic, kind in outputs:
            self.node.create_subscription(message_class(kind), topic, lambda _: None, 5, raw=True)

    def send(self, message=None):
        """Publish the next frame, stamped as if at 30 Hz, and return its stamp."""
        message = message or self.messages[self.count % len(self.messages)]
        self.count += 1
        stamp = self.count * 10**9 // 30
        message.header.stamp.sec, message.header.stamp.nanosec = divmod(stamp, 10**9)
        self._info_out.publish(self._info)
        self._depth_out.publish(message)
        return stamp

    def spin(self, until, stamp=None):
        """Listen until this time, or until that stamp is answered. Returns whether it was."""
        while stamp not in self.answered and (left := until - time.perf_counter()) > 0:
            self._executor.spin_once(timeout_sec=left)
        return stamp in self.answered

    def connect(self, patience_s=180):
        deadline = time.perf_counter() + patience_s
        while not self.answered:
            if time.perf_counter() > deadline:
                raise TimeoutError("the node does not answer")
            self.spin(time.perf_counter() + 0.1, self.send())

    def close(self):
        self._executor.shutdown()
        self.node.destroy_node()

    def _note(self, message):
        self.answered[stamp_ns(message.header)] = time.perf_counter()
