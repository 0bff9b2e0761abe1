"""What OpenCV does badly with PNG: it reports damage on standard error, loses a palette's indices, and is slow."""

import struct
import zlib
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from depth_people.errors import InputError

SIGNATURE = b"\x89PNG\r\n\x1a\n"
_GREY, _PALETTE = 0, 3  # colour types
_NONE, _SUB, _UP, _AVERAGE, _PAETH = range(5)  # the filters of a row
_PIXEL_BYTES = 2


class Png(NamedTuple):
    """A PNG's header and its compressed rows."""

    width: int
    height: int
    bits: int
    colour_type: int
    interlaced: bool
    compressed: bytes

    @property
    def is_plain_depth(self) -> bool:
        return (self.bits, self.colour_type, self.interlaced) == (16, _GREY, False)

    @property
    def has_palette(self) -> bool:
        return self.colour_type == _PALETTE


def parse_png(data: memoryview) -> Png:
    """Checks every chunk."""
    start = len(SIGNATURE)
    name = b""
    parts = []
    while name != b"IEND":
        length, name = struct.unpack_from(">I4s", data, start) if start + 8 <= len(data) else (0, b"")
        end = start + 8 + length
        if end + 4 > len(data):
            raise InputError("it ends early")
        if zlib.crc32(data[start + 4 : end]) != struct.unpack_from(">I", data, end)[0]:
            raise InputError("a checksum is wrong")
        if name == b"IDAT":
            parts.append(data[start + 8 : end])
        start = end + 4
    width, height, bits, colour_type, interlaced = struct.unpack_from(">IIBBxx?", data, 16)
    return Png(width, height, bits, colour_type, interlaced, b"".join(parts))


def depth_pixels(png: Png, inflater: Any = zlib) -> np.ndarray:
    """The uint16 image of a plain depth PNG. `inflater` is zlib, or a module like it."""
    row_bytes = 1 + _PIXEL_BYTES * png.width
    rows = inflater.decompressobj().decompress(png.compressed, png.height * row_bytes)
    pixels = np.empty((png.height, png.width), np.uint16)
    if len(rows) < png.height * row_bytes or not _unfilter(
        np.frombuffer(rows, np.uint8).reshape(-1, row_bytes), pixels
    ):
        raise InputError("its pixels can't be decoded")
    return pixels


def with_grey_palette(png: Png) -> bytes:
    """The file of a palette image, with colour i changed to the grey i."""
    chunks = {
        b"IHDR": struct.pack(">IIBBxx?", png.width, png.height, png.bits, png.colour_type, png.interlaced),
        b"PLTE": np.arange(2**png.bits, dtype=np.uint8).repeat(3).tobytes(),
        b"IDAT": png.compressed,
        b"IEND": b"",
    }
    return SIGNATURE + b"".join(
        struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))
        for name, body in chunks.items()
    )


@njit(inline="always")
def _predicted(kind: int, left: int, above: int, corner: int) -> int:
    """What a filter expects a byte to be, from the same byte of three neighbours."""
    if kind == _SUB:
        return left
    if kind == _UP:
        return above
    if kind == _AVERAGE:
        return (left + above) >> 1
    if kind == _PAETH:
        from_left = abs(above - corner)
        from_above = abs(left - corner)
        from_corner = abs(left + above - 2 * corner)
        other = above if from_above <= from_corner else corner
        return left if from_left <= min(from_above, from_corner) else other
    return 0


@njit(inline="always")
def _unfilter_row(kind: int, row: np.ndarray, previous: np.ndarray, out: np.ndarray) -> None:
    """A pixel's high and low byte are filtered apart."""
    high = low = corner = 0
    for u in range(len(out)):
        above = int(np.int64(previous[u]))
        high = (row[2 * u + 1] + _predicted(kind, high, above >> 8, corner >> 8)) & 255
        low = (row[2 * u + 2] + _predicted(kind, low, above & 255, corner & 255)) & 255
        out[u] = high << 8 | low
        corner = above


@njit(cache=True, nogil=True)
def _unfilter(rows: np.ndarray, pixels: np.ndarray) -> bool:
    """Fill `pixels` from rows that each start with their filter. False if one is unknown."""
    previous = np.zeros(pixels.shape[1], np.uint16)
    for v in range(len(rows)):
        kind = rows[v, 0]
        # With a constant for the filter, the two usual ones each get a loop without a branch.
        if kind == _SUB:
            _unfilter_row(_SUB, rows[v], previous, pixels[v])
        elif kind == _PAETH:
            _unfilter_row(_PAETH, rows[v], previous, pixels[v])
        elif kind < _PAETH:
            _unfilter_row(kind, rows[v], previous, pixels[v])
        else:
            return False
        previous = pixels[v]
    return True
