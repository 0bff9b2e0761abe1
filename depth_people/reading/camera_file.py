"""`camera.json`: a camera's size and intrinsics, and perhaps its floor and frame rate."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from depth_people.errors import InputError, naming, parsing
from depth_people.geometry.camera import Camera
from depth_people.geometry.floor import Floor


class CameraFile(NamedTuple):
    camera: Camera
    floor: Floor | None
    fps: float | None


def read_camera_file(file: Path) -> CameraFile:
    described = read_json_object(file)
    with naming(file):
        width, height, fx, fy, cx, cy = (_number(described, key) for key in ("width", "height", "fx", "fy", "cx", "cy"))
        if width % 1 or height % 1:
            raise InputError(f"width and height must be whole numbers, not {width} and {height}")
        return CameraFile(
            camera=Camera(int(width), int(height), fx, fy, cx, cy),
            floor=None if described.get("floor") is None else _floor(described["floor"]),
            fps=None if described.get("fps") is None else _number(described, "fps"),
        )


def read_json_object(file: Path) -> dict[str, Any]:
    with naming(file), parsing("a JSON object"):
        return {**json.loads(file.read_bytes())}


def _number(described: dict[str, Any], key: str) -> float:
    if key not in described:
        raise InputError(f'it has no "{key}"')
    try:
        return float(described[key])
    except (TypeError, ValueError):
        raise InputError(f'"{key}" must be a number, not {json.dumps(described[key])}') from None


def _floor(described: Any) -> Floor:
    try:
        plane = [float(value) for value in described["plane"]]
    except (TypeError, KeyError, ValueError):
        raise InputError('"floor" must be like {"plane": [a, b, c, d]}') from None
    return Floor.from_plane(plane)
