"""The SRL human attribute data set: `person_XXX/person_XXX_S_F_cloud.pcd`, labelled by its authors' text files."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

import numpy as np
from tqdm import tqdm

from depth_people.datasets.dataset import Clouds, Reading, Sample, Source
from depth_people.datasets.labels import GENDERS, read_label
from depth_people.errors import InputError, naming, parsing
from depth_people.reading.point_files import read_points
from tessellation_gender import GenderInputError, estimate_top

GROUND_TRUTH = "groundtruth.txt"
COLUMNS = {"gender": 1, "glasses": 4, "jacket": 5, "hat": 6, "long_sleeves": 9, "long_hair": 10, "long_trousers": 11}
# The authors learn from no cloud that is nearer, further off the camera's axis, or sparser.
NEAREST_M, WIDEST_DEG, FEWEST_POINTS = 1.1, 30.0, 3500
_CLOUD = re.compile(r"person_(\d+)_(\d+)_(\d+)_cloud\.pcd")
_STANDING = 1  # the sequence of eight stills, 45 degrees apart
_FIRST_REPEAT = 700  # 710, 810 and 910 have the gender and age of 10: the 137 numbers are the paper's 118 people
_NAME_THE_CLOUDS = "name the folder that holds person_XXX/ as well, beside this file among the data"


@dataclass(frozen=True)
class SrlSample(Sample):
    poor: bool = False  # by the authors' filter: it is tested on, and not learned from


def is_poor(sample: Sample) -> bool:
    return isinstance(sample, SrlSample) and sample.poor


def holds_clouds(folder: Path) -> bool:
    return any(folder.glob("person_*/*_cloud.pcd"))


class LabelFile:
    """A ground truth or a split file. Its clouds are where it says, in one of `folders`, or beside or above it."""

    def __init__(self, path: Path, folders: Sequence[Path], reading: Reading) -> None:
        self._path, self._reading = path, reading
        self._roots = [*folders, *path.resolve().parents]
        self.folders_used: set[Path] = set()
        lines = list(_lines(path))
        is_split = any(".pcd" in word for _, words in lines for word in words)
        self.sources = list(self._from_split(lines) if is_split else self._from_ground_truth(lines))

    def _from_ground_truth(self, lines: list[tuple[str, list[str]]]) -> Iterator[Source]:
        """All stills, and every so many frames of the other sequences, of the people who have a label."""
        column = self._reading.column
        if column not in COLUMNS:
            raise InputError(f"{self._path}: has no column '{column}', only {', '.join(COLUMNS)}")
        people = {_person_number(where, words): (where, words) for where, words in lines}
        sequences = self._sequences()
        if unlisted := sorted({person for person, _ in sequences} - set(people)):
            tqdm.write(f"{self._path}: left out {len(unlisted)} people who have no line, first person {unlisted[0]}")
        for (person, sequence), files in sequences.items():
            where, words = people.get(person, ("", []))
            label = read_label("".join(words[COLUMNS[column] :][:1]), column, where)
            if not label:
                continue
            subject = _first_number(person, people)
            for index in range(0, len(files), 1 if sequence == _STANDING else self._reading.every):
                heading_deg = 45.0 * index if sequence == _STANDING else math.nan
                yield self._source(files[index], where, subject, label, heading_deg)

    def _sequences(self) -> dict[tuple[int, int], list[Path]]:
        """The clouds of each person and sequence, in order."""
        root = next(filter(holds_clouds, self._roots), None)
        if root is None:
            raise InputError(f"{self._path}: no clouds beside it; {_NAME_THE_CLOUDS}")
        self.folders_used.add(root)
        sequences: dict[tuple[int, int], list[Path]] = {}
        for file in sorted(root.glob("person_*/*_cloud.pcd"), key=_numbers):
            person, sequence, _ = _numbers(file)
            sequences.setdefault((person, sequence), []).append(file)
        return sequences

    def _from_split(self, lines: list[tuple[str, list[str]]]) -> Iterator[Source]:
        """Lines of a cloud's path and 0 or 1. A comment may say of what; else they are female and male."""
        column = self._reading.column
        stated = re.search(r"^#\s*Category:\s*(\w+)", self._path.read_text(encoding="utf-8-sig"), re.MULTILINE)
        category = stated[1].lower() if stated else "gender"
        if column != category:
            raise InputError(f"{self._path}: holds '{category}', not '{column}'; add --column {category}")
        for where, (*words, digit) in lines:
            if digit not in ("0", "1") or not words:
                raise InputError(f"{where}: expected a cloud's path and 0 or 1, and the line ends in '{digit}'")
            file = self._find(" ".join(words), where)
            label = GENDERS[int(digit)] if column == "gender" else str(read_label(digit, column, where))
            yield self._source(file, where, _numbers(file)[0], label, math.nan)

    def _find(self, written: str, where: str) -> Path:
        if (self._path.parent / written).is_file():
            return self._path.parent / written
        ending = Path(*PurePosixPath(written).parts[-2:])
        for root in self._roots:
            if (root / ending).is_file():
                self.folders_used.add(root)
                return root / ending
        raise InputError(f"{where}: {ending} is missing; if the clouds are elsewhere, {_NAME_THE_CLOUDS}")

    def _source(self, file: Path, where: str, person: int, label: str, heading_deg: float) -> Source:
        sample = SrlSample(where, f"person_{person}", label, f"sequence {_numbers(file)[1]}", heading_deg=heading_deg)
        return sample, partial(_cloud, file, self._reading)


def _person_number(where: str, words: list[str]) -> int:
    number = words[0].lower().removeprefix("person_")
    if not number.isdigit() or len(words) < 2:
        raise InputError(f"{where}: expected a person's number and gender, not '{' '.join(words)}'")
    return int(number)


def _first_number(person: int, people: dict[int, tuple[str, list[str]]]) -> int:
    """That of the first recording of somebody who came again, so that a split keeps the two on one side."""
    first = person % 100
    gender_and_age = slice(1, 3)
    alike = first in people and people[first][1][gender_and_age] == people[person][1][gender_and_age]
    return first if person >= _FIRST_REPEAT and alike else person


def _cloud(file: Path, reading: Reading, sample: Sample) -> Clouds:
    points = read_points(file).reshape(-1, 3)
    pose_file = file.with_name(file.name.replace("_cloud.pcd", "_pose.txt"))
    if pose_file.exists():
        sample = _with_pose(sample, pose_file, len(points))
    try:
        sample = replace(sample, top_m=estimate_top(points))
    except GenderInputError:
        return
    cloud = np.hstack([points, _colours(file)]) if reading.colour else points
    yield sample, _thinned(cloud, reading.spacing_for(sample.top_m))


def _with_pose(sample: Sample, pose_file: Path, points: int) -> Sample:
    assert isinstance(sample, SrlSample)
    with naming(pose_file), parsing("a list of names and numbers"):
        pose = {words[0].rstrip(":"): float(words[-1]) for _, words in _lines(pose_file)}
    x, y = (pose.get(f"position_{axis}", math.nan) for axis in "xy")
    velocity = [pose.get(f"velocity_{axis}", math.nan) for axis in "xy"]
    distance_m = pose.get("sensor_distance", math.nan)
    poor = distance_m < NEAREST_M or abs(math.degrees(math.atan2(y, x))) > WIDEST_DEG or points < FEWEST_POINTS
    sample = replace(sample, distance_m=distance_m, poor=poor)
    return sample.moving((x, y), velocity) if math.isnan(sample.heading_deg) else sample


def _thinned(cloud: np.ndarray, spacing_m: float) -> np.ndarray:
    """One point in each square of this side across the line of sight, as when a depth image's pixels are sampled."""
    if not spacing_m:
        return cloud
    cloud = cloud[np.isfinite(cloud[:, :3]).all(axis=1)]
    across, up = np.floor(cloud[:, 1:3] / spacing_m).T
    return cloud[np.sort(np.unique(across + 1j * up, return_index=True)[1])]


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
