"""One sensor's messages as frames. The nodes and the bag reader share it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import cv2
import numpy as np

from depth_people.errors import InputError
from depth_people.reading.cloud_axes import BODY, OPTICAL
from depth_people.reading.images import compressed_pixels, image_pixels
from depth_people.reading.pictures import decode_picture
from depth_people.reading.point_clouds import cloud_coordinates
from depth_people.reading.projection import Projector, warm_up_projection
from depth_people.reading.rvl import decode_rvl
from depth_people.reading.units import UnitFinder, to_millimetres, usual_unit_m
from depth_people.sensor.frame import Frame, stamp_ns
from depth_people.sensor.lens import Calibration, Lens, lens_from_info, lens_from_settings
from depth_people.settings import Decoding

_TRANSPORTS = ("compressedDepth", "compressed", "zstd")
_FLOAT_MILLIMETRES = "the floats are too large for metres, and are read as millimetres"


def info_topic_beside(topic: str) -> str:
    """Where image_transport puts the camera_info of an image topic."""
    base, _, last = topic.rpartition("/")
    return (base.rpartition("/")[0] if last in _TRANSPORTS else base) + "/camera_info"


class _KnownLens(NamedTuple):
    """The lens of one camera_info object, which is worked out once."""

    info: Any
    image: tuple[int, int, bool]  # its width and height, and whether it is rectified
    lens: Lens


class Decoder:
    """Keeps the last camera_info, so nothing has to be synchronised. Raises InputError for what it can't use."""

    def __init__(self, decoding: Decoding, topic: str = "", of_files: bool = False) -> None:
        self.decoding = decoding
        self.topic = topic
        self.info: Any = None
        self.calibration: Calibration | None = None  # from a camera file, in place of `info`
        self.recorded_unit_m = 0.0  # what a recording says of itself; a setting goes before it
        self._projector = Projector(left_handed=of_files)
        self._units = UnitFinder()
        self._known: _KnownLens | None = None

    def decode(self, message: Any) -> Frame:
        """The frame in an Image, CompressedImage or PointCloud2."""
        if hasattr(message, "fields"):
            frame = self.from_points(cloud_coordinates(message))
        else:
            frame = self.from_pixels(image_pixels(message) if hasattr(message, "step") else compressed_pixels(message))
        frame_id = message.header.frame_id.lstrip("/") or frame.frame_id
        frame = replace(frame, stamp_ns=stamp_ns(message.header), frame_id=frame_id)
        if self.decoding.frame_axes == "auto":
            return frame
        body_axes = {"optical": False, "body": True, "name": "optical" not in frame_id}
        return replace(frame, body_axes=body_axes[self.decoding.frame_axes], other_axes=None)

    def from_points(self, xyz: Sequence[np.ndarray]) -> Frame:
        """The frame that shows coordinate arrays (height, width)."""
        given_m = self.decoding.depth_unit_m
        depth, view = self._projector.depth(xyz, given_m)
        unit_m = self._projector.unit_m
        return Frame(
            depth,
            Lens(view.camera),
            body_axes=view.axes == BODY,
            other_axes=None if view.axes in (OPTICAL, BODY) else view.axes.cloud_from_optical,
            unit_known=bool(given_m) or unit_m == 1,
            upright_known=self.decoding.upright,
            notes=_unit_notes(xyz[0], unit_m, given_m),
        )

    def from_pixels(self, pixels: np.ndarray) -> Frame:
        """The frame of a depth array."""
        lens = self._lens(width=pixels.shape[1], height=pixels.shape[0])
        given_m = self.decoding.depth_unit_m or self.recorded_unit_m
        unit_m = self._units.metres_per_unit(pixels, given_m)
        return Frame(
            to_millimetres(pixels, unit_m),
            lens,
            unit_known=bool(given_m) or unit_m == 1,
            upright_known=self.decoding.upright,
            notes=_unit_notes(pixels, unit_m, given_m),
        )

    def _lens(self, width: int, height: int) -> Lens:
        """From the settings, else a camera file, else camera_info."""
        if self.decoding.fx:
            return lens_from_settings(self.decoding, width, height)
        mode = self.decoding.distortion
        rectified = "_rect" in self.topic if mode == "auto" else mode == "ignore"
        if calibration := self.calibration:
            if (calibration.width, calibration.height) != (width, height):
                described = f"{calibration.width}x{calibration.height}"
                raise InputError(f"it is {width}x{height}, but the camera file says {described}")
            return calibration.lens(rectified)
        if self.info is None:
            raise InputError(
                "no camera_info or camera.json: give a calibration with --camera-file, "
                "or the focal length in pixels with fx (--fx; 525 for a Kinect v1)"
            )
        known = self._known
        if not (known and known.info is self.info and known.image == (width, height, rectified)):
            lens = lens_from_info(self.info, width, height, rectified)
            if known and known.lens.is_nearly(lens):  # some drivers' numbers drift, and a new lens means new maps
                lens = known.lens
            self._known = known = _KnownLens(self.info, (width, height, rectified), lens)
        return known.lens


def warm_up_decoders() -> None:
    """Compile the decoders' kernels."""
    decode_rvl(memoryview(np.array([1, 1, 1 << 28], "<u4").tobytes()))
    decode_picture(cv2.imencode(".png", np.ones((2, 2), np.uint16))[1].tobytes())
    warm_up_projection()


def _unit_notes(numbers: np.ndarray, unit_m: float, given_m: float) -> tuple[str, ...]:
    return () if given_m or unit_m == usual_unit_m(numbers) else (_FLOAT_MILLIMETRES,)
