"""Scene folders, read and written: `depth/*.png` and `camera.json`, and any labels beside them."""

import csv
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from depth_people.errors import InputError, naming
from depth_people.geometry.camera import Camera
from depth_people.geometry.floor import Floor
from depth_people.reading.camera_file import read_camera_file, read_json_object
from depth_people.reading.file_names import natural_order
from depth_people.reading.pictures import decode_depth_picture, decode_picture
from depth_people.writing.pictures import write_png


class SceneFolder:
    """One camera's frames, with whatever labels they have."""

    def __init__(self, path: Path) -> None:
        self.path = path
        described = read_camera_file(path / "camera.json")
        self.camera = described.camera
        self.floor = described.floor
        self.fps = described.fps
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
        return read_json_object(file) if file.exists() else {}

    def _sized(self, image: np.ndarray) -> np.ndarray:
        if image.shape != (self.camera.height, self.camera.width):
            found = "x".join(map(str, (image.shape[1], image.shape[0], *image.shape[2:])))
            raise InputError(f"it is {found}, but camera.json says {self.camera.width}x{self.camera.height}")
        return image


def find_scenes(root: Path) -> list[SceneFolder]:
    """The scene folder at `root`, or all of those under it."""
    scenes = [SceneFolder(file.parent) for file in sorted(root.rglob("camera.json"))]
    if not scenes:
        raise InputError(f"{root}: no scene folder here (a folder with camera.json and depth/)")
    return scenes


class SceneWriter:
    """Writes a scene folder. `camera.json` comes last, so that a half-written folder is no scene."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._people: dict[str, list[dict[str, Any]]] = {}
        self._subjects: list[dict[str, Any]] = []

    def add_images(self, frame: str, **images: np.ndarray) -> None:
        """Each keyword names a folder, such as depth, mask or instances."""
        for kind, image in images.items():
            (self._path / kind).mkdir(parents=True, exist_ok=True)
            write_png(self._path / kind / frame, image)

    def add_people(self, frame: str, people: list[dict[str, Any]], subjects: list[dict[str, Any]]) -> None:
        """The frame's entries of people.json, and its rows of subjects.csv."""
        self._people[frame] = people
        self._subjects += [{"frame": frame, **row} for row in subjects]

    def finish(self, camera: Camera, floor: Floor | None, **notes: Any) -> None:
        """`notes` go into camera.json, such as `fps`."""
        if self._people:
            (self._path / "people.json").write_text(json.dumps(self._people))
            self._write_subjects()
        described = asdict(camera)
        if floor:
            angles = {"height_m": floor.height_m, "pitch_down_deg": floor.pitch_down_deg}
            described["floor"] = {"plane": floor.plane, **angles}
        (self._path / "camera.json").write_text(json.dumps(described | notes, indent=1))

    def _write_subjects(self) -> None:
        columns = list(self._subjects[0]) if self._subjects else ["frame", "subject", "gender"]
        with (self._path / "subjects.csv").open("w", newline="") as file:
            table = csv.DictWriter(file, columns)
            table.writeheader()
            table.writerows(self._subjects)
