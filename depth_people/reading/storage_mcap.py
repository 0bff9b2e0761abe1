"""MCAP files, with or without an index, and also when the recorder never closed them.

The mcap library parses the records. Its own readers unpack a chunk of any size, and give up at the first damage.
"""

import heapq
import itertools
import os
import struct
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import IO, NamedTuple
from zlib import crc32

from mcap.data_stream import ReadDataStream
from mcap.opcode import Opcode
from mcap.reader import SeekingReader
from mcap.records import Channel, Chunk, Message, Schema

from depth_people.errors import InputError, parsing
from depth_people.reading.decompression import Buffer, decompress
from depth_people.reading.limits import MAX_MESSAGE_BYTES, check_message_size
from depth_people.reading.storage import Recorded, Stream

_MAGIC = b"\x89MCAP0\r\n"
_RECORD_HEADER = struct.Struct("<BQ")  # the opcode, and the length of what follows
_DATA_RECORDS = (Opcode.SCHEMA, Opcode.CHANNEL, Opcode.MESSAGE, Opcode.CHUNK)


class _Block(NamedTuple):
    """A chunk, or a message outside any."""

    start_ns: int
    offset: int
    channel_ids: Collection[int]


class McapStorage:
    """A file without a full index is read through once when it is opened, to make one."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("rb")
        self._schemas: dict[int, Schema] = {}
        self._channels: dict[int, Channel] = {}
        self._counts: Counter[int] = Counter()
        self._blocks: list[_Block] = []
        self.is_cut_short = False
        try:
            if self._file.read(len(_MAGIC)) != _MAGIC:
                raise InputError("it does not start as an MCAP file does")
            if not self._read_index():
                self._scan()
        except BaseException:
            self.close()
            raise
        self._blocks.sort(key=lambda block: block.start_ns)
        self._streams = {number: self._stream(channel) for number, channel in self._channels.items()}
        self.streams = list(self._streams.values())

    def messages(self, streams: Collection[Stream]) -> Iterator[Recorded]:
        """Chunks may overlap in time, so a message waits until no later chunk can hold an earlier one."""
        wanted = {number: stream for number, stream in self._streams.items() if stream in streams}
        waiting: list[tuple[int, int, Recorded]] = []
        arrival = itertools.count()
        for block in self._blocks:
            if wanted.keys().isdisjoint(block.channel_ids):
                continue
            while waiting and waiting[0][0] <= block.start_ns:
                yield heapq.heappop(waiting)[-1]
            for recorded in self._recorded_in(block, wanted):
                heapq.heappush(waiting, (recorded.time_ns, next(arrival), recorded))
        yield from (recorded for _, _, recorded in sorted(waiting))

    def close(self) -> None:
        self._file.close()

    def _stream(self, channel: Channel) -> Stream:
        schema = self._schemas.get(channel.schema_id)
        return Stream(channel.topic, schema.name if schema else "", channel.message_encoding, self._counts[channel.id])

    def _recorded_in(self, block: _Block, wanted: dict[int, Stream]) -> list[Recorded]:
        try:
            messages = [record for record in self._records_at(block.offset) if isinstance(record, Message)]
        except InputError as error:
            lost = (wanted[number] for number in block.channel_ids if number in wanted)
            return [Recorded(block.start_ns, stream, fault=str(error)) for stream in lost]
        return [
            Recorded(message.log_time, wanted[message.channel_id], message.data)
            for message in messages
            if message.channel_id in wanted
        ]

    def _read_index(self) -> bool:
        """Whether the file's summary says how many messages each channel has, and in which chunks."""
        summary = None
        with suppress(InputError), parsing("an MCAP summary"):
            self._file.seek(0)
            summary = SeekingReader(self._file, record_size_limit=MAX_MESSAGE_BYTES).get_summary()
        if not (summary and summary.channels and summary.schemas and summary.chunk_indexes and summary.statistics):
            return False
        chunks = summary.chunk_indexes
        if not (summary.statistics.channel_message_counts and all(chunk.message_index_offsets for chunk in chunks)):
            return False
        self._schemas = summary.schemas
        self._channels = summary.channels
        self._counts.update(summary.statistics.channel_message_counts)
        for chunk in chunks:
            self._blocks.append(_Block(chunk.message_start_time, chunk.chunk_start_offset, chunk.message_index_offsets))
        return True

    def _scan(self) -> None:
        """Learn the same from the records themselves, as far as they go."""
        self.is_cut_short = True
        faults = []
        for opcode, offset, _ in _walk(self._file, start=len(_MAGIC)):
            if opcode in (Opcode.DATA_END, Opcode.FOOTER):
                self.is_cut_short = False
                break
            try:
                self._index(offset, self._records_at(offset) if opcode in _DATA_RECORDS else [])
            except InputError as error:
                faults.append(error)
                if self._blocks:  # so that the loss is reported in its place
                    self._blocks.append(_Block(self._blocks[-1].start_ns, offset, list(self._channels)))
        if self._counts.keys().isdisjoint(self._channels) and (faults or self._counts or self.is_cut_short):
            raise faults[0] if faults else InputError("it has no whole message")

    def _index(self, offset: int, records: list[Schema | Channel | Message]) -> None:
        self._schemas.update({record.id: record for record in records if isinstance(record, Schema)})
        self._channels.update({record.id: record for record in records if isinstance(record, Channel)})
        if messages := [record for record in records if isinstance(record, Message)]:
            counts = Counter(message.channel_id for message in messages)
            self._counts.update(counts)
            self._blocks.append(_Block(min(message.log_time for message in messages), offset, tuple(counts)))

    def _records_at(self, offset: int) -> list[Schema | Channel | Message]:
        """The record there, or those in the chunk there."""
        with parsing("an MCAP record"):
            self._file.seek(offset)
            opcode, length = _RECORD_HEADER.unpack(self._file.read(_RECORD_HEADER.size))
            check_message_size(length)
            if opcode != Opcode.CHUNK:
                return _whole_record(self._file, opcode, length)
            inside = BytesIO(_unpacked_chunk(self._file, length))
            return [record for opcode, _, length in _walk(inside) for record in _whole_record(inside, opcode, length)]


def _walk(file: IO[bytes], start: int = 0) -> Iterator[tuple[int, int, int]]:
    """Each record's opcode, offset and length, with the file at its content. A power loss leaves zeros, or nothing."""
    end = file.seek(0, os.SEEK_END)
    offset = start
    while offset + _RECORD_HEADER.size <= end:
        file.seek(offset)
        opcode, length = _RECORD_HEADER.unpack(file.read(_RECORD_HEADER.size))
        if not opcode:
            return
        yield opcode, offset, length
        offset += _RECORD_HEADER.size + length


def _whole_record(file: IO[bytes], opcode: int, length: int) -> list[Schema | Channel | Message]:
    """The record, unless it is of another kind or the file ends within it."""
    start = file.tell()
    if opcode not in _DATA_RECORDS or start + length > file.seek(0, os.SEEK_END):
        return []
    file.seek(start)
    stream = ReadDataStream(file)
    if opcode == Opcode.MESSAGE:
        return [Message.read(stream, length)]
    return [Schema.read(stream) if opcode == Opcode.SCHEMA else Channel.read(stream)]


def _unpacked_chunk(file: IO[bytes], length: int) -> Buffer:
    stream = ReadDataStream(file)
    chunk = Chunk.read(stream)
    check_message_size(chunk.uncompressed_size)
    is_whole = stream.count == length
    data = decompress(chunk.data, cut_short=not is_whole) if chunk.compression else chunk.data
    if is_whole and chunk.uncompressed_crc and chunk.uncompressed_crc != crc32(data):
        raise InputError("a chunk's checksum is wrong")
    return data
