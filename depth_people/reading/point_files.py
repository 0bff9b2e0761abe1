"""PCD and PLY files."""

import re
from io import BufferedReader, BytesIO
from pathlib import Path

import numpy as np

from depth_people.errors import InputError, naming, parsing
from depth_people.reading.limits import check_point_count

_HEADER_BYTES = 65536
_MAX_VALUES_A_POINT = 4096


def read_points(path: Path) -> np.ndarray:
    """The file's x, y and z as float32 (height, width, 3), NaN included. An unorganised cloud has a height of 1."""
    with naming(path):
        if path.suffix.lower() not in POINT_READERS:
            raise InputError("a point file must be .pcd or .ply")
        with path.open("rb") as file:
            header = file.read(_HEADER_BYTES)
        return POINT_READERS[path.suffix.lower()](path, header)


def _read_pcd(path: Path, header: bytes) -> np.ndarray:
    from pypcd4 import PointCloud

    count = _declared_points(rb"^POINTS\s+(\d+)", header, "PCD")
    repeats = re.search(rb"^COUNT([ \t\d]+)", header, re.MULTILINE)
    if repeats and sum(map(int, repeats[1].split())) > _MAX_VALUES_A_POINT:
        raise InputError(f"its COUNT line is over the limit of {_MAX_VALUES_A_POINT} values a point")
    with parsing("a PCD file"):
        if re.search(rb"^DATA\s+ascii", header, re.MULTILINE):  # PCL takes any white space; pypcd4 only single spaces
            lines = (" ".join(line.split()) for line in path.read_text("utf-8-sig").splitlines())
            cloud = PointCloud.from_fileobj(BufferedReader(BytesIO("\n".join(lines).encode())))
        else:
            cloud = PointCloud.from_path(path)
    if not {"x", "y", "z"} <= set(cloud.fields):
        raise InputError(f"it has no x, y and z fields, only {', '.join(cloud.fields)}")
    points = np.stack([cloud.pc_data[axis] for axis in "xyz"], axis=-1)
    return _shaped(points, count, cloud.metadata.height, cloud.metadata.width)


def _read_ply(path: Path, header: bytes) -> np.ndarray:
    from trimesh.exchange.ply import load_ply

    count = _declared_points(rb"^element\s+vertex\s+(\d+)", header, "PLY")
    with parsing("a PLY file"), path.open("rb") as file:
        points = np.asarray(load_ply(file, fix_texture=False, skip_materials=True)["vertices"], np.float32)
    return _shaped(points, count, 1, count)


def _declared_points(pattern: bytes, header: bytes, kind: str) -> int:
    declared = re.search(pattern, header, re.MULTILINE)
    if not declared:
        raise InputError(f"not a {kind} file: no header gives the number of points")
    check_point_count(int(declared[1]))
    return int(declared[1])


def _shaped(points: np.ndarray, count: int, height: int, width: int) -> np.ndarray:
    if not points.size == 3 * count == 3 * height * width:
        raise InputError(f"its header promises {count} points as {width}x{height}, but it holds {points.size // 3}")
    return points.astype(np.float32).reshape(height, width, 3)


POINT_READERS = {".pcd": _read_pcd, ".ply": _read_ply}
