"""Common ROS messages as nested dicts, which a node fills into rclpy's classes and a bag into those of rosbags."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from depth_people.geometry.rigid import quaternion_of
from depth_people.sensor.frame import Frame
from depth_people.sensor.lens import Lens

Message = dict[str, Any]
Link = tuple[str, str, np.ndarray]  # parent, child, parent_from_child (4, 4)

IMAGE = "sensor_msgs/msg/Image"
COMPRESSED = "sensor_msgs/msg/CompressedImage"
CLOUD = "sensor_msgs/msg/PointCloud2"
INFO = "sensor_msgs/msg/CameraInfo"
TF = "tf2_msgs/msg/TFMessage"

NO_TURN = {"x": 0.0, "y": 0.0, "z": 0.0, "w": 1.0}
_ENCODINGS = {(1, 2): "mono8", (1, 3): "rgb8", (2, 2): "16UC1"}  # by the bytes of a value, and the array's dimensions
_POINT_FIELD_TYPES = {"float32": 7, "uint32": 6, "uint8": 2}


def header(stamp_ns: int, frame_id: str) -> Message:
    """std_msgs/Header."""
    sec, nanosec = divmod(stamp_ns, 10**9)
    return {"stamp": {"sec": sec, "nanosec": nanosec}, "frame_id": frame_id}


def header_of(frame: Frame) -> Message:
    """The header that the frame came with."""
    return header(frame.stamp_ns, frame.frame_id)


def vector(values: Iterable[float]) -> Message:
    """A Point or Vector3."""
    x, y, z = values
    return {"x": float(x), "y": float(y), "z": float(z)}


def quaternion(transform: np.ndarray) -> Message:
    """The rotation of a transform (4, 4)."""
    x, y, z, w = quaternion_of(transform)
    return {"x": float(x), "y": float(y), "z": float(z), "w": float(w)}


def yawed(orientation: Message, yaw: float) -> Message:
    """A quaternion turned about its own z axis by this many radians."""
    sine = math.sin(yaw / 2)
    cosine = math.cos(yaw / 2)
    return {
        "x": orientation["x"] * cosine + orientation["y"] * sine,
        "y": orientation["y"] * cosine - orientation["x"] * sine,
        "z": orientation["z"] * cosine + orientation["w"] * sine,
        "w": orientation["w"] * cosine - orientation["z"] * sine,
    }


def image(head: Message, pixels: np.ndarray) -> Message:
    """sensor_msgs/Image of labels, depth or a picture."""
    height, width = pixels.shape[:2]
    data = np.ascontiguousarray(pixels).reshape(-1).view(np.uint8)
    encoding = _ENCODINGS[pixels.itemsize, pixels.ndim]
    return {
        "header": head,
        "height": height,
        "width": width,
        "encoding": encoding,
        "step": len(data) // height,
        "data": data,
    }


def point_cloud(head: Message, points: np.ndarray) -> Message:
    """sensor_msgs/PointCloud2 of a record array (n,)."""
    fields = [
        {"name": name, "offset": offset, "datatype": _POINT_FIELD_TYPES[kind.name], "count": 1}
        for name, (kind, offset, *_) in (points.dtype.fields or {}).items()
    ]
    return {
        "header": head,
        "height": 1,
        "width": len(points),
        "fields": fields,
        "point_step": points.itemsize,
        "row_step": points.nbytes,
        "is_dense": True,
        "data": points.view(np.uint8),
    }


def camera_info(head: Message, lens: Lens) -> Message:
    """sensor_msgs/CameraInfo."""
    fx, fy, cx, cy = lens.camera.intrinsics
    if lens.fisheye:
        model = "equidistant"
    elif len(lens.distortion) > 5:
        model = "rational_polynomial"
    else:
        model = "plumb_bob"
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


def transforms(stamp_ns: int, links: Iterable[Link]) -> Message:
    """tf2_msgs/TFMessage."""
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
