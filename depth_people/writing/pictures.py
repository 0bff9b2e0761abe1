"""PNG files. They are packed with ISA-L, which takes a tenth of OpenCV's time for a mask and a quarter for depth."""

import struct
from pathlib import Path

import numpy as np
from isal import isal_zlib

from depth_people.writing.atomic import atomic_path

_MAGIC = b"\x89PNG\r\n\x1a\n"
_GREY = 0  # the header's colour types
_RGB = 2
_FAST = 1  # ISA-L's level; higher ones pack these images no smaller


def write_png(path: Path, pixels: np.ndarray) -> None:
    """The file is whole or absent. Unlike cv2.imwrite, this raises OSError with the cause."""
    with atomic_path(path) as partial:
        partial.write_bytes(encode_png(pixels))


def encode_png(pixels: np.ndarray, software: str = "") -> bytes:
    """uint8 or uint16 pixels, (height, width) or with red, green and blue. `software` signs the file."""
    height, width = pixels.shape[:2]
    colour_type = _GREY if pixels.ndim == 2 else _RGB
    header = struct.pack(">IIBB3x", width, height, 8 * pixels.itemsize, colour_type)
    big_endian = np.ascontiguousarray(pixels, pixels.dtype.newbyteorder(">"))
    rows = np.empty((height, 1 + pixels.nbytes // height), np.uint8)
    rows[:, 0] = 0  # each row names its filter: none
    rows[:, 1:] = big_endian.view(np.uint8).reshape(height, -1)
    content = _MAGIC + _chunk(b"IHDR", header) + _chunk(b"IDAT", isal_zlib.compress(rows.data, _FAST))
    return content + _ending(content, software)


def is_signed_png(data: bytes, software: str) -> bool:
    """Whether `encode_png` made exactly these bytes for this software, so that nobody has edited the picture since."""
    content = data[: -len(_ending(b"", software))]
    return data == content + _ending(content, software)


def _ending(content: bytes, software: str) -> bytes:
    """The signature holds a checksum, because editors keep a file's text when they change its pixels."""
    signature = _chunk(b"tEXt", f"Software\0{software} {isal_zlib.crc32(content):08x}".encode()) if software else b""
    return signature + _chunk(b"IEND", b"")


def _chunk(name: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", isal_zlib.crc32(name + data))
