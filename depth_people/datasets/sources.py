"""Labelled people from wherever users keep them: scene folders, the SRL data set, or recordings with a table."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from depth_people.datasets import source_recordings, source_scenes, source_srl
from depth_people.datasets.dataset import Dataset, Reading, Sample, Source
from depth_people.datasets.labels import two_classes
from depth_people.errors import InputError

MIN_POINTS = 100


def load_dataset(paths: Sequence[Path], reading: Reading, classes: tuple[str, str] | None = None) -> Dataset:
    """All labels are checked before any cloud is read. They must be among `classes`, if those are given."""
    sources = [source for path in paths for source in _sources(path, reading)]
    classes = _checked_classes([sample for sample, _ in sources], reading.column, classes)
    empty = []

    def clouds() -> Iterator[tuple[Sample, np.ndarray]]:
        for labelled, read in tqdm(sources, "reading", disable=None):
            usable = 0
            for sample, points in read(labelled):
                if len(points) >= MIN_POINTS and sample.top_m > 0:
                    usable += 1
                    yield sample, points
            if not usable:
                empty.append(labelled.where)

    data = Dataset.collect(clouds(), classes)
    if not data:
        raise InputError(f"{empty[0]}: neither here nor elsewhere does the data show one whole person on a floor")
    if empty:
        tqdm.write(f"left out {len(empty)} of {len(sources)} labels that show no single whole person, first {empty[0]}")
    return data


def _sources(path: Path, reading: Reading) -> Iterator[Source]:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if path.is_file():
        read = source_srl.split_file if path.suffix.lower() == ".txt" else source_recordings.sources
        return read(path, reading)
    return (source_srl if (path / source_srl.GROUND_TRUTH).exists() else source_scenes).sources(path, reading)


def _checked_classes(samples: list[Sample], column: str, classes: tuple[str, str] | None) -> tuple[str, str]:
    classes = classes or two_classes(((sample.label, sample.where) for sample in samples), column)
    if not samples:
        raise InputError(f"no row has a label in the column '{column}'")
    first: dict[str, Sample] = {}
    for sample in samples:
        if sample.label not in classes:
            raise InputError(f"{sample.where}: '{sample.label}' is neither '{classes[0]}' nor '{classes[1]}'")
        earlier = first.setdefault(sample.subject, sample)
        if column == "gender" and earlier.label != sample.label:
            raise InputError(f"{sample.where}: '{sample.subject}' is {sample.label}, but not in {earlier.where}")
    return classes
