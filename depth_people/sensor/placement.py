"""A frame's floor and pose, from the mounting and from TF."""

import math
from dataclasses import replace

import numpy as np

from depth_people.geometry.floor import Floor
from depth_people.sensor.frame import Frame
from depth_people.sensor.transforms import TransformTree
from depth_people.settings import Mounting

_LOWEST_CAMERA_M = 0.05  # lower than this, the transform is a placeholder and not a mounting
_STEEPEST_LOOK_UP = math.sin(math.radians(35))
_GREATEST_ROLL = math.sin(math.radians(20))


def place(frame: Frame, mounting: Mounting, tree: TransformTree) -> Frame:
    """The frame with its pose, and with the floor that is given, else that of TF, else its own."""
    base_from_frame = _lookup(tree, mounting.base_frame, frame)
    fixed_from_frame = _lookup(tree, mounting.fixed_frame, frame)
    level_from_frame = fixed_from_frame if base_from_frame is None else base_from_frame
    doubt = None
    if not frame.body_axes and level_from_frame is not None and _has_x_forward(level_from_frame):
        frame = replace(frame, body_axes=True)
        doubt = (
            f"TF has '{frame.frame_id}' with x forward, though an image's frame should have z forward; it is taken so. "
            "Give the images an optical frame, or set frame_axes to body"
        )

    floor = frame.floor
    if mounting.camera_height_m:
        floor = Floor.below(mounting.camera_height_m, mounting.camera_pitch_deg, -mounting.rotation_deg)
    elif base_from_frame is not None and base_from_frame[2, 3] > _LOWEST_CAMERA_M:
        floor = Floor.from_plane(base_from_frame[2] @ frame.frame_from_optical, "tf")
    if floor and doubt:
        floor = replace(floor, doubt=doubt)
    pose = None if fixed_from_frame is None else fixed_from_frame @ frame.frame_from_optical
    return replace(frame, floor=floor, pose=pose)


def _lookup(tree: TransformTree, target: str, frame: Frame) -> np.ndarray | None:
    return tree.lookup(target, frame.frame_id, frame.stamp_ns) if target else None


def _has_x_forward(level_from_frame: np.ndarray) -> bool:
    """Whether a frame would look at the ceiling if it were optical, and is an upright camera's if x is forward."""
    _, y_rise, z_rise, _ = level_from_frame[2].tolist()
    return z_rise > _STEEPEST_LOOK_UP and abs(y_rise) < _GREATEST_ROLL
