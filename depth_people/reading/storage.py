"""What the readers of MCAP, sqlite3 and ROS 1 files have in common."""

from collections.abc import Collection, Iterator
from typing import NamedTuple, Protocol

from depth_people.reading.decompression import Buffer


class Stream(NamedTuple):
    """One topic's messages in one file."""

    topic: str
    kind: str  # as the file spells it, such as sensor_msgs/msg/Image or sensor_msgs/Image
    encoding: str  # cdr or ros1; any other, such as json, is listed but can't be read
    messages: int


class Recorded(NamedTuple):
    """A serialised message; or with a `fault`, why one or more could not be read."""

    time_ns: int
    stream: Stream
    data: Buffer = b""
    fault: str = ""


class Storage(Protocol):
    """An open file of a bag."""

    streams: list[Stream]
    is_cut_short: bool

    def messages(self, streams: Collection[Stream]) -> Iterator[Recorded]:
        """In the order of their times."""

    def close(self) -> None:
        """Release the file."""
