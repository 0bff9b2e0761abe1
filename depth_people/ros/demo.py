"""`python -m depth_people.ros.demo CONFIG_DIR`: play_node into people_node over DDS, with the detections printed."""

import os
import sys
import time
from pathlib import Path

import rclpy
from vision_msgs.msg import Detection3DArray

from depth_people.data import DEMO_CAPTION
from depth_people.ros.child import child_node

_EVERY = 10


def describe(message: Detection3DArray) -> str:
    """A frame's people on one line."""
    people = []
    for detection in message.detections:
        labels = ", ".join(f"{found.hypothesis.class_id} {found.hypothesis.score:.2f}" for found in detection.results)
        people.append(f"#{detection.id} at {detection.bbox.center.position.z:.1f} m ({labels})")
    return "; ".join(people) or "nobody"


def show(message: Detection3DArray, heard: list[Detection3DArray]) -> None:
    """Keep a message, and print one now and then."""
    if len(heard) % _EVERY == 0:
        print(f"{DEMO_CAPTION}, frame {len(heard)}: {describe(message)}", flush=True)
    heard.append(message)


def main(config: Path) -> int:
    """Exit status 0 if the recording played to its end and people were found."""
    namespace = f"/demo_{os.getpid()}"
    heard: list[Detection3DArray] = []

    rclpy.init()
    listener = rclpy.create_node("listener", namespace=namespace)
    listener.create_subscription(Detection3DArray, "people/detections", lambda message: show(message, heard), 10)
    with child_node("people_node", namespace, config) as people, child_node("play_node", namespace, config) as play:
        nodes = people, play
        while all(node.poll() is None for node in nodes):
            rclpy.spin_once(listener, timeout_sec=0.1)
        last_results = time.monotonic() + 0.5
        while time.monotonic() < last_results:
            rclpy.spin_once(listener, timeout_sec=0.1)
    rclpy.shutdown()
    ids = {detection.id for message in heard for detection in message.detections}
    print(f"{DEMO_CAPTION}: {len(heard)} frames, {len(ids)} people")
    return 0 if ids and not any(node.returncode for node in nodes) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).absolute()))
