"""A camera's size and intrinsics in a file: our `camera.json`, Open3D's JSON or ROS's calibration YAML."""

import json
import math
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from depth_people.errors import InputError, naming, parsing
from depth_people.geometry.camera import Camera
from depth_people.geometry.floor import Floor
from depth_people.sensor.lens import Calibration

YAML_SUFFIXES = (".yaml", ".yml")
_LARGEST_BYTES = 2**20
_COARSEST_UNIT_M = 0.01


class CameraFile(NamedTuple):
    """`camera` leaves out any distortion, which `calibration.lens` has."""

    camera: Camera
    calibration: Calibration
    floor: Floor | None
    fps: float | None
    depth_unit_m: float | None


def read_camera_file(file: str | PathLike[str]) -> CameraFile:
    """What the file says. It is YAML if its name ends so, and otherwise JSON."""
    file = Path(file)
    if file.stat().st_size > _LARGEST_BYTES:
        raise InputError(f"{file}: it is over the limit of {_LARGEST_BYTES} bytes for a camera file")
    described = _read_yaml_mapping(file) if file.suffix.lower() in YAML_SUFFIXES else read_json_object(file)
    with naming(file):
        calibration = _calibration(described)
        return CameraFile(
            camera=calibration.lens(rectified=False).camera,
            calibration=calibration,
            floor=None if described.get("floor") is None else _floor(described["floor"]),
            fps=None if described.get("fps") is None else _number(described, "fps"),
            depth_unit_m=_depth_unit_m(described),
        )


def read_json_object(file: Path) -> dict[str, Any]:
    """The file's top object, in any of JSON's encodings."""
    with naming(file), parsing("a JSON object"):
        return {**json.loads(file.read_bytes())}


def _read_yaml_mapping(file: Path) -> dict[str, Any]:
    """The first document, since `ros2 topic echo` prints many."""
    with naming(file), parsing("a YAML mapping"):
        document = next(yaml.safe_load_all(file.read_bytes()), None)
        return {**(document or {})}


def _calibration(described: dict[str, Any]) -> Calibration:
    if isinstance(described.get("intrinsic"), dict):  # Open3D's PinholeCameraParameters
        described = described["intrinsic"]
    width = _whole_number(described, "width", "image_width")
    height = _whole_number(described, "height", "image_height")
    if "intrinsic_matrix" in described:  # Open3D's, by columns
        columns = _numbers(described, "intrinsic_matrix", count=9)
        return Calibration(width, height, k=[*columns[0::3], *columns[1::3], *columns[2::3]])
    if _key(described, "camera_matrix", "k", "K") in described and "fx" not in described:
        return _ros_calibration(described, width, height)
    fx = _number(described, "fx")
    fy = _number(described, "fy")
    cx = _number(described, "cx", "ppx")
    cy = _number(described, "cy", "ppy")
    return Calibration(width, height, k=[fx, 0, cx, 0, fy, cy, 0, 0, 1])


def _ros_calibration(described: dict[str, Any], width: int, height: int) -> Calibration:
    """From camera_calibration's file, or from a printed CameraInfo."""
    projection = _key(described, "projection_matrix", "p", "P")
    distortion = _key(described, "distortion_coefficients", "d", "D")
    return Calibration(
        width,
        height,
        k=_numbers(described, _key(described, "camera_matrix", "k", "K"), count=9),
        p=_numbers(described, projection, count=12) if projection in described else Calibration.p,
        distortion_model=str(described.get("distortion_model", Calibration.distortion_model)),
        d=_numbers(described, distortion) if distortion in described else (),
    )


def _depth_unit_m(described: dict[str, Any]) -> float | None:
    """`depth_scale` is metres a unit to librealsense (0.001), and units a metre to Open3D and TUM (1000, 5000)."""
    if described.get("depth_unit_m") is not None:
        unit_m = _number(described, "depth_unit_m")
        if not 0 < unit_m <= 1:
            raise InputError(f'"depth_unit_m" must be above 0 and at most 1, not {unit_m:g}')
        return unit_m
    if described.get("depth_scale") is None:
        return None
    scale = _number(described, "depth_scale")
    if scale == 1:
        return None
    if 0 < scale < math.inf and min(scale, 1 / scale) <= _COARSEST_UNIT_M:
        return min(scale, 1 / scale)
    raise InputError(f'a "depth_scale" of {scale:g} is ambiguous: add "depth_unit_m", the metres in one unit')


def _key(described: dict[str, Any], *spellings: str) -> str:
    """The spelling that the file uses, or else the first."""
    return next((key for key in spellings if key in described), spellings[0])


def _number(described: dict[str, Any], *spellings: str) -> float:
    key = _key(described, *spellings)
    if key not in described:
        raise InputError(f'it has no "{key}"')
    value = described[key]
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        found = f"a {type(value).__name__}" if isinstance(value, list | dict) else json.dumps(value, default=str)
        raise InputError(f'"{key}" must be a number, not {found}') from None


def _whole_number(described: dict[str, Any], *spellings: str) -> int:
    number = _number(described, *spellings)
    if not number.is_integer():
        raise InputError(f'"{_key(described, *spellings)}" must be a whole number, not {number}')
    return int(number)


def _numbers(described: dict[str, Any], key: str, count: int | None = None) -> list[float]:
    """A list, a list of rows, or a matrix as ROS writes it, with its list under `data`."""
    values = described[key]
    try:
        values = values["data"] if isinstance(values, dict) else values
        numbers = [float(value) for row in values for value in (row if isinstance(row, list) else [row])]
    except (TypeError, KeyError, ValueError, OverflowError):
        raise InputError(f'"{key}" must be a list of numbers') from None
    if count not in (None, len(numbers)):
        raise InputError(f'"{key}" must have {count} numbers, not {len(numbers)}')
    return numbers


def _floor(described: Any) -> Floor:
    try:
        plane = [float(value) for value in described["plane"]]
    except (TypeError, KeyError, ValueError):
        raise InputError('"floor" must be like {"plane": [a, b, c, d]}') from None
    return Floor.from_plane(plane)
