"""One sensor's messages as frames. The nodes and the bag reader share it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from depth_people.errors import InputError
from depth_people.reading.images import compressed_pixels, image_pixels
from depth_people.reading.point_clouds import cloud_coordinates
from depth_people.reading.projection import Projector
from depth_people.reading.rvl import decode_rvl
from depth_people.reading.units import metres_per_unit, to_millimetres
from depth_people.sensor.frame import Frame, stamp_ns
from depth_people.sensor.lens import Lens, lens_from_info, lens_from_settings
from depth_people.settings import Decoding


def info_topic_beside(topic: str) -> str:
    """Where image_transport puts the camera_info of an image topic."""
    return topic.removesuffix("/compressedDepth").removesuffix("/compressed").rpartition("/")[0] + "/camera_info"


class Decoder:
    """Keeps the last camera_info, so nothing has to be synchronised. Raises InputError for what it can't use."""

    def __init__(self, decoding: Decoding, topic: str = "") -> None:
        self.decoding = decoding
        self.topic = topic
        self.info: Any = None
        self._projector = Projector()

    def decode(self, message: Any) -> Frame:
        """The frame in an Image, CompressedImage or PointCloud2."""
        if hasattr(message, "fields"):
            frame = self.from_points(cloud_coordinates(message))
        else:
            frame = self.from_pixels(image_pixels(message) if hasattr(message, "step") else compressed_pixels(message))
        frame_id = message.header.frame_id.lstrip("/") or frame.frame_id
        body_axes = {"auto": frame.body_axes, "optical": False, "body": True, "name": "optical" not in frame_id}
        return replace(
            frame, stamp_ns=stamp_ns(message.header), frame_id=frame_id, body_axes=body_axes[self.decoding.frame_axes]
        )

    def from_points(self, xyz: Sequence[np.ndarray]) -> Frame:
        """The frame that shows coordinate arrays (height, width)."""
        depth, camera = self._projector.depth(xyz, self.decoding.depth_unit_m)
        return Frame(depth, Lens(camera), body_axes=self._projector.body_axes)

    def from_pixels(self, pixels: np.ndarray, lens: Lens | None = None) -> Frame:
        """The frame of a depth array. Its lens is from the settings, else `lens`, else camera_info."""
        height, width = pixels.shape
        if self.decoding.fx:
            lens = lens_from_settings(self.decoding, width, height)
        elif lens is None:
            if self.info is None:
                raise InputError(
                    "no camera_info or camera.json: give the focal length in pixels with fx (--fx; 525 for a Kinect v1)"
                )
            mode = self.decoding.distortion
            rectified = "_rect" in self.topic if mode == "auto" else mode == "ignore"
            lens = lens_from_info(self.info, width, height, rectified)
        elif (lens.camera.width, lens.camera.height) != (width, height):
            raise InputError(f"it is {width}x{height}, but camera.json says {lens.camera.width}x{lens.camera.height}")
        return Frame(to_millimetres(pixels, metres_per_unit(pixels, self.decoding.depth_unit_m)), lens)


def warm_up_decoders() -> None:
    """Compile the decoders' kernels."""
    decode_rvl(memoryview(np.array([1, 1, 1 << 28], "<u4").tobytes()))
    x, y = np.mgrid[-0.5:0.5:20j, -0.5:0.5:20j].reshape(2, 1, -1)
    Projector().depth([x, y, np.ones_like(x)])
