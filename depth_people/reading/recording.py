"""Anything on disk that holds depth frames: a bag, a folder, a depth image or a point file."""

from collections.abc import Callable, Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import TYPE_CHECKING

from depth_people.errors import InputError
from depth_people.reading.file_names import BAG_METADATA, BAG_SUFFIXES
from depth_people.reading.folders import depth_folder, visible_files
from depth_people.reading.frame_files import FRAME_SUFFIXES, FrameFiles
from depth_people.sensor.frame import Frame, Unreadable
from depth_people.sensor.transforms import TransformTree
from depth_people.settings import Decoding, Selection

if TYPE_CHECKING:
    from depth_people.reading.bags import Bag

_HOPELESS = 30  # this many bad frames before any good one, and the input is refused


class Recording:
    """An open input. `count` is its number of frames, and `topic` a bag's depth topic.

    `notes` are for the user: what has been assumed or concluded so far.
    """

    def __init__(self, path: Path, decoding: Decoding, selection: Selection) -> None:
        if not path.exists():
            raise FileNotFoundError(f"{path}: no such file or folder")
        self.path = path
        self.transforms = TransformTree()
        folder = depth_folder(path)
        files = visible_files(folder) if path.is_dir() else [path]
        if selection.files and path.is_dir():
            files = [file for file in files if fnmatch(file.name, selection.files)]
            if not files:
                raise InputError(f"{folder}: no file matches --files {selection.files!r}")
        frame_files = [file for file in files if file.suffix.lower() in FRAME_SUFFIXES]
        has_metadata = any(file.name == BAG_METADATA for file in files)
        self._source: Bag | FrameFiles
        if any(file.suffix.lower() in BAG_SUFFIXES for file in files) or (has_metadata and not frame_files):
            from depth_people.reading import bags  # its libraries take a while to load

            self._source = bags.Bag(folder, decoding, selection, self.transforms)
        elif frame_files:
            self._source = FrameFiles(frame_files, decoding, selection)
        else:
            kinds = ", ".join((*BAG_SUFFIXES[:3], *FRAME_SUFFIXES))
            raise InputError(f"{path}: not a bag, depth image or point file ({kinds}), nor a folder of them")
        self.count = self._source.count
        self.topic = self._source.topic
        self.notes = self._source.notes

    def frames(self, skipped: Callable[[str], None]) -> Iterator[Frame]:
        """The frames, once. `skipped` is told why any is left out; if none is usable, that is an InputError."""
        early_reasons: list[str] = []
        has_served = False
        for frame in self._source.frames():
            if not isinstance(frame, Unreadable):
                while early_reasons:
                    skipped(early_reasons.pop(0))
                has_served = True
                yield frame
            elif has_served:
                skipped(frame.reason)
            else:
                early_reasons.append(frame.reason)
                if len(early_reasons) == _HOPELESS:
                    break
        if not has_served:
            raise InputError(early_reasons[0] if early_reasons else f"{self.path}: it holds no frame")

    def close(self) -> None:
        """Release a bag's files."""
        self._source.close()
