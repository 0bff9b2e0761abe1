"""The test's side of DDS: a camera, a listener and a service client, with the nodes as child processes."""

import subprocess
import sys
import time
from itertools import count
from pathlib import Path

import forms
import rclpy
from rcl_interfaces.srv import SetParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter

from depth_people.ros.child import child_node
from depth_people.ros.convert import fill, message_class
from depth_people.sensor.frame import stamp_ns

CONFIG = Path(__file__).resolve().parents[2] / "config"
EXAMPLES = CONFIG.with_name("examples")
DETECTIONS = "vision_msgs/msg/Detection3DArray"
PATIENCE_S = 180  # a first start compiles the kernels


def ros_message(values):
    kind = forms.kind_of(values)
    if kind == forms.IMAGE:
        values = values | {"is_bigendian": int(values.get("is_bigendian", 0))}
    return fill(message_class(kind)(), values)


def position(detection):
    centre = detection.bbox.center.position
    return centre.x, centre.y, centre.z


class Probe:
    def __init__(self, namespace, folder, stack, listening):
        self.namespace, self._stack, self._log = namespace, stack, folder / f"{namespace[1:]}.log"
        self.node = rclpy.create_node("probe", namespace=namespace)
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self.node)
        stack.callback(self.node.destroy_node)
        stack.callback(self._executor.shutdown)
        self._publishers, self._stamps, self._processes = {}, count(1000), []
        self._log.touch()
        self.detections = self.listen("people/detections", DETECTIONS) if listening else []
        self._reports = self.listen("/diagnostics", "diagnostic_msgs/msg/DiagnosticArray")

    @property
    def log(self):
        return self._log.read_text()

    def spawn(self, name="people_node", *ros_args, **parameters):
        log = self._stack.enter_context(self._log.open("a"))
        return self._stack.enter_context(child_node(name, self.namespace, CONFIG, ros_args, log, **parameters))

    def start(self, name="people_node", *ros_args, **parameters):
        process = self.spawn(name, *ros_args, **parameters)
        self._processes.append(process)
        self.until(lambda: f"{name}]: ready" in self.log, PATIENCE_S)
        return process

    def run_example(self, name):
        log = self._stack.enter_context(self._log.open("a"))
        command = [sys.executable, EXAMPLES / name, "--ros-args", "-r", f"__ns:={self.namespace}"]
        process = self._stack.enter_context(subprocess.Popen(command, stdout=log, stderr=log))
        self._stack.callback(process.terminate)
        return process

    def until(self, condition, seconds=20, again=lambda: None):
        """Spin until the condition holds, and return its value. `again` is called now and then."""
        deadline, due = time.monotonic() + seconds, 0
        while not (value := condition()):
            assert time.monotonic() < deadline and all(child.poll() is None for child in self._processes), self.log
            if time.monotonic() > due:
                due = time.monotonic() + 0.25
                again()
            self._executor.spin_once(timeout_sec=0.02)
        return value

    def listen(self, topic, kind, qos=100):
        heard = []
        self.node.create_subscription(message_class(kind), topic, heard.append, qos)
        return heard

    def publisher(self, topic, kind, qos=20):
        if topic not in self._publishers:
            self._publishers[topic] = self.node.create_publisher(message_class(kind), topic, qos)
        return self._publishers[topic]

    def publish(self, topic, values, qos=20):
        self.publisher(topic, forms.kind_of(values), qos).publish(ros_message(values))

    def stop_publishing(self, topic):
        self.node.destroy_publisher(self._publishers.pop(topic))

    def send(self, depth, camera=None, topic="depth/image", stamp_s=None, qos=20, info_topic="depth/camera_info"):
        """Publish a depth message, and camera_info if a camera is given. Returns the stamp in nanoseconds."""
        stamp_s = next(self._stamps) / 8 if stamp_s is None else stamp_s
        if camera:
            self.publish(info_topic, forms.info(camera), qos)
        self.publish(topic, forms.stamped(depth, stamp_s), qos)
        return round(stamp_s * 1e9)

    def ask(self, *arguments, heard=None, **options):
        """Send a frame until there is an answer to it, since discovery takes a while."""
        heard, stamps = self.detections if heard is None else heard, set()
        heard.clear()
        return self.until(
            lambda: next((message for message in heard if stamp_ns(message.header) in stamps), None),
            again=lambda: stamps.add(self.send(*arguments, **options)),
        )

    def status(self, words="", again=lambda: None):
        """The next diagnostic status whose summary has these words, as its level and a dict."""
        self._reports.clear()
        statuses = lambda: (status for report in self._reports for status in report.status)  # noqa: E731
        found = self.until(
            lambda: next(
                (s for s in statuses() if s.name.startswith(f"{self.namespace}/") and words in s.message), None
            ),
            again=again,
        )
        return {"level": ord(found.level), "summary": found.message, **{pair.key: pair.value for pair in found.values}}

    def call(self, kind, name, **fields):
        client = self.node.create_client(kind, name)
        self.until(client.service_is_ready)
        answers = []  # a request can outrun the discovery of its reply's channel
        self.until(
            lambda: any(answer.done() for answer in answers),
            again=lambda: answers.append(client.call_async(kind.Request(**fields))),
        )
        return next(answer.result() for answer in answers if answer.done())

    def set(self, name, value):
        wanted = [Parameter(name, value=value).to_parameter_msg()]
        return self.call(SetParameters, "people_node/set_parameters", parameters=wanted).results[0]
