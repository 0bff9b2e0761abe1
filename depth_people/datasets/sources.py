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
    sources = list(_sources(paths, reading))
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
    if poor := sum(map(source_srl.is_poor, data.samples)):
        tqdm.write(f"{poor} of {len(data)} clouds are near, off-axis or sparse: they are tested on, never learned from")
    return data


def _sources(paths: Sequence[Path], reading: Reading) -> Iterator[Source]:
    """A folder of SRL clouds that is named with label files supplies their clouds, and nothing more."""
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
    folders = list(filter(source_srl.holds_clouds, paths))
    texts = [path for path in paths if path.is_file() and path.suffix.lower() == ".txt"]
    label_files = {path: source_srl.LabelFile(path, folders, reading) for path in texts}
    supplying = {folder for labels in label_files.values() for folder in labels.folders_used}
    for path in paths:
        if path in label_files:
            yield from label_files[path].sources
        elif path.is_file():
            yield from source_recordings.sources(path, reading)
        elif path not in folders:
            yield from source_scenes.sources(path, reading)
        elif path not in supplying:
            truth = path / source_srl.GROUND_TRUTH
            if not truth.exists():
                raise InputError(
                    f"{path}: SRL clouds without labels; name the authors' {truth.name} or a split file too"
                )
            yield from source_srl.LabelFile(truth, [path], reading).sources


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
