"""Labelled person clouds. The points wait in a temporary file, so that memory does not grow with them."""

import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import atan2, degrees, hypot, nan
from typing import IO, Any

import numpy as np

from tessellation_gender import REFERENCE_STATURE_M
from tessellation_gender.training import Cloud

_WALKING_M_S = 0.3


@dataclass(frozen=True)
class Sample:
    """What is known about one cloud."""

    where: str  # the place of its label, for messages
    subject: str
    label: str
    sequence: str = ""
    distance_m: float = nan
    heading_deg: float = nan  # 0 faces the camera, 180 faces away
    top_m: float = nan

    def moving(self, position: Sequence[float], velocity: Sequence[float]) -> "Sample":
        """With the heading of someone who walks so over the floor, the camera being over the origin."""
        heading = degrees(atan2(velocity[1], velocity[0]) - atan2(-position[1], -position[0])) % 360
        return replace(self, heading_deg=heading if hypot(*velocity) >= _WALKING_M_S else nan)


@dataclass(frozen=True)
class Reading:
    """What to take from the data."""

    column: str = "gender"
    spacing_m: float = 0.0
    every: int = 5  # of a recording's frames, whose neighbours look alike
    colour: bool = False
    rng: np.random.Generator | None = None  # given when training
    ignore_masks: bool = False  # the pipeline cuts the person out, as it will in use

    def spacing_for(self, top_m: float) -> float:
        """In training it varies, and grows with stature: else a scaled cloud's spacing would give the stature away."""
        return self.spacing_m * (self.rng.uniform(0.8, 1.25) * top_m / REFERENCE_STATURE_M if self.rng else 1.0)


Clouds = Iterator[tuple[Sample, np.ndarray]]
Source = tuple[Sample, Callable[[Sample], Clouds]]  # a label, and what reads the clouds that it applies to


@dataclass(frozen=True, eq=False)
class Dataset(Sequence[Cloud]):
    """A sequence of (points, top of the head), with a `Sample` for each."""

    samples: list[Sample]
    classes: tuple[str, str]
    _file: IO[bytes]
    _spans: np.ndarray  # (clouds, 3): byte offset, points, columns

    @classmethod
    def collect(cls, clouds: Iterable[tuple[Sample, np.ndarray]], classes: tuple[str, str]) -> "Dataset":
        """Store points (n, 3), or (n, 6) with red, green and blue from 0 to 1."""
        file, samples, spans = tempfile.TemporaryFile(), [], []  # noqa: SIM115 (lives as long as the data set)
        for sample, points in clouds:
            samples.append(sample)
            spans.append((file.tell(), *points.shape))
            file.write(points.astype(np.float32).tobytes())
        file.flush()
        return cls(samples, classes, file, np.array(spans, int).reshape(-1, 3))

    def __len__(self) -> int:
        return len(self.samples)

    def __getitem__(self, index: Any) -> Any:
        return self.stored(index)[:, :3].copy(), self.samples[index].top_m

    def stored(self, index: int) -> np.ndarray:
        """A cloud with its colours, if it has any."""
        offset, points, columns = self._spans[index]
        return np.frombuffer(os.pread(self._file.fileno(), 4 * points * columns, offset), np.float32).reshape(
            -1, columns
        )

    def take(self, rows: np.ndarray) -> "Dataset":
        """These clouds only."""
        return replace(self, samples=[self.samples[row] for row in rows], _spans=self._spans[rows])

    def column(self, name: str) -> np.ndarray:
        """One field of every sample."""
        return np.array([getattr(sample, name) for sample in self.samples])

    @property
    def labels(self) -> np.ndarray:
        """True for `classes[1]`."""
        return self.column("label") == self.classes[1]
