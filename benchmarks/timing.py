"""What the benchmarks of the Python interface share."""

import os
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import closing
from importlib import import_module
from types import ModuleType
from typing import Any

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.peer import ROOT, SHARED
from depth_people import Camera
from depth_people.data import DEMO_BAG
from depth_people.datasets.scene_folder import SceneFolder
from depth_people.evaluation.reports import markdown_table
from depth_people.reading.recording import Recording
from depth_people.settings import Decoding, Selection

REAL = SHARED / "data" / "real"


def times_ms(work: Callable[[], Any], repeats: int) -> list[float]:
    work()
    ticks = [time.perf_counter()] + [(work(), time.perf_counter())[1] for _ in range(repeats)]
    return list(1000 * np.diff(ticks))


def real(name: str) -> tuple[Camera, list[np.ndarray]]:
    scene = SceneFolder(REAL / name)
    return scene.camera, [scene.depth(frame) for frame in scene.frames]


def simulated_walk() -> tuple[Camera, list[np.ndarray]]:
    """The bundled recording, which stands in where there is no test data."""
    with closing(Recording(DEMO_BAG, Decoding(), Selection())) as recording:
        frames = list(recording.frames(print))
    return frames[0].lens.camera, [frame.depth for frame in frames]


def test_helper(name: str) -> ModuleType:
    """A module of the tests, which have the encoders of messages and files."""
    sys.path.append(str(ROOT / "test"))
    return import_module(name)


def print_on_one_core(*tables: Callable[[], Iterable[dict[str, Any]]]) -> None:
    if not REAL.is_dir():
        print("There is no test data in ../shared, so every input is simulated and PCL is not run.\n")
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    cv2.setNumThreads(1)
    with threadpool_limits(1):
        for table in tables:
            print(markdown_table(table()), flush=True)
