"""The line that sums up a run."""

import sys
from dataclasses import dataclass

from tqdm import tqdm

from depth_people.result import Result

_MOST_WARNINGS = 5


@dataclass
class Tally:
    """What a run saw."""

    frames: int = 0
    skipped: int = 0
    most_people: int = 0
    without_floor: int = 0

    def add(self, result: Result) -> None:
        self.frames += 1
        self.most_people = max(self.most_people, len(result.people))
        self.without_floor += result.floor is None

    def skip(self, reason: str) -> None:
        """Count a frame that could not be read, and warn about the first few."""
        self.skipped += 1
        if self.skipped <= _MOST_WARNINGS:
            tqdm.write(f"depth-people: skipped {reason}", file=sys.stderr)

    def __str__(self) -> str:
        people = f"{self.most_people} {'person' if self.most_people == 1 else 'people'}"
        parts = [people if self.frames == 1 else f"up to {people} at once"]
        if self.without_floor:
            parts.append(f"no floor in {self.without_floor} (see --camera-height-m and --rotation-deg)")
        if self.skipped:
            parts.append(f"{self.skipped} skipped as unreadable")
        return ", ".join(parts)
