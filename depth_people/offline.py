"""A whole recording through the pipeline, on three threads: reading and segmenting, the rest, and writing."""

import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

from tqdm import tqdm

from depth_people.io.errors import naming
from depth_people.io.frame import Frame
from depth_people.io.observation import Observation
from depth_people.io.options import Mounting
from depth_people.io.placement import place
from depth_people.io.recording import Recording
from depth_people.io.results import Results
from depth_people.sensor import SensorPipeline
from depth_people.settings import Settings

Item = TypeVar("Item")

_AHEAD = 4
_WARNINGS = 5


@dataclass
class Tally:
    """What a run saw."""

    frames: int = 0
    skipped: int = 0
    most_people: int = 0
    without_floor: int = 0

    def __str__(self) -> str:
        people = f"{self.most_people} {'person' if self.most_people == 1 else 'people'}"
        parts = [people if self.frames == 1 else f"up to {people} at once"]
        if self.without_floor:
            parts.append(f"no floor in {self.without_floor} (see --camera-height-m and --rotation-deg)")
        if self.skipped:
            parts.append(f"{self.skipped} skipped as unreadable")
        return ", ".join(parts)


def process_recording(
    recording: Recording, settings: Settings, mounting: Mounting, open_results: Callable[[], Results]
) -> Tally:
    """The results are opened once a frame has been processed, so that a refusal leaves earlier ones alone."""
    tally = Tally()

    def skipped(reason: str) -> None:
        tally.skipped += 1
        if tally.skipped <= _WARNINGS:
            tqdm.write(f"depth-people: skipped {reason}", file=sys.stderr)

    def begin(frame: Frame) -> Callable[[], Observation]:
        with naming(recording.path):
            return sensor.begin(frame, mounting.rotation_deg)

    def observe(finish: Callable[[], Observation]) -> Observation:
        with naming(recording.path):
            return finish()

    sensor = SensorPipeline(settings)
    placed = (place(frame, mounting, recording.transforms) for frame in recording.frames(skipped))
    with closing(_ahead(map(begin, placed))) as frames:
        first = observe(next(frames))
        with closing(open_results()) as results, closing(_ahead(map(observe, frames))) as observations:
            for seen in tqdm(chain([first], observations), total=recording.count, unit="frame", disable=None):
                results.add(seen)
                tally.frames += 1
                tally.most_people = max(tally.most_people, len(seen.upright.people))
                tally.without_floor += seen.upright.floor is None
    return tally


def _ahead(items: Iterator[Item]) -> Generator[Item, None, None]:
    """The same items, made a few ahead on another thread."""
    with ThreadPoolExecutor(1) as thread:
        coming = deque(thread.submit(next, items, None) for _ in range(_AHEAD))
        while (item := coming.popleft().result()) is not None:
            coming.append(thread.submit(next, items, None))
            yield item
