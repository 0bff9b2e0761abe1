"""The depth, split: the people's points, and the scene without them."""

import math

import cv2
import numpy as np

from depth_people.geometry.rigid import rotate_vectors
from depth_people.sensor.frame import Frame
from depth_people.sensor.observation import Observation
from depth_people.writing import messages
from depth_people.writing.messages import Link, Message

_XYZ = np.dtype([("x", "<f4"), ("y", "<f4"), ("z", "<f4")])
_LABELLED = np.dtype({"names": ["x", "y", "z", "id", "part"], "formats": ["<f4"] * 3 + ["<u4", "u1"], "itemsize": 20})
_OBSTACLE_CELL_M = np.array([0.05, 0.05, 0.3])  # along the floor, the usual cell of a costmap
_OBSTACLE_STEP_RAD = 0.008  # between the pixels that are sampled: under a cell at 6 m
_BEYOND_BOX_M = 0.2
_CELL_KEY = np.array([2**40, 2**20, 1])  # makes one integer of a cell's three
_RIM_RAD = 0.012  # a mask misses some of a person's outline, which would leave a ghost in a map


def cloud(seen: Observation) -> Message:
    """sensor_msgs/PointCloud2 of the people's points, with their track's id and their part: 1 body, 2 head."""
    result = seen.upright
    rows, columns, xyz = _people_points(seen, step=1)
    ids = np.array([0, *(person.id for person in result.people)])
    points = _records(xyz, _LABELLED)
    points["id"] = ids[result.instances[rows, columns]]
    points["part"] = result.mask[rows, columns]
    return messages.point_cloud(messages.header_of(seen.frame), points)


def obstacles(seen: Observation) -> Message:
    """sensor_msgs/PointCloud2 with one point of the people for each small cell that they fill."""
    step = min(max(1, int(seen.view.camera.fx * _OBSTACLE_STEP_RAD)), max(seen.upright_depth.shape))
    rows, columns, xyz = _people_points(seen, step)
    xyz = xyz[_near_their_owners(seen, xyz, owners=seen.upright.instances[rows, columns] - 1)]
    level = xyz @ seen.frame_from_level[:3, :3]
    cells = np.floor(level / _OBSTACLE_CELL_M).astype(np.int64)
    _, first_of_cell = np.unique(cells @ _CELL_KEY, return_index=True)
    return messages.point_cloud(messages.header_of(seen.frame), _records(xyz[first_of_cell], _XYZ))


def scene_depth(seen: Observation) -> Message:
    """sensor_msgs/Image: the input's depth, with no reading on the people and on a thin rim round them."""
    depth = seen.frame.depth
    if seen.upright.people:
        rim = min(math.ceil(seen.frame.lens.camera.fx * _RIM_RAD), max(depth.shape))
        covered = cv2.dilate(seen.result.instances, np.ones((2 * rim + 1, 2 * rim + 1), np.uint8))
        depth = depth * (covered == 0)
    return messages.image(_optical_header(seen.frame), depth)


def scene_camera_info(seen: Observation) -> Message:
    """sensor_msgs/CameraInfo of `scene_depth`."""
    return messages.camera_info(_optical_header(seen.frame), seen.frame.lens)


def optical_frame_id(frame: Frame) -> str:
    """The frame that an image of this depth must name. Where the input's has other axes, it is one of our own."""
    return frame.frame_id if frame.has_optical_axes else f"{frame.frame_id}_people_optical"


def optical_links(frame: Frame) -> list[Link]:
    """What TF lacks to reach `optical_frame_id`."""
    return [] if frame.has_optical_axes else [(frame.frame_id, optical_frame_id(frame), frame.frame_from_optical)]


def _optical_header(frame: Frame) -> Message:
    return messages.header(frame.stamp_ns, optical_frame_id(frame))


def _people_points(seen: Observation, step: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Rows and columns in the upright view, and points (n, 3) in the input's frame, of every `step`th pixel."""
    depth = seen.upright_depth[::step, ::step]
    own = (seen.upright.instances[::step, ::step] > 0) & (depth > 0)
    rows, columns = np.divmod(np.flatnonzero(own), depth.shape[1])
    metres = depth[rows, columns] / 1000
    rows *= step
    columns *= step
    return rows, columns, rotate_vectors(seen.frame_from_upright, seen.view.camera.unproject(columns, rows, metres))


def _near_their_owners(seen: Observation, xyz: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """Which points are not on the background. A mask's edge may stray onto it, and a costmap believes every point."""
    people = seen.upright.people
    centres = rotate_vectors(seen.frame_from_upright, np.reshape([person.position for person in people], (-1, 3)))
    reaches = np.array([math.hypot(*person.size) / 2 + _BEYOND_BOX_M for person in people])
    return np.linalg.norm(xyz - centres[owners], axis=1) <= reaches[owners]


def _records(xyz: np.ndarray, layout: np.dtype) -> np.ndarray:
    points = np.zeros(len(xyz), layout)
    points["x"], points["y"], points["z"] = xyz.T
    return points
