"""Depth frames and TF from MCAP, sqlite3 and ROS 1 bags."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from depth_people.errors import InputError, naming
from depth_people.reading import bag_topics
from depth_people.reading.bag_files import (
    CAMERA_INFO,
    CLOUD,
    COMPRESSED_IMAGE,
    IMAGE,
    TF,
    BagFiles,
    deserialize,
    deserialize_with_unit,
)
from depth_people.reading.camera_file import read_camera_file
from depth_people.reading.decoder import Decoder
from depth_people.reading.images import encoding_of
from depth_people.reading.storage import Recorded
from depth_people.sensor.frame import Frame, Unreadable
from depth_people.sensor.transforms import TransformTree
from depth_people.settings import Decoding, Selection

_MOST_LISTED = 12
_RECORDED_TIMES = "where the depth's stamps are zero or stand still, the bag's own times are used"
_CUT_SHORT = "the recording was cut short; its whole frames are used"


class Bag:
    """An open bag. Reading it brings `transforms` up to each frame, as a live node would have them."""

    def __init__(self, path: Path, decoding: Decoding, selection: Selection, transforms: TransformTree) -> None:
        self._path = path
        self._transforms = transforms
        self._clock = _BagClock()
        self._camera_file = read_camera_file(selection.camera_file) if selection.camera_file else None
        with naming(path):
            self._files = BagFiles(path)
            try:
                self.topic, first = self._find_depth(selection)
                self._decoder = Decoder(decoding, self.topic)
                self._info_topic = self._find_camera(first, selection)
            except BaseException:
                self.close()
                raise
        self.count = self._files.count(self.topic)
        self.notes = [_CUT_SHORT] if self._files.is_cut_short else []

    def frames(self) -> Iterator[Frame | Unreadable]:
        """One for each depth message."""
        sensors = self._files.topics(IMAGE, COMPRESSED_IMAGE, CLOUD)
        tf_ranks = bag_topics.tf_topics(self._files.topics(TF), self.topic, sensors)
        index = 0
        with naming(self._path):
            for recorded in self._files.messages([topic for topic in tf_ranks if _is_static(topic)]):
                self._take_in(recorded, tf_ranks)
            for recorded in self._files.messages({self.topic, self._info_topic, *tf_ranks}):
                if recorded.stream.topic == self.topic:
                    yield self._frame(recorded, index)
                    index += 1
                else:
                    self._take_in(recorded, tf_ranks)

    def close(self) -> None:
        """Release the files."""
        self._files.close()

    def _frame(self, recorded: Recorded, index: int) -> Frame | Unreadable:
        try:
            message, unit_m = deserialize_with_unit(recorded)
            self._take_unit(unit_m)
            frame = self._decoder.decode(message)
        except InputError as error:
            return Unreadable(f"{self._path}, message {index} of {self.topic}: {error}")
        stamp_ns = self._clock.stamp_ns(frame.stamp_ns, recorded.time_ns)
        if stamp_ns != frame.stamp_ns and _RECORDED_TIMES not in self.notes:
            self.notes.append(_RECORDED_TIMES)
        floor = self._camera_file.floor if self._camera_file else None
        return replace(frame, name=f"{index:06d}.png", stamp_ns=stamp_ns, floor=floor)

    def _take_in(self, recorded: Recorded, tf_ranks: dict[str, int]) -> None:
        topic = recorded.stream.topic
        with suppress(InputError):  # the last good camera_info or transform stays in force
            if topic in tf_ranks:
                self._transforms.add(deserialize(recorded), static=_is_static(topic), rank=tf_ranks[topic])
            else:
                self._decoder.info = deserialize(recorded)

    def _take_unit(self, unit_m: float) -> None:
        if 0 < unit_m <= 1:
            self._decoder.recorded_unit_m = round(unit_m, 9)  # it was a float32

    def _find_depth(self, selection: Selection) -> tuple[str, Any]:
        """The depth topic and its first message."""
        topics = self._files.topics(IMAGE, COMPRESSED_IMAGE, CLOUD)
        if selection.topic:
            topics_named = bag_topics.ending_with(topics, selection.topic)
            if not topics_named:
                found = ", ".join(topics) or "none"
                raise InputError(f"it has no image or cloud on {selection.topic}; it has them on: {found}")
            if len(topics_named) > 1:
                raise InputError(f"--topic fits several: {', '.join(topics_named)}")
            with naming(topics_named[0]):
                return topics_named[0], self._files.first(topics_named[0])
        firsts, faults = self._firsts(topics)
        if topic := bag_topics.depth_topic(firsts, selection.preferred_topic):
            return topic, firsts[topic]
        if faults:
            raise InputError("; ".join(faults[:_MOST_LISTED]))
        raise InputError(f"it has no depth image or point cloud; {self._contents(firsts)}")

    def _contents(self, firsts: dict[str, Any]) -> str:
        if firsts:
            images = ", ".join(f"{topic} ({encoding_of(message)})" for topic, message in firsts.items())
            return f"its images are not depth, unless --topic says so: {images}"
        streams = sorted({f"{stream.topic} ({stream.kind} as {stream.encoding})" for stream in self._files.streams})
        return f"it has only {', '.join(streams[:_MOST_LISTED])}" if streams else "it has no messages at all"

    def _find_camera(self, first: Any, selection: Selection) -> str:
        """Tell the decoder of the camera and the unit. Gives the camera_info topic, if one is needed."""
        sensor = self.topic.rsplit("/", 3)[0]  # librealsense records its unit, which differs between models
        units, _ = self._firsts([f"{sensor}/option/Depth{space}Units/value" for space in " _"])
        for unit in units.values():
            self._take_unit(unit.data)
        if self._camera_file:
            self._decoder.calibration = self._camera_file.calibration
            self._take_unit(self._camera_file.depth_unit_m or 0)
        if self._camera_file or self._decoder.decoding.fx or hasattr(first, "fields"):
            return ""
        infos, faults = self._firsts(self._files.topics(CAMERA_INFO))
        topic = bag_topics.info_topic(infos, self.topic, first.header.frame_id, selection.camera_info_topic)
        if faults and not topic:
            raise InputError(faults[0])
        self._decoder.info = infos.get(topic or "")
        return topic or ""

    def _firsts(self, topics: Collection[str]) -> tuple[dict[str, Any], list[str]]:
        """The first message of each topic that has one, and what is wrong with the others."""
        firsts = {}
        faults = []
        for topic in topics:
            try:
                firsts[topic] = self._files.first(topic)
            except InputError as error:
                faults.append(f"{topic}: {error}")
        return firsts, faults


class _BagClock:
    """Stands in for stamps that are zero or stand still. A driver's clock need not be the recorder's."""

    def __init__(self) -> None:
        self._last_stamp_ns = 0
        self._offset_ns = 0

    def stamp_ns(self, header_ns: int, recorded_ns: int) -> int:
        if header_ns not in (0, self._last_stamp_ns):
            self._last_stamp_ns = header_ns
            self._offset_ns = header_ns - recorded_ns
        return recorded_ns + self._offset_ns


def _is_static(topic: str) -> bool:
    return topic.endswith("tf_static")
