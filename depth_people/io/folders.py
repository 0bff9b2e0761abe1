"""Scene folders: `depth/*.png` and `camera.json`, and optionally `mask/`, `instances/` and `people.json`."""

import json
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from depth_people.scene.camera import Camera
from depth_people.scene.floor import Floor


class SceneFolder:
    """One camera's frames, with whatever labels they have."""

    def __init__(self, path: Path) -> None:
        self.path = path
        described = json.loads((path / "camera.json").read_bytes())
        self.camera = Camera(*(described[key] for key in ("width", "height", "fx", "fy", "cx", "cy")))
        self.floor = Floor.from_plane(described["floor"]["plane"]) if "floor" in described else None
        self.frames = sorted(file.name for file in (path / "depth").glob("*.png"))

    def depth(self, frame: str) -> np.ndarray:
        """uint16 millimetres."""
        return cv2.imread(str(self.path / "depth" / frame), cv2.IMREAD_UNCHANGED)

    def labels(self, frame: str, kind: str = "mask") -> np.ndarray | None:
        """The frame's uint8 image in `mask/` or `instances/`, if it has one."""
        file = self.path / kind / frame
        return cv2.imread(str(file), cv2.IMREAD_UNCHANGED) if file.exists() else None

    def people(self) -> dict[str, list[dict[str, Any]]]:
        """The people of each labelled frame."""
        file = self.path / "people.json"
        return json.loads(file.read_bytes()) if file.exists() else {}


def find_scenes(root: Path) -> list[SceneFolder]:
    """The scene folder at `root`, or all of those under it."""
    scenes = [SceneFolder(file.parent) for file in sorted(root.rglob("camera.json"))]
    if not scenes:
        raise ValueError(f"{root}: no scene folder here (a folder with camera.json and depth/)")
    return scenes
