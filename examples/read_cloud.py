"""Print how many points each person has, and how far away the nearest is: `python3 read_cloud.py`."""

from contextlib import suppress

import numpy as np
import rclpy
from rclpy.executors import ExternalShutdownException
from sensor_msgs.msg import PointCloud2
from sensor_msgs_py.point_cloud2 import read_points

HEAD = 2  # a point's `part`; the body is 1


def show(message: PointCloud2) -> None:
    """The points are in the camera's frame, and each has the id of its person."""
    points = read_points(message)
    for number in np.unique(points["id"]):
        own = points[points["id"] == number]
        on_head = np.count_nonzero(own["part"] == HEAD)
        nearest_m = np.linalg.norm([own["x"], own["y"], own["z"]], axis=0).min()
        print(f"#{number}: {len(own)} points, {on_head} on the head, the nearest at {nearest_m:.2f} m", flush=True)


if __name__ == "__main__":
    rclpy.init()
    node = rclpy.create_node("read_cloud")
    node.create_subscription(PointCloud2, "people/cloud", show, 1)
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(node)
