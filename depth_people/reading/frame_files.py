"""Depth frames from images, arrays and point files."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from depth_people.errors import InputError
from depth_people.geometry.rigid import invert, transform_points
from depth_people.reading import folders
from depth_people.reading.camera_file import CameraFile, read_camera_file
from depth_people.reading.cloud_view import fit_view
from depth_people.reading.decoder import Decoder
from depth_people.reading.file_names import times_in_names
from depth_people.reading.pages import ARRAY_SUFFIX, count_pages, read_pages
from depth_people.reading.pictures import PICTURE_SUFFIXES
from depth_people.reading.point_files import POINT_SUFFIXES, PointFile, read_point_file
from depth_people.sensor.frame import Frame, Unreadable
from depth_people.settings import Decoding, Selection

FRAME_SUFFIXES = (*PICTURE_SUFFIXES, ARRAY_SUFFIX, *POINT_SUFFIXES)
_USUAL_FPS = 30.0
ASSUMED_RATE = f"{_USUAL_FPS:.0f} frames a second are assumed, which speeds and ids depend on: give --fps"


class FrameFiles:
    """The files of one folder, as one camera's frames. It has no topic."""

    topic = ""

    def __init__(self, files: list[Path], decoding: Decoding, selection: Selection) -> None:
        folder = files[0].absolute().parent
        self._files = files if selection.files else folders.depth_files(files)
        folders.check_stems(self._files)
        self.notes = []
        if left_out := sorted(set(files) - set(self._files)):
            self.notes.append(f"left out as not depth: {len(left_out)} like {left_out[0].name} (see --files)")
        self._pages = {file: count_pages(file) for file in self._files}
        self.count = sum(self._pages.values())

        described: CameraFile | None
        if selection.camera_file:
            described = read_camera_file(selection.camera_file)
        else:
            has_images = any(file.suffix.lower() not in POINT_SUFFIXES for file in self._files)
            described = folders.find_camera_file(folder, is_needed=has_images and not decoding.fx)
        self._floor = described.floor if described else None
        self._decoder = Decoder(decoding, topic=f"{folder.name}/{self._files[0].name}", of_files=True)
        if described:
            self._decoder.calibration = described.calibration
            self._decoder.recorded_unit_m = described.depth_unit_m or 0.0
        self._stamps_ns = self._order_and_time(selection.fps, described.fps if described else None)

    def frames(self) -> Iterator[Frame | Unreadable]:
        """One for each file, or for each of its pages."""
        first_index = 0
        for file in self._files:
            pages = self._pages[file]
            try:
                for page, frame in enumerate(self._frames_in(file)):
                    name = file.name if pages == 1 else f"{file.stem}_{page:04d}.png"
                    stamp_ns = self._stamps_ns[first_index + page]
                    # A file's frame is the optical one, whatever axes its points had.
                    yield replace(frame, name=name, stamp_ns=stamp_ns, floor=self._floor, other_axes=None)
            except InputError as error:
                yield Unreadable(f"{file}: {error}")
            first_index += pages

    def close(self) -> None:
        """No file stays open."""

    def _frames_in(self, file: Path) -> Iterator[Frame]:
        if file.suffix.lower() in POINT_SUFFIXES:
            yield self._cloud_frame(read_point_file(file))
            return
        for page in read_pages(file):
            yield self._decoder.from_pixels(page) if page.ndim == 2 else self._decoder.from_points(_coordinates(page))

    def _cloud_frame(self, cloud: PointFile) -> Frame:
        """A viewpoint is the sensor's pose, but PCL leaves open whether the points have been moved by it."""
        if cloud.viewpoint is not None and not _lies_on_rays(cloud.points):
            with suppress(InputError), np.errstate(all="ignore"):
                return self._decoder.from_points(_coordinates(transform_points(invert(cloud.viewpoint), cloud.points)))
        return self._decoder.from_points(_coordinates(cloud.points))

    def _order_and_time(self, given_fps: float, described_fps: float | None) -> list[int]:
        """The frames' stamps. Files with times in their names are put in that order."""
        times_ns = times_in_names([file.stem for file in self._files]) if self.count == len(self._files) else None
        if times_ns:
            self._files = [file for _, file in sorted(zip(times_ns, self._files, strict=True))]
            if not given_fps:
                return sorted(times_ns)
        fps = given_fps or described_fps or _USUAL_FPS
        if not 0 < fps < math.inf:
            raise InputError(f"{self._files[0].parent}: the frame rate must be above 0, not {fps}")
        if not (given_fps or described_fps) and self.count > 1:
            self.notes.append(ASSUMED_RATE)
        return [round(index * 1e9 / fps) for index in range(self.count)]


def _coordinates(points: np.ndarray) -> list[np.ndarray]:
    return list(np.moveaxis(points, 2, 0))


def _lies_on_rays(points: np.ndarray) -> bool:
    with suppress(InputError):
        return fit_view(_coordinates(points), left_handed=True).is_exact
    return False
