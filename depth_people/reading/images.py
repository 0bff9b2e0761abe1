"""The pixels of Image and CompressedImage messages, live or from a bag: both have the same fields."""

import struct
from typing import Any

import numpy as np

from depth_people.errors import InputError
from depth_people.reading.limits import check_image_size
from depth_people.reading.pictures import decode_depth_picture
from depth_people.reading.rvl import decode_rvl

ENCODINGS = {"16UC1": "u2", "mono16": "u2", "32FC1": "f4"}
_HEADER = struct.Struct("<iff")


def image_pixels(message: Any) -> np.ndarray:
    """A view (height, width) of an Image's data, in its own type and byte order."""
    _check_encoding(message.encoding)
    check_image_size(message.width, message.height)
    dtype = np.dtype((">" if message.is_bigendian else "<") + ENCODINGS[message.encoding])
    row = message.width * dtype.itemsize
    if message.step < row or len(message.data) != message.step * message.height:
        raise InputError(
            f"the image claims {message.width}x{message.height} {message.encoding} with {message.step} bytes a row, "
            f"but holds {len(message.data)} bytes"
        )
    return np.ndarray((message.height, message.width), dtype, message.data, strides=(message.step, dtype.itemsize))


def compressed_pixels(message: Any) -> np.ndarray:
    """The pixels of a CompressedImage: compressedDepth as PNG or RVL, or a bare PNG or TIFF."""
    encoding, _, codec = message.format.partition(";")
    data = memoryview(message.data)
    if "compressedDepth" not in codec:
        return decode_depth_picture(data)
    _check_encoding(encoding)
    if len(data) <= _HEADER.size:
        raise InputError("the compressedDepth image is truncated")
    pixels = (decode_rvl if "rvl" in codec else decode_depth_picture)(data[_HEADER.size :])
    if encoding != "32FC1":
        return pixels
    _, scale, offset = _HEADER.unpack_from(data)
    if not (0 < scale < np.inf and np.isfinite(offset)):
        raise InputError(f"the compressedDepth header has no usable quantisation: {scale}, {offset}")
    with np.errstate(all="ignore"):
        return np.where(pixels > 0, scale / (pixels.astype(np.float32) - offset), np.float32(0))


def _check_encoding(encoding: str) -> None:
    if encoding not in ENCODINGS:
        raise InputError(f"the encoding {encoding!r} is not depth, which is one of {', '.join(ENCODINGS)}")
