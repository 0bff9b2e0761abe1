"""RVL, the run-length and variable-length depth code of compressedDepth (Wilson, 2017)."""

import struct

import numpy as np
from numba import njit

from depth_people.errors import InputError
from depth_people.reading.limits import check_image_size


def decode_rvl(data: memoryview) -> np.ndarray:
    """The uint16 image in a stream that starts with its columns and rows."""
    if len(data) < 8:
        raise InputError("the RVL image is truncated")
    width, height = struct.unpack_from("<II", data)
    check_image_size(width, height)
    words = np.frombuffer(data, "<u4", (len(data) - 8) // 4, 8).astype(np.uint32)
    pixels = np.zeros(width * height, np.uint16)
    if not _expand(words, pixels):
        raise InputError(f"the RVL image is truncated or does not hold {width}x{height} pixels")
    return pixels.reshape(height, width)


@njit(cache=True, nogil=True, inline="always")
def _number(words: np.ndarray, nibble: int) -> tuple[int, int]:
    """The number that starts at this nibble, and the next nibble; -1 if the stream ends or it is too long."""
    value, shift = 0, 0
    while nibble < 8 * len(words) and shift < 30:
        bits = np.int64(words[nibble >> 3]) >> (28 - 4 * (nibble & 7))
        nibble += 1
        value |= int(bits & 7) << shift
        if not bits & 8:
            return value, nibble
        shift += 3
    return -1, nibble


@njit(cache=True, nogil=True)
def _expand(words: np.ndarray, pixels: np.ndarray) -> bool:
    """Fill zeroed `pixels` from runs of zeros and of zigzag deltas. False if the stream does not fit them."""
    nibble, filled, previous = 0, 0, 0
    while filled < len(pixels):
        zeros, nibble = _number(words, nibble)
        count, nibble = _number(words, nibble)
        if zeros < 0 or count < 0 or filled + zeros + count > len(pixels):
            return False
        filled += zeros
        for _ in range(count):
            zigzag, nibble = _number(words, nibble)
            if zigzag < 0:
                return False
            previous = (previous + ((zigzag >> 1) ^ -(zigzag & 1))) & 0xFFFF
            pixels[filled] = previous
            filled += 1
    return True
