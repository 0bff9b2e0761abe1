"""A frame's floor and pose, from the mounting and from TF."""

from dataclasses import replace

import numpy as np

from depth_people.geometry.floor import Floor
from depth_people.sensor.frame import Frame
from depth_people.sensor.transforms import TransformTree
from depth_people.settings import Mounting

_LOWEST_CAMERA_M = 0.05  # lower than this, the transform is a placeholder and not a mounting


def place(frame: Frame, mounting: Mounting, tree: TransformTree) -> Frame:
    """The frame with its pose, and with the floor that is given, else that of TF, else its own."""

    def from_optical(target: str) -> np.ndarray | None:
        found = tree.lookup(target, frame.frame_id, frame.stamp_ns) if target else None
        return None if found is None else found @ frame.frame_from_optical

    floor = frame.floor
    if mounting.camera_height_m:
        floor = Floor.below(mounting.camera_height_m, mounting.camera_pitch_deg, -mounting.rotation_deg)
    elif (base := from_optical(mounting.base_frame)) is not None and base[2, 3] > _LOWEST_CAMERA_M:
        floor = Floor.from_plane(base[2], "tf")
    return replace(frame, floor=floor, pose=from_optical(mounting.fixed_frame))
