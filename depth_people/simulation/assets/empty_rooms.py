"""Real depth frames that show nobody, as scene folders."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np
import yaml

from depth_people.datasets.scene_folder import SceneWriter
from depth_people.geometry.camera import Camera
from depth_people.reading.pictures import decode_depth_picture
from depth_people.reading.units import to_millimetres
from depth_people.simulation.assets.repository import Repository

TABLE = Path(__file__).with_suffix(".yaml")
_SATURATED = 65535  # what a RealSense writes for a reading out of range


@dataclass(frozen=True)
class RoomSource:
    name: str
    repository: Repository
    camera: Camera
    metres_per_unit: float
    paths: list[str]  # of the depth pictures in the repository


def listed_rooms() -> list[RoomSource]:
    return [
        RoomSource(
            name=name,
            repository=Repository(*entry["source"].split("@")),
            camera=Camera(**entry["camera"]),
            metres_per_unit=entry["metres_per_unit"],
            paths=[entry["path"].format(frame) for frame in entry.get("frames", "-").split()],
        )
        for name, entry in yaml.safe_load(TABLE.read_text(encoding="utf-8")).items()
    ]


def convert(out: Path, rooms: Sequence[RoomSource] | None = None) -> None:
    for repository, group in groupby(rooms or listed_rooms(), lambda room: room.repository):
        neighbours = list(group)
        with repository.files(path for room in neighbours for path in room.paths) as folder:
            for room in neighbours:
                _write_scene(room, folder, out / room.name)


def _write_scene(room: RoomSource, checkout: Path, scene: Path) -> None:
    writer = SceneWriter(scene)
    for index, path in enumerate(room.paths):
        frame = f"{index:04d}.png"
        depth = _read_depth(checkout / path, room.camera)
        writer.add_images(frame, depth=to_millimetres(depth * (depth != _SATURATED), room.metres_per_unit))
        writer.add_people(frame, [], [])
    writer.finish(room.camera, None, source=f"{room.repository.url} at {room.repository.commit}")


def _read_depth(file: Path, camera: Camera) -> np.ndarray:
    if file.suffix == ".raw":
        return np.fromfile(file, "<u2").reshape(camera.height, camera.width)
    return decode_depth_picture(file.read_bytes())
