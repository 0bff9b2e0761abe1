"""Anything on disk that holds depth frames: a bag, a folder, a depth image or a point file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from depth_people.errors import InputError, naming
from depth_people.reading.camera_file import read_camera_file
from depth_people.reading.decoder import Decoder
from depth_people.reading.file_names import natural_order
from depth_people.reading.pictures import PICTURE_SUFFIXES, decode_depth_picture
from depth_people.reading.point_files import POINT_READERS, read_points
from depth_people.sensor.frame import Frame
from depth_people.sensor.lens import Lens
from depth_people.sensor.transforms import TransformTree
from depth_people.settings import Decoding, Selection

_BAG_SUFFIXES = (".mcap", ".db3", ".bag", ".zstd")
_FRAME_SUFFIXES = (*PICTURE_SUFFIXES, *POINT_READERS)
_DEFAULT_FPS = 30.0
_HOPELESS = 30  # this many bad frames before any good one, and the input is refused


class Recording:
    """An open input. `count` is its number of frames, and `topic` a bag's depth topic."""

    def __init__(self, path: Path, decoding: Decoding, selection: Selection) -> None:
        self.path, self.transforms, self.topic, self._bag = path, TransformTree(), "", None
        self.notes: list[str] = []  # for the user: what was assumed or concluded so far
        if not path.exists():
            raise FileNotFoundError(f"{path}: no such file or folder")
        folder = path / "depth" if (path / "depth").is_dir() else path
        files = list(folder.glob("[!.]*")) if path.is_dir() else [path]
        if any(file.suffix in _BAG_SUFFIXES or file.name == "metadata.yaml" for file in files):
            from depth_people.reading.bags import Bag

            with naming(path):
                self._bag = Bag(path, decoding, selection, self.transforms)
            self.count, self.topic, self._readers = self._bag.count, self._bag.topic, self._named(self._bag.frames())
            return
        files = [file for file in files if file.suffix.lower() in _FRAME_SUFFIXES]
        if not files:
            kinds = ", ".join((*_BAG_SUFFIXES[:3], *_FRAME_SUFFIXES))
            raise InputError(f"{path}: not a bag, depth image or point file ({kinds}), nor a folder of them")
        files.sort(key=lambda file: natural_order(file.name))
        self.count, self._readers = len(files), _file_readers(files, decoding, selection.fps)

    def frames(self, skipped: Callable[[str], None]) -> Iterator[Frame]:
        """The frames, once. `skipped` is told why any is left out; if none is usable, that is an InputError."""
        early: list[str] = []
        served = False
        for read in self._readers:
            try:
                frame = read()
            except InputError as error:
                (skipped if served else early.append)(str(error))
                if len(early) == _HOPELESS:
                    break
                continue
            while early:
                skipped(early.pop(0))
            served = True
            yield frame
        if not served:
            raise InputError(early[0])

    def close(self) -> None:
        """Release a bag's files."""
        if self._bag:
            self._bag.close()

    def _named(self, readers: Iterator[Callable[[], Frame]]) -> Iterator[Callable[[], Frame]]:
        def named(read: Callable[[], Frame], index: int) -> Frame:
            with naming(f"{self.path}, message {index} of {self.topic}"):
                return replace(read(), name=f"{index:06d}.png")

        with naming(self.path):
            yield from (partial(named, read, index) for index, read in enumerate(readers))


def _file_readers(files: Sequence[Path], decoding: Decoding, fps: float) -> Iterator[Callable[[], Frame]]:
    """A camera.json beside the files, or beside their folder `depth/`, describes them."""
    folder = files[0].absolute().parent
    homes = [folder, folder.parent] if folder.name == "depth" else [folder]
    scene = next((read_camera_file(home / "camera.json") for home in homes if (home / "camera.json").exists()), None)
    fps = fps or (scene and scene.fps) or _DEFAULT_FPS
    if not 0 < fps < np.inf:
        raise InputError(f"{folder}: the frame rate must be above 0, not {fps}")
    decoder = Decoder(decoding)
    lens, floor = (Lens(scene.camera), scene.floor) if scene else (None, None)

    def read(file: Path, index: int) -> Frame:
        points = read_points(file) if file.suffix.lower() in POINT_READERS else None
        with naming(file):
            if points is None:
                frame = decoder.from_pixels(decode_depth_picture(file.read_bytes()), lens)
            else:
                frame = decoder.from_points(list(np.moveaxis(points, 2, 0)))
        return replace(frame, name=file.name, stamp_ns=round(index * 1e9 / fps), floor=floor)

    return (partial(read, file, index) for index, file in enumerate(files))
