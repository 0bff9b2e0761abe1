"""PCD and PLY files."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from depth_people.errors import InputError, naming
from depth_people.reading.pcd import read_pcd
from depth_people.reading.ply import read_ply

POINT_SUFFIXES = (".pcd", ".ply")


class PointFile(NamedTuple):
    points: np.ndarray  # float32 (height, width, 3), NaN included. An unorganised cloud has a height of 1
    viewpoint: np.ndarray | None  # the sensor's pose (4, 4), if the file gives one that is not the origin


def read_point_file(path: Path) -> PointFile:
    """Errors do not name the file."""
    if path.suffix.lower() not in POINT_SUFFIXES:
        raise InputError("a point file must be .pcd or .ply")
    with path.open("rb") as file:
        records, viewpoint = read_pcd(file) if path.suffix.lower() == ".pcd" else (read_ply(file), None)
    names = records.dtype.names or ()
    if not {"x", "y", "z"} <= set(names):
        raise InputError(f"it has no x, y and z fields, only {', '.join(names[:20])}")
    with np.errstate(all="ignore"):
        points = np.stack([records[axis] for axis in "xyz"], axis=-1).astype(np.float32, copy=False)
    return PointFile(points, viewpoint)


def read_points(path: Path) -> np.ndarray:
    """The file's x, y and z as they are written."""
    with naming(path):
        return read_point_file(path).points
