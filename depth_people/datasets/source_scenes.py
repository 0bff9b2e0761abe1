"""Scene folders with `subjects.csv`: a row names a frame, and the person's `instance` if it shows several."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from depth_people.datasets.dataset import Clouds, Reading, Sample, Source
from depth_people.datasets.labels import labelled_rows
from depth_people.datasets.scene_folder import SceneFolder, find_scenes
from depth_people.datasets.source_recordings import lone_person
from depth_people.detection.person_cloud import person_cloud
from depth_people.errors import InputError

_HEAD, _HEAD_DEPTH_M = 2, 0.15


def sources(root: Path, reading: Reading) -> Iterator[Source]:
    for scene in find_scenes(root):
        frames, table = set(scene.frames), scene.path / "subjects.csv"
        if not table.exists():
            raise InputError(f"{table}: missing; it needs the columns frame, subject and {reading.column}")
        for row, sample in labelled_rows(table, "frame", reading.column):
            frame = row.text("frame")
            if frame not in frames:
                raise InputError(f"{row.where}: {scene.path / 'depth' / frame} is missing")
            yield sample, partial(_cloud, scene, frame, row.number("instance", 0), reading)


def _cloud(scene: SceneFolder, frame: str, instance: float, reading: Reading, sample: Sample) -> Clouds:
    """The masked person, or where the mask or the floor is not given, the one that the pipeline finds."""
    depth = scene.depth(frame)
    mask = None if reading.ignore_masks else scene.labels(frame)
    instances = scene.labels(frame, "instances") if instance else None
    if instance and instances is None:
        missing = scene.path / "instances" / frame
        raise InputError(f"{sample.where}: it names instance {instance:g}, but {missing} is missing to say who that is")
    if mask is None or scene.floor is None:
        yield from lone_person(scene, depth, reading, sample)
        return
    if instances is not None:
        mask = mask * (instances == instance)
    mask = mask * (depth > 0)
    head_rows, head_columns = np.divmod(np.flatnonzero(mask == _HEAD), mask.shape[1])
    if len(head_rows):
        head = scene.camera.unproject(head_columns, head_rows, depth[head_rows, head_columns] / 1000)
        person = (mask > 0).view(np.uint8)
        left, top, width, height = cv2.boundingRect(person)
        box, centre = (left, top, left + width, top + height), tuple(head[np.argsort(head[:, 2])[len(head) // 2]])
        solid = head[np.abs(head[:, 2] - centre[2]) < _HEAD_DEPTH_M]  # not the pixels that fly off its outline
        top_m = float((solid @ scene.floor.plane[:3]).max() + scene.floor.height_m)
        points = person_cloud(depth, person, 1, box, centre, scene.camera, scene.floor, reading.spacing_for(top_m))
        yield replace(sample, top_m=top_m), points
