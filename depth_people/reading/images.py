"""The pixels of Image and CompressedImage messages, live or from a bag: both have the same fields."""

import struct
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from depth_people.errors import InputError, parsing
from depth_people.reading.decompression import Buffer, decompress
from depth_people.reading.limits import check_image_size
from depth_people.reading.pictures import decode_depth_picture
from depth_people.reading.rvl import decode_rvl

ENCODINGS = {"16UC1": "u2", "mono16": "u2", "32FC1": "f4"}
_DEPTH_HEADER = struct.Struct("<iff")  # compressedDepth: a code, and the scale and offset of inverse depth
_ZSTD_HEADER = struct.Struct("<IIBII")  # height, width, is_bigendian, step, and the length of the encoding


class _RawImage(NamedTuple):
    """The fields of an Image."""

    height: int
    width: int
    is_bigendian: int
    step: int
    encoding: str
    data: Buffer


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
    """The pixels of a CompressedImage: compressedDepth as PNG or RVL, the zstd transport, or a bare PNG or TIFF."""
    encoding, _, codec = message.format.partition(";")
    data = memoryview(message.data)
    if "zstd" in message.format:
        return _zstd_pixels(data)
    if "compressedDepth" not in codec:
        return decode_depth_picture(data)
    _check_encoding(encoding)
    if len(data) <= _DEPTH_HEADER.size:
        raise InputError("the compressedDepth image is truncated")
    payload = data[_DEPTH_HEADER.size :]
    pixels = decode_rvl(payload) if "rvl" in codec else decode_depth_picture(payload)
    if encoding != "32FC1":
        return pixels
    _, scale, offset = _DEPTH_HEADER.unpack_from(data)
    if not (0 < scale < np.inf and np.isfinite(offset) and pixels.dtype == np.uint16):
        raise InputError(f"the compressedDepth header has no usable quantisation: {scale}, {offset}")
    return _metres_of_codes(scale, offset).take(pixels, mode="wrap")


def encoding_of(message: Any) -> str:
    """The encoding of an Image or CompressedImage, such as 16UC1; or its format, if that names none."""
    if hasattr(message, "encoding"):
        return message.encoding
    if "zstd" in message.format and len(message.data) > _ZSTD_HEADER.size:
        return _packed_image(memoryview(message.data)).encoding
    return message.format.partition(";")[0].strip()


@lru_cache(maxsize=2)
def _metres_of_codes(scale: float, offset: float) -> np.ndarray:
    """The depth that each 16-bit code of inverse depth stands for."""
    with np.errstate(all="ignore"):
        metres = scale / (np.arange(2**16, dtype=np.float32) - np.float32(offset))
    metres[0] = 0
    return metres


def _zstd_pixels(data: memoryview) -> np.ndarray:
    with parsing("an image of the zstd transport"):
        packed = _packed_image(data)
        check_image_size(packed.width, packed.height)
        unpacked = decompress(packed.data)
    return image_pixels(packed._replace(data=unpacked))


def _packed_image(data: memoryview) -> _RawImage:
    """The zstd transport's image, with its data still packed: by gzip, despite the name."""
    height, width, is_bigendian, step, length = _ZSTD_HEADER.unpack_from(data)
    end = _ZSTD_HEADER.size + length
    encoding = bytes(data[_ZSTD_HEADER.size : end][:32]).decode(errors="replace")
    return _RawImage(height, width, is_bigendian, step, encoding, data[end:])


def _check_encoding(encoding: str) -> None:
    if encoding not in ENCODINGS:
        raise InputError(f"the encoding {encoding!r} is not depth, which is one of {', '.join(ENCODINGS)}")
