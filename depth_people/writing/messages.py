"""Common ROS messages as nested dicts, which a node fills into rclpy's classes and a bag into those of rosbags."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from depth_people.geometry.rigid import quaternion_of
from depth_people.sensor.lens import Lens

Message = dict[str, Any]

_ENCODINGS = {("uint8", 2): "mono8", ("uint8", 3): "rgb8", ("uint16", 2): "16UC1"}


def header(stamp_ns: int, frame_id: str) -> Message:
    """std_msgs/Header."""
    sec, nanosec = divmod(stamp_ns, 10**9)
    return {"stamp": {"sec": sec, "nanosec": nanosec}, "frame_id": frame_id}


def vector(values: Iterable[float]) -> Message:
    """A Point or Vector3, or with four values a Quaternion."""
    return dict(zip("xyzw", map(float, values), strict=False))


def quaternion(transform: np.ndarray) -> Message:
    """The rotation of a transform (4, 4)."""
    return vector(quaternion_of(transform))


def image(head: Message, pixels: np.ndarray) -> Message:
    """sensor_msgs/Image of labels, depth or a picture."""
    height, width = pixels.shape[:2]
    data = np.ascontiguousarray(pixels).reshape(-1).view(np.uint8)
    encoding = _ENCODINGS[pixels.dtype.name, pixels.ndim]
    return {
        "header": head,
        "height": height,
        "width": width,
        "encoding": encoding,
        "step": len(data) // height,
        "data": data,
    }


def camera_info(head: Message, lens: Lens) -> Message:
    """sensor_msgs/CameraInfo."""
    fx, fy, cx, cy = lens.camera.intrinsics
    model = "equidistant" if lens.fisheye else "rational_polynomial" if len(lens.distortion) > 5 else "plumb_bob"
    return {
        "header": head,
        "width": lens.camera.width,
        "height": lens.camera.height,
        "distortion_model": model,
        "d": list(lens.distortion or [0.0] * 5),
        "k": [fx, 0.0, cx, 0.0, fy, cy, 0.0, 0.0, 1.0],
        "r": np.eye(3).ravel().tolist(),
        "p": [fx, 0.0, cx, 0.0, 0.0, fy, cy, 0.0, 0.0, 0.0, 1.0, 0.0],
    }


def transforms(stamp_ns: int, links: Iterable[tuple[str, str, np.ndarray]]) -> Message:
    """tf2_msgs/TFMessage of (parent, child, parent_from_child)."""
    return {
        "transforms": [
            {
                "header": header(stamp_ns, parent),
                "child_frame_id": child,
                "transform": {"translation": vector(matrix[:3, 3]), "rotation": quaternion(matrix)},
            }
            for parent, child, matrix in links
        ]
    }
