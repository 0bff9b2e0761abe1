"""A recording through the pipeline, as `run` and `export` show it: a bar, warnings, and a line that sums it up."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from itertools import chain

from tqdm import tqdm

from depth_people.cli.options import from_options
from depth_people.reading.playback import observe
from depth_people.reading.recording import Recording
from depth_people.sensor.observation import Observation
from depth_people.settings import Decoding, Mounting, Selection, Settings

_MOST_SKIPS_SHOWN = 5


class Progress:
    """Opens the input that the options name."""

    def __init__(self, args: argparse.Namespace, settings: Settings) -> None:
        self._settings = settings
        self._mounting = from_options(args, Mounting)
        self._open = ExitStack()
        self.recording = Recording(args.input, from_options(args, Decoding), from_options(args, Selection))
        self._open.callback(self.recording.close)
        self._frames = 0
        self._skipped = 0
        self._most_people = 0
        self._without_floor = 0
        self._floor_warnings: set[str] = set()

    def start(self) -> Iterator[Observation]:
        """Every frame's result. The first is made now, so that an input that can't be used is refused now."""
        observations = observe(self.recording, self._settings, self._mounting, self._skip)
        self._open.enter_context(closing(observations))
        first = next(observations)
        self._open.callback(self._show_notes)
        bar = tqdm(chain([first], observations), total=self.recording.count, unit="frame", disable=None)
        return map(self._counted, self._open.enter_context(bar))

    def close(self) -> None:
        """Stop reading, and say what had to be assumed."""
        self._open.close()

    def __str__(self) -> str:
        frames = "1 frame" if self._frames == 1 else f"{self._frames} frames"
        people = "1 person" if self._most_people == 1 else f"{self._most_people} people"
        parts = [
            f"{frames} of {self.recording.topic}" if self.recording.topic else frames,
            people if self._frames == 1 else f"up to {people} at once",
        ]
        if self._without_floor:
            parts.append(f"no floor in {self._without_floor} (see --camera-height-m and --rotation-deg)")
        if self._skipped:
            parts.append(f"{self._skipped} skipped as unreadable")
        return ", ".join(parts)

    def _counted(self, observation: Observation) -> Observation:
        result = observation.upright
        self._frames += 1
        self._most_people = max(self._most_people, len(result.people))
        self._without_floor += result.floor is None
        warning = result.floor_warning
        if warning and warning not in self._floor_warnings:
            self._floor_warnings.add(warning)
            _warn(warning)
        return observation

    def _skip(self, reason: str) -> None:
        self._skipped += 1
        if self._skipped <= _MOST_SKIPS_SHOWN:
            _warn(f"skipped {reason}")

    def _show_notes(self) -> None:
        for note in self.recording.notes:
            _warn(note)


def _warn(text: str) -> None:
    with suppress(OSError):  # after SIGHUP there may be no terminal to write to
        tqdm.write(f"depth-people: {text}", file=sys.stderr)
