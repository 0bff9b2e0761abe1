"""Time the reading of 640x480 frames from each kind of bag and file, and print a Markdown table."""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from benchmarks.timing import print_on_one_core, simulated_walk, test_helper
from depth_people.reading.recording import Recording
from depth_people.settings import Decoding, Selection

FRAMES = 12
ROUNDS = 3
Writer = Callable[[Path], object]


def writers(camera, depths) -> Iterator[tuple[str, Writer]]:
    """Each fills a new folder."""
    forms, recordings = test_helper("forms"), test_helper("recordings")
    messages = recordings.depth_messages(depths, camera)
    for kind in recordings.BAGS:
        yield f"bag: {kind}", partial(write_bag, partial(recordings.write_bag, written=messages, kind=kind))

    for suffix in (".png", ".pgm", ".tiff"):
        yield f"16-bit {suffix}", partial(write_files, write_picture, depths, suffix)
    yield ".npy images", partial(write_files, np.save, depths, ".npy")

    clouds = [forms.points_of(depth, camera).astype(np.float32) for depth in depths]
    yield ".npy points", partial(write_files, np.save, clouds, ".npy")
    for encoding in ("binary", "binary_compressed", "ascii"):
        write_pcd = partial(recordings.write_pcd, encoding=encoding)
        yield f".pcd, {encoding.replace('_', ' ')}", partial(write_files, write_pcd, clouds, ".pcd")
    yield ".ply, binary, in no order", partial(write_files, recordings.write_ply, clouds, ".ply")


def write_picture(path, depth):
    cv2.imwrite(str(path), depth)


def write_bag(write, folder):
    return write(folder / "bag")


def write_files(write, arrays, suffix, folder):
    for index, array in enumerate(arrays):
        write(folder / f"{index}{suffix}", array)
    return folder


def reading_ms(path, fx) -> tuple[float, float]:
    """To open the recording and have its first frame; and the mean for each later one."""
    began = time.process_time()
    with closing(Recording(path, Decoding(fx=fx), Selection())) as recording:
        times = [time.process_time() for _ in recording.frames(sys.exit)]
    assert len(times) == FRAMES
    return 1000 * (times[0] - began), 1000 * np.diff(times).mean()


def rows() -> Iterator[dict[str, str]]:
    camera, depths = simulated_walk()
    for name, write in writers(camera, depths[-FRAMES:]):
        with tempfile.TemporaryDirectory() as folder:
            path = write(Path(folder))
            first_ms, later_ms = np.median([reading_ms(path, camera.fx) for _ in range(ROUNDS)], axis=0)
        yield {"input": name, "open and first frame, CPU ms": f"{first_ms:.0f}", "each later frame": f"{later_ms:.2f}"}


if __name__ == "__main__":
    print_on_one_core(rows)
