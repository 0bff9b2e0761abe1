"""ROS 1 bags, through rosbags."""

from collections.abc import Collection, Iterator
from pathlib import Path

from rosbags.rosbag1 import Reader, ReaderError

from depth_people.errors import InputError
from depth_people.reading.decompression import decompress
from depth_people.reading.storage import Recorded, Stream


class Ros1Storage:
    is_cut_short = False

    def __init__(self, path: Path) -> None:
        self._reader = Reader(path)
        try:
            self._reader.open()
        except ReaderError as error:
            if "index" not in str(error):
                raise
            raise InputError("its index is missing, as when recording is cut short: run `rosbag reindex`") from error
        for position, chunk in self._reader.chunks.items():  # rosbags would unpack a chunk of any size
            self._reader.chunks[position] = chunk._replace(decompressor=decompress)  # type: ignore[arg-type]
        self._streams = {
            link.id: Stream(link.topic, link.msgtype, "ros1", link.msgcount) for link in self._reader.connections
        }
        self.streams = list(self._streams.values())

    def messages(self, streams: Collection[Stream]) -> Iterator[Recorded]:
        links = [link for link in self._reader.connections if self._streams[link.id] in streams]
        for link, time_ns, data in self._reader.messages(links) if links else ():
            yield Recorded(time_ns, self._streams[link.id], data)

    def close(self) -> None:
        self._reader.close()
