"""The layout of the SRL human attribute data set: `person_XXX/person_XXX_S_F_cloud.pcd`, and `groundtruth.txt`."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from depth_people.datasets.dataset import Clouds, Reading, Sample, Source
from depth_people.datasets.labels import GENDERS, read_label
from depth_people.errors import InputError, naming, parsing
from depth_people.reading.point_files import read_points
from tessellation_gender import GenderInputError, estimate_top

GROUND_TRUTH = "groundtruth.txt"
COLUMNS = {"gender": 1, "glasses": 4, "jacket": 5, "hat": 6, "long_sleeves": 9, "long_hair": 10, "long_trousers": 11}
_CLOUD = re.compile(r"person_(\d+)_(\d+)_(\d+)_cloud\.pcd")
_STANDING = 1  # the sequence of eight stills, 45 degrees apart


def sources(root: Path, reading: Reading) -> Iterator[Source]:
    """All stills, and every so many frames of the other sequences, of the people who have a label."""
    if reading.column not in COLUMNS:
        raise InputError(f"{root / GROUND_TRUTH}: has no column '{reading.column}', only {', '.join(COLUMNS)}")
    labels = {}
    for where, words in _lines(root / GROUND_TRUTH):
        number = words[0].lower().removeprefix("person_")
        if not number.isdigit() or len(words) < 2:
            raise InputError(f"{where}: expected a person's number and gender, not '{' '.join(words)}'")
        cell = "".join(words[COLUMNS[reading.column] :][:1])
        labels[int(number)] = where, read_label(cell, reading.column, where)
    sequences: dict[tuple[int, int], list[Path]] = {}
    for (person, sequence, _), file in sorted((_numbers(f), f) for f in root.glob("person_*/*_cloud.pcd")):
        if person not in labels:
            raise InputError(f"{root / GROUND_TRUTH}: has no line for {file.parent.name}")
        sequences.setdefault((person, sequence), []).append(file)
    for (person, sequence), files in sequences.items():
        where, label = labels[person]
        for index in range(0, len(files), 1 if sequence == _STANDING else reading.every):
            if label:
                heading = 45.0 * index if sequence == _STANDING else math.nan
                yield _source(files[index], where, label, heading, reading)


def split_file(path: Path, reading: Reading) -> Iterator[Source]:
    """Lines of a cloud's path, relative to the file, and 0 for female or 1 for male."""
    if reading.column != "gender":
        raise InputError(f"{path}: a split file holds genders, not '{reading.column}'")
    for where, (*words, label) in _lines(path):
        file = path.parent / " ".join(words)
        if label not in ("0", "1") or not words:
            raise InputError(f"{where}: expected a cloud's path and 0 or 1, and the line ends in '{label}'")
        if not file.is_file():
            raise InputError(f"{where}: {file} is missing")
        yield _source(file, where, GENDERS[int(label)], math.nan, reading)


def _source(file: Path, where: str, label: str, heading_deg: float, reading: Reading) -> Source:
    person, sequence, _ = _numbers(file)
    sample = Sample(where, f"person_{person}", label, f"sequence {sequence}", heading_deg=heading_deg)
    return sample, partial(_cloud, file, reading.colour)


def _cloud(file: Path, colour: bool, sample: Sample) -> Clouds:
    points = read_points(file).reshape(-1, 3)
    pose_file = file.with_name(file.name.replace("_cloud.pcd", "_pose.txt"))
    if pose_file.exists():
        with naming(pose_file), parsing("a list of names and numbers"):
            pose = {words[0].rstrip(":"): float(words[-1]) for _, words in _lines(pose_file)}
        sample = replace(sample, distance_m=pose.get("sensor_distance", math.nan))
        if math.isnan(sample.heading_deg):
            ground = [pose.get(f"{name}_{axis}", math.nan) for name in ("position", "velocity") for axis in "xy"]
            sample = sample.moving(ground[:2], ground[2:])
    try:
        sample = replace(sample, top_m=estimate_top(points))
    except GenderInputError:
        return
    yield sample, np.hstack([points, _colours(file)]) if colour else points


def _colours(file: Path) -> np.ndarray:
    """(n, 3) from 0 to 1, or (n, 0) if the file has none."""
    from pypcd4 import PointCloud

    fields = PointCloud.from_path(file).pc_data
    packed = [
        fields[name].copy().view(np.uint8).reshape(-1, 4)
        for name in ("rgb", "rgba")
        if name in (fields.dtype.names or ())
    ]
    return packed[0][:, 2::-1] / 255 if packed else np.empty((len(fields), 0))


def _numbers(file: Path) -> tuple[int, ...]:
    named = _CLOUD.fullmatch(file.name)
    if not named:
        raise InputError(f"{file}: not named like person_001_2_30_cloud.pcd (person, sequence, frame)")
    return tuple(map(int, named.groups()))


def _lines(path: Path) -> Iterator[tuple[str, list[str]]]:
    with naming(path), parsing("UTF-8 text"):
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    for number, line in enumerate(lines, 1):
        if words := line.partition("#")[0].split():
            yield f"{path}, line {number}", words
