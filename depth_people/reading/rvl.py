"""RVL, the run-length and variable-length depth code of compressedDepth (Wilson, 2017)."""

import struct

import numpy as np
from numba import njit

from depth_people.errors import InputError
from depth_people.reading.limits import check_image_size

_SIZE = struct.Struct("<II")
_NIBBLES_A_WORD = 8
_VALUE_BITS = 3  # of a nibble; its top bit says that the number goes on
_LONGEST_BITS = 30


def decode_rvl(data: memoryview) -> np.ndarray:
    """The uint16 image in a stream that starts with its columns and rows."""
    if len(data) < _SIZE.size:
        raise InputError("the RVL image is truncated")
    width, height = _SIZE.unpack_from(data)
    check_image_size(width, height)
    word_count = min((len(data) - _SIZE.size) // 4, width * height + 2)  # no pixel takes more than a word
    words = np.frombuffer(data, "<u4", word_count, _SIZE.size).astype(np.uint32)
    numbers = np.empty(_NIBBLES_A_WORD * word_count + 1, np.uint32)
    count = _read_numbers(words, numbers)
    pixels = np.zeros(width * height, np.uint16)
    if not _expand(numbers[:count], pixels):
        raise InputError(f"the RVL image is truncated or does not hold {width}x{height} pixels")
    return pixels.reshape(height, width)


@njit(cache=True, nogil=True)
def _read_numbers(words: np.ndarray, numbers: np.ndarray) -> int:
    """Write the stream's numbers, up to any that is too long, and count them.

    Their lengths can't be predicted, so every nibble does the same work, without a branch.
    """
    count = value = shift = 0
    for word in words:
        for place in range(_NIBBLES_A_WORD):
            if shift >= _LONGEST_BITS:
                return count
            nibble = int(np.int64(word)) >> (28 - 4 * place)
            goes_on = (nibble >> _VALUE_BITS) & 1
            value |= (nibble & 7) << shift
            numbers[np.uint64(count)] = value
            count += 1 - goes_on
            value &= -goes_on
            shift = (shift + _VALUE_BITS) & -goes_on
    return count


@njit(cache=True, nogil=True)
def _expand(numbers: np.ndarray, pixels: np.ndarray) -> bool:
    """Fill zeroed `pixels` from runs of zeros and of zigzag deltas. False if the numbers do not fit them."""
    used = filled = previous = 0
    while filled < len(pixels):
        if used + 2 > len(numbers):
            return False
        filled += numbers[used]
        count = numbers[used + 1]
        used += 2
        if filled + count > len(pixels) or used + count > len(numbers):
            return False
        for i in range(count):
            zigzag = int(np.int64(numbers[np.uint64(used + i)]))
            previous += (zigzag >> 1) ^ -(zigzag & 1)
            pixels[np.uint64(filled + i)] = previous & 0xFFFF
        used += count
        filled += count
    return True
