"""Scene folders: `depth/*.png` and `camera.json`, and optionally `mask/`, `instances/` and `people.json`."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np

from depth_people.io.errors import naming, parsing
from depth_people.io.pictures import decode_depth_picture, decode_picture
from depth_people.scene.camera import Camera
from depth_people.scene.floor import Floor


class SceneFolder:
    """One camera's frames, with whatever labels they have."""

    def __init__(self, path: Path) -> None:
        self.path = path
        described = _read_json(path / "camera.json")
        with naming(path / "camera.json"):
            width, height, *intrinsics = (
                _number(described, key) for key in ("width", "height", "fx", "fy", "cx", "cy")
            )
            if width % 1 or height % 1:
                raise ValueError(f"width and height must be whole numbers, not {width} and {height}")
            self.camera = Camera(int(width), int(height), *intrinsics)
            self.floor = None if described.get("floor") is None else _floor(described["floor"])
            self.fps = None if described.get("fps") is None else _number(described, "fps")
        files = (file.name for file in (path / "depth").glob("[!.]*") if file.suffix.lower() == ".png")
        self.frames = sorted(files, key=natural_order)

    def depth(self, frame: str) -> np.ndarray:
        """uint16 millimetres."""
        file = self.path / "depth" / frame
        with naming(file):
            return self._sized(decode_depth_picture(file.read_bytes()))

    def labels(self, frame: str, kind: str = "mask") -> np.ndarray | None:
        """The frame's uint8 image in `mask/` or `instances/`, if it has one."""
        file = self.path / kind / frame
        with naming(file):
            return self._sized(decode_picture(file.read_bytes())) if file.exists() else None

    def people(self) -> dict[str, list[dict[str, Any]]]:
        """The people of each labelled frame."""
        file = self.path / "people.json"
        return _read_json(file) if file.exists() else {}

    def _sized(self, image: np.ndarray) -> np.ndarray:
        if image.shape != (self.camera.height, self.camera.width):
            found = "x".join(map(str, (image.shape[1], image.shape[0], *image.shape[2:])))
            raise ValueError(f"it is {found}, but camera.json says {self.camera.width}x{self.camera.height}")
        return image


def find_scenes(root: Path) -> list[SceneFolder]:
    """The scene folder at `root`, or all of those under it."""
    scenes = [SceneFolder(file.parent) for file in sorted(root.rglob("camera.json"))]
    if not scenes:
        raise ValueError(f"{root}: no scene folder here (a folder with camera.json and depth/)")
    return scenes


def natural_order(name: str) -> str:
    """A sorting key that puts 2.png before 10.png, and leaves decimals as they are."""
    return re.sub(r"(?<![\d.])\d+", lambda digits: digits[0].zfill(24), name)


def _read_json(file: Path) -> dict[str, Any]:
    with naming(file), parsing("a JSON object"):
        return {**json.loads(file.read_bytes())}


def _number(described: dict[str, Any], key: str) -> float:
    if key not in described:
        raise ValueError(f'it has no "{key}"')
    try:
        return float(described[key])
    except (TypeError, ValueError):
        raise ValueError(f'"{key}" must be a number, not {json.dumps(described[key])}') from None


def _floor(described: Any) -> Floor:
    try:
        return Floor.from_plane(described["plane"])
    except (TypeError, KeyError):
        raise ValueError('"floor" must be like {"plane": [a, b, c, d]}') from None
