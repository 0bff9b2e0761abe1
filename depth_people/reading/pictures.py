"""PNG and TIFF, with the size in their headers checked before OpenCV allocates it."""

import struct
import zlib

import cv2
import numpy as np

from depth_people.errors import InputError, parsing
from depth_people.reading.limits import check_image_size

PICTURE_SUFFIXES = (".png", ".tif", ".tiff")
_TIFF_WIDTH, _TIFF_HEIGHT, _TIFF_SHORT = 256, 257, 3


def decode_picture(data: bytes | memoryview) -> np.ndarray:
    """The pixels of a PNG or TIFF, in their own type."""
    view = memoryview(data)
    if view[:8] == b"\x89PNG\r\n\x1a\n":
        kind, read_size = "PNG", _png_size
    elif view[:4] in (b"II*\0", b"MM\0*"):
        kind, read_size = "TIFF", _tiff_size
    else:
        raise InputError("not a PNG or TIFF image (JPEG and other 8-bit formats can't hold depth)")
    with parsing(f"a {kind} image"):
        size = read_size(view)
    check_image_size(*size)
    with parsing(f"a {kind} image"):
        pixels = cv2.imdecode(np.frombuffer(view, np.uint8), cv2.IMREAD_UNCHANGED)
        if pixels is None:
            raise InputError("its pixels can't be decoded")
    return pixels


def decode_depth_picture(data: bytes | memoryview) -> np.ndarray:
    """The pixels of a PNG or TIFF that can be depth: one channel of 16 bits or more."""
    pixels = decode_picture(data)
    if pixels.ndim != 2 or pixels.itemsize == 1:
        found = f"{pixels[0, 0].size} of {8 * pixels.itemsize} bits"
        raise InputError(f"not a depth image: depth is one 16-bit or float channel, and this has {found}")
    return pixels


def _png_size(data: memoryview) -> tuple[int, int]:
    """Also checks every chunk, because libpng reports damage on standard error, where it can't be throttled."""
    start, name = 8, b""
    while name != b"IEND":
        length, name = struct.unpack_from(">I4s", data, start) if start + 8 <= len(data) else (0, b"")
        end = start + 8 + length
        if end + 4 > len(data):
            raise InputError("it ends early")
        if zlib.crc32(data[start + 4 : end]) != struct.unpack_from(">I", data, end)[0]:
            raise InputError("a checksum is wrong")
        start = end + 4
    return struct.unpack_from(">II", data, 16)


def _tiff_size(data: memoryview) -> tuple[int, int]:
    order = "<" if data[:2] == b"II" else ">"
    (directory,) = struct.unpack_from(f"{order}I", data, 4)
    (count,) = struct.unpack_from(f"{order}H", data, directory)
    tags: dict[int, int] = {}
    for entry in range(directory + 2, directory + 2 + 12 * count, 12):
        tag, kind = struct.unpack_from(f"{order}HH", data, entry)
        tags.setdefault(tag, struct.unpack_from(order + ("H" if kind == _TIFF_SHORT else "I"), data, entry + 8)[0])
    return tags.get(_TIFF_WIDTH, 0), tags.get(_TIFF_HEIGHT, 0)
