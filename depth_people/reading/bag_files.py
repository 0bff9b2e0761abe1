"""A bag's files, opened as one, and their messages as objects. Only the few types that we use are ever parsed."""

import heapq
import shutil
import struct
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, closing, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml
import zstandard
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from depth_people.errors import InputError, parsing
from depth_people.reading.decompression import decompress
from depth_people.reading.file_names import BAG_METADATA, BAG_SUFFIXES, natural_order
from depth_people.reading.storage import Recorded, Storage, Stream
from depth_people.reading.storage_mcap import McapStorage
from depth_people.reading.storage_ros1 import Ros1Storage
from depth_people.reading.storage_sqlite import SqliteStorage

IMAGE, COMPRESSED_IMAGE, CLOUD, CAMERA_INFO = (
    f"sensor_msgs/msg/{name}" for name in ("Image", "CompressedImage", "PointCloud2", "CameraInfo")
)
TF = "tf2_msgs/msg/TFMessage"
_STORES = {"cdr": Stores.ROS2_HUMBLE, "ros1": Stores.ROS1_NOETIC}
_STORAGES: dict[str, Callable[[Path], Storage]] = {".mcap": McapStorage, ".db3": SqliteStorage}
_TRAILING_UNIT = struct.Struct("<f")
_TRIES = 30  # for a topic's first readable message


class BagFiles:
    """A folder, or any one of a bag's files."""

    def __init__(self, path: Path) -> None:
        with ExitStack() as opened, parsing("a bag"):
            self._storages = [_open(file, opened) for file in _files_of(path)]
            self._opened = opened.pop_all()
        self.streams = [stream for storage in self._storages for stream in storage.streams if stream.messages]
        self.is_cut_short = any(storage.is_cut_short for storage in self._storages)

    def topics(self, *kinds: str) -> list[str]:
        """Those with messages of these types that can be read."""
        return sorted(
            {stream.topic for stream in self.streams if _kind(stream) in kinds and stream.encoding in _STORES}
        )

    def count(self, topic: str) -> int:
        return sum(stream.messages for stream in self.streams if stream.topic == topic)

    def messages(self, topics: Collection[str]) -> Iterator[Recorded]:
        """In the order in which they were recorded."""
        streams = {stream for stream in self.streams if stream.topic in topics and stream.encoding in _STORES}
        with parsing("a bag"):
            each_file = [storage.messages(streams) for storage in self._storages if streams & set(storage.streams)]
            yield from heapq.merge(*each_file, key=lambda recorded: recorded.time_ns)

    def first(self, topic: str) -> Any:
        """The topic's first message that can be read. Raises the first fault if there is none."""
        faults: list[InputError] = []
        for recorded in self.messages([topic]):
            try:
                return deserialize(recorded)
            except InputError as error:
                faults.append(error)
                if len(faults) == _TRIES:
                    break
        raise faults[0] if faults else InputError("its messages are missing")

    def close(self) -> None:
        """Close the files, and delete any that were decompressed."""
        self._opened.close()


def deserialize(recorded: Recorded) -> Any:
    """The message, with the fields that rclpy would give it."""
    return deserialize_with_unit(recorded)[0]


def deserialize_with_unit(recorded: Recorded) -> tuple[Any, float]:
    """Also the metres in a unit, which librealsense has put after an image's last field since 2021; else 0."""
    if recorded.fault:
        raise InputError(recorded.fault)
    kind = _kind(recorded.stream)
    store = _typestore(recorded.stream.encoding)
    with parsing(f"a {kind}"):
        if recorded.stream.encoding == "cdr":  # rosbag2 can compress each message
            return store.deserialize_cdr(memoryview(decompress(recorded.data)), kind), 0.0
        definition = store.get_msgdef(kind)
        message, end = definition.deserialize_ros1(memoryview(recorded.data), 0, definition.cls, store)
        rest = recorded.data[end:]
        if kind == IMAGE and len(rest) == _TRAILING_UNIT.size:
            return message, _TRAILING_UNIT.unpack(rest)[0]
        if end != len(recorded.data):
            raise InputError(f"it has {len(recorded.data)} bytes, and its fields take {end}")
        return message, 0.0


def _kind(stream: Stream) -> str:
    """As ROS 2 spells it."""
    kind = stream.kind.replace("/", "/msg/") if stream.kind.count("/") == 1 else stream.kind
    return TF if kind == "tf/msg/tfMessage" else kind


@cache
def _typestore(encoding: str) -> Typestore:
    store = get_typestore(_STORES[encoding])
    if TF not in store.types:
        store.register(get_types_from_msg("geometry_msgs/TransformStamped[] transforms", TF))
    return store


def _files_of(path: Path) -> list[Path]:
    if path.name == BAG_METADATA:
        path = path.parent
    if not path.is_dir():
        return [path]
    if listed := _listed_files(path):
        if missing := [file.name for file in listed if not file.exists()]:
            raise InputError(f"{BAG_METADATA} lists files that are missing: {', '.join(missing)}")
        return listed
    files = {file for file in path.glob("[!.]*") if file.suffix.lower() in BAG_SUFFIXES}
    files -= {file.with_name(f"{file.name}.zstd") for file in files}  # playing a bag leaves it unpacked beside itself
    if not files:
        raise InputError(f"there is no {', '.join(BAG_SUFFIXES)} file beside {BAG_METADATA}")
    return sorted(files, key=lambda file: natural_order(file.name))


def _listed_files(folder: Path) -> list[Path]:
    """None, if the recorder stopped before it had written its metadata."""
    with suppress(FileNotFoundError, yaml.YAMLError, TypeError, KeyError):
        described = yaml.safe_load((folder / BAG_METADATA).read_bytes())["rosbag2_bagfile_information"]
        return [folder / Path(name).name for name in described["relative_file_paths"]]
    return []


def _open(file: Path, opened: ExitStack) -> Storage:
    if file.suffix.lower() == ".zstd":
        unpacked = Path(opened.enter_context(TemporaryDirectory()), file.stem)
        with zstandard.open(file) as source, unpacked.open("wb") as target:
            shutil.copyfileobj(source, target)
        file = unpacked
    open_storage = _STORAGES.get(file.suffix.lower(), Ros1Storage)
    return opened.enter_context(closing(open_storage(file)))
