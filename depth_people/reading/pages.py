"""The arrays in a picture or NumPy file. A TIFF or an array may hold many frames."""

import mmap
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
from isal import isal_zlib

from depth_people.errors import InputError, parsing
from depth_people.reading.limits import check_image_size, check_point_count
from depth_people.reading.pictures import TIFF_SUFFIXES, checked_depth_pixels, count_tiff_pages, decode_depth_picture

ARRAY_SUFFIX = ".npy"
_PAGES_AT_ONCE = 16  # OpenCV walks a TIFF from its start at every call
_MOST_CHANNELS = 4


def count_pages(file: Path) -> int:
    """1 also for a file that is damaged, which shows when it is read."""
    with suppress(InputError):
        if file.suffix.lower() == ARRAY_SUFFIX:
            return len(_stack(file))
        if file.suffix.lower() in TIFF_SUFFIXES:
            return max(_count_tiff(file), 1)
    return 1


def read_pages(file: Path) -> Iterator[np.ndarray]:
    """Depth images (height, width), or from NumPy also points (height, width, 3)."""
    if file.suffix.lower() == ARRAY_SUFFIX:
        yield from _stack(file)
    elif file.suffix.lower() in TIFF_SUFFIXES and (count := _count_tiff(file)) > 1:
        for start in range(0, count, _PAGES_AT_ONCE):
            wanted = min(_PAGES_AT_ONCE, count - start)
            with parsing("a TIFF image"):
                _, pages = cv2.imreadmulti(str(file), start, wanted, flags=cv2.IMREAD_UNCHANGED)
                if len(pages) < wanted:
                    raise InputError(f"page {start + len(pages)} can't be decoded")
            yield from map(checked_depth_pixels, pages)
    else:
        yield decode_depth_picture(file.read_bytes(), inflater=isal_zlib)


def _count_tiff(file: Path) -> int:
    with parsing("a TIFF image"), file.open("rb") as opened:
        return count_tiff_pages(memoryview(mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ)))


def _stack(file: Path) -> np.ndarray:
    """The file's frames along the first axis, mapped and not loaded."""
    with parsing("a NumPy array of numbers"):
        array = np.asarray(np.lib.format.open_memmap(file, mode="r"))
    found = f"{array.dtype} of shape {array.shape}"
    if array.ndim > 2 and array.shape[-1] == 1:
        array = array[..., 0]
    if array.dtype.kind == "f" and array.ndim in (2, 3) and array.shape[-1] == 3:
        check_point_count(array.size // 3)
        return array.reshape(1, -1, array.shape[-2], 3)
    is_image = array.ndim in (2, 3) and array.size and array.shape[-1] > _MOST_CHANNELS
    if not is_image or array.dtype.kind not in "fiu" or array.itemsize == 1:
        raise InputError(f"not a depth image, a stack of them or a cloud: it is {found}")
    check_image_size(width=array.shape[-1], height=array.shape[-2])
    return array if array.ndim == 3 else array[None]
