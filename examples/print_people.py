"""Print where each person stands and how fast they move: `python3 print_people.py`."""

import math
from contextlib import suppress

import rclpy
from rclpy.executors import ExternalShutdownException
from sensor_msgs.msg import MultiDOFJointState


def show(message: MultiDOFJointState) -> None:
    """Each message has a row for every confirmed person in view."""
    for name, transform, twist in zip(message.joint_names, message.transforms, message.twist, strict=True):
        place = transform.translation
        speed = math.hypot(twist.linear.x, twist.linear.y)
        print(f"#{name} at ({place.x:.2f}, {place.y:.2f}) in {message.header.frame_id}, {speed:.1f} m/s", flush=True)


if __name__ == "__main__":
    rclpy.init()
    node = rclpy.create_node("print_people")
    node.create_subscription(MultiDOFJointState, "people/motion", show, 5)
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(node)
