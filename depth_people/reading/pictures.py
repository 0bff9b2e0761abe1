"""PNG, TIFF and PGM, with the size in their headers checked before it is allocated."""

import re
import struct
import zlib
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np

from depth_people.errors import InputError, parsing
from depth_people.reading import png
from depth_people.reading.limits import check_image_size

TIFF_SUFFIXES = (".tif", ".tiff")
PICTURE_SUFFIXES = (".png", *TIFF_SUFFIXES, ".pgm")
_TIFF_WIDTH, _TIFF_HEIGHT, _TIFF_SHORT = 256, 257, 3
_TIFF_ENTRY_BYTES = 12
_PGM_HEADER = re.compile(rb"P[25](?:\s|#[^\n]*\n)+(\d+)(?:\s|#[^\n]*\n)+(\d+)")
_PGM_HEADER_BYTES = 4096
_MOST_LABELS = 32  # darker greys than this can't be told apart by eye, so they are numbers and not colours


def decode_picture(data: bytes | memoryview, inflater: Any = zlib) -> np.ndarray:
    """The pixels in their own type: of a palette image its labels, and of a TIFF its first page."""
    view = memoryview(data)
    if view[:8] == png.SIGNATURE:
        with parsing("a PNG image"):
            return _png_pixels(view, inflater)
    if view[:4] in (b"II*\0", b"MM\0*"):
        with parsing("a TIFF image"):
            check_image_size(*next(_tiff_sizes(view)))
            return _decoded(view)
    if header := _PGM_HEADER.match(view[:_PGM_HEADER_BYTES]):
        with parsing("a PGM image"):
            check_image_size(int(header[1]), int(header[2]))
            return _decoded(view)
    raise InputError("not a PNG, TIFF or PGM image (JPEG and other 8-bit formats can't hold depth)")


def decode_depth_picture(data: bytes | memoryview, inflater: Any = zlib) -> np.ndarray:
    """The pixels of a picture that can be depth. `inflater` is zlib, or a faster module like it."""
    return checked_depth_pixels(decode_picture(data, inflater))


def checked_depth_pixels(pixels: np.ndarray) -> np.ndarray:
    """The same pixels, if they are one channel of 16 bits or more."""
    if pixels.ndim != 2 or pixels.itemsize == 1:
        found = f"{pixels[0, 0].size} of {8 * pixels.itemsize} bits"
        raise InputError(f"not a depth image: depth is one 16-bit or float channel, and this has {found}")
    return pixels


def count_tiff_pages(data: memoryview) -> int:
    """Also checks the size of each."""
    pages = 0
    with parsing("a TIFF image"):
        for size in _tiff_sizes(data):
            check_image_size(*size)
            pages += 1
    return pages


def _png_pixels(data: memoryview, inflater: Any) -> np.ndarray:
    parsed = png.parse_png(data)
    check_image_size(parsed.width, parsed.height)
    if parsed.is_plain_depth:
        return png.depth_pixels(parsed, inflater)
    pixels = _decoded(data)
    if not parsed.has_palette:
        return pixels
    # An optimiser turns a grey mask into a palette in any order. In a labelling tool's palette the index counts.
    is_grey_mask = pixels[..., :3].max() < _MOST_LABELS and (pixels[..., :3] == pixels[..., :1]).all()
    return (pixels if is_grey_mask else _decoded(png.with_grey_palette(parsed)))[..., 0].copy()


def _decoded(data: bytes | memoryview) -> np.ndarray:
    pixels = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
    if pixels is None:
        raise InputError("its pixels can't be decoded")
    return pixels


def _tiff_sizes(data: memoryview) -> Iterator[tuple[int, int]]:
    """The width and height of each page."""
    order = "<" if data[:2] == b"II" else ">"
    (directory,) = struct.unpack_from(f"{order}I", data, 4)
    visited = {0}
    while directory not in visited:
        visited.add(directory)
        (count,) = struct.unpack_from(f"{order}H", data, directory)
        end = directory + 2 + _TIFF_ENTRY_BYTES * count
        tags: dict[int, int] = {}
        for entry in range(directory + 2, end, _TIFF_ENTRY_BYTES):
            tag, kind = struct.unpack_from(f"{order}HH", data, entry)
            (value,) = struct.unpack_from(order + ("H" if kind == _TIFF_SHORT else "I"), data, entry + 8)
            tags.setdefault(tag, value)
        yield tags.get(_TIFF_WIDTH, 0), tags.get(_TIFF_HEIGHT, 0)
        (directory,) = struct.unpack_from(f"{order}I", data, end)
