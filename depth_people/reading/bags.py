"""Depth frames and TF from MCAP, sqlite3 and ROS 1 bags."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

from depth_people.errors import InputError, parsing
from depth_people.reading import bag_topics
from depth_people.reading.decoder import Decoder
from depth_people.reading.file_names import natural_order
from depth_people.sensor.frame import Frame
from depth_people.sensor.transforms import TransformTree
from depth_people.settings import Decoding, Selection

_DEPTH_TYPES = {f"sensor_msgs/msg/{name}" for name in ("Image", "CompressedImage", "PointCloud2")}
_TF_TYPES = {"tf2_msgs/msg/TFMessage", "tf/msg/tfMessage"}


class Bag:
    """An open bag. Reading it brings `transforms` up to each frame, as a live node would have them."""

    def __init__(self, path: Path, decoding: Decoding, selection: Selection, transforms: TransformTree) -> None:
        self._transforms = transforms
        with parsing("a bag"):
            self._reader = AnyReader(_storage(path), default_typestore=get_typestore(Stores.ROS2_HUMBLE))
            self._reader.open()
        firsts = self._firsts(self._topics(_DEPTH_TYPES))
        self.topic = bag_topics.depth_topic(firsts, selection.topic, selection.preferred_topic)
        self._decoder = Decoder(self._with_recorded_unit(decoding), self.topic)
        self._info_topic = None
        if not (decoding.fx or hasattr(firsts[self.topic], "fields")):
            infos = self._firsts(self._topics({"sensor_msgs/msg/CameraInfo"}))
            frame_id = firsts[self.topic].header.frame_id
            self._info_topic = bag_topics.info_topic(infos, self.topic, frame_id, selection.camera_info_topic)
            self._decoder.info = infos.get(self._info_topic or "")
        self.count = self._reader.topics[self.topic].msgcount

    def frames(self) -> Iterator[Callable[[], Frame]]:
        """For each depth message, a function that decodes it or raises InputError. Call it before taking the next."""
        static = {topic for topic in self._topics(_TF_TYPES) if topic.endswith("tf_static")}
        for transforms in self._readable(static):
            self._transforms.add(transforms, static=True)
        for topic, read in self._messages({self.topic, self._info_topic, *self._topics(_TF_TYPES)}):
            if topic == self.topic:
                yield partial(self._decode, read)
                continue
            with suppress(InputError):  # the last good camera_info or transform stays in force
                if topic == self._info_topic:
                    self._decoder.info = read()
                else:
                    self._transforms.add(read(), static=topic in static)

    def close(self) -> None:
        """Close the files, and delete any that were decompressed."""
        self._reader.close()

    def _decode(self, read: Callable[[], Any]) -> Frame:
        return self._decoder.decode(read())

    def _topics(self, types: Collection[str]) -> list[str]:
        return sorted({connection.topic for connection in self._reader.connections if connection.msgtype in types})

    def _messages(self, topics: Collection[str | None]) -> Iterator[tuple[str, Callable[[], Any]]]:
        connections = [connection for connection in self._reader.connections if connection.topic in topics]
        with parsing("a bag"):
            for connection, _, data in self._reader.messages(connections) if connections else ():
                yield connection.topic, partial(self._deserialize, data, connection.msgtype)

    def _deserialize(self, data: bytes, kind: str) -> Any:
        with parsing(f"a {kind}"):
            return self._reader.deserialize(data, kind)

    def _readable(self, topics: Collection[str]) -> Iterator[Any]:
        for _, read in self._messages(topics):
            with suppress(InputError):
                yield read()

    def _firsts(self, topics: Collection[str]) -> dict[str, Any]:
        return {topic: first for topic in topics for first in islice(self._readable({topic}), 1)}

    def _with_recorded_unit(self, decoding: Decoding) -> Decoding:
        """librealsense records its depth unit, which is not a millimetre on every model."""
        topic = self.topic.rsplit("/", 3)[0] + "/option/Depth Units/value"
        recorded = self._firsts([topic]).get(topic)
        if recorded is None or decoding.depth_unit_m:
            return decoding
        return replace(decoding, depth_unit_m=round(recorded.data, 9))


def _storage(path: Path) -> list[Path]:
    """What rosbags must open for a folder, or for any of a bag's files."""
    if path.is_dir():
        if (path / "metadata.yaml").exists():
            return [path]
        files = (file for file in path.iterdir() if file.suffix in (".mcap", ".db3", ".bag"))
        return sorted(files, key=lambda file: natural_order(file.name))
    metadata = path.with_name("metadata.yaml")
    described = metadata.read_text() if metadata.exists() else ""
    compressed = path.name in described and re.search(r"compression_mode:\W*(file|message)", described, re.IGNORECASE)
    return [path.parent if compressed or path == metadata else path]
