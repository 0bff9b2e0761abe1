"""Compressed streams, unpacked only as far as a message may be long."""

import bz2
import gzip
from contextlib import nullcontext, suppress
from io import BytesIO
from typing import Any

from depth_people.reading.limits import check_message_size

Buffer = bytes | bytearray | memoryview

_PIECE_BYTES = 2**20
_ZSTD, _LZ4, _BZ2, _GZIP = b"\x28\xb5\x2f\xfd", b"\x04\x22\x4d\x18", b"BZh", b"\x1f\x8b\x08"


def decompress(data: Buffer, cut_short: bool = False) -> Buffer:
    """What a zstd, lz4, bz2 or gzip stream holds. Any other data comes back as it is.

    Of a stream that is known to be `cut_short`, as much as can be had.
    """
    stream = _opened(data)
    if stream is None:
        return data
    unpacked = bytearray()
    with stream, suppress(EOFError) if cut_short else nullcontext():
        while piece := stream.read1(_PIECE_BYTES):
            check_message_size(len(unpacked) + len(piece))
            unpacked += piece
    return unpacked


def _opened(data: Buffer) -> Any:
    start = bytes(data[:4])
    if start == _ZSTD:
        import zstandard

        check_message_size(zstandard.frame_content_size(data))  # -1 if the writer did not say
        return zstandard.ZstdDecompressor().stream_reader(data, read_across_frames=True)
    if start == _LZ4:
        import lz4.frame

        return lz4.frame.open(BytesIO(data))
    if start.startswith(_BZ2):
        return bz2.open(BytesIO(data))
    return gzip.open(BytesIO(data)) if start.startswith(_GZIP) else None
