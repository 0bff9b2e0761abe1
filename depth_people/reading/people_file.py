"""people.jsonl, read back a line at a time, with what a report needs. Lines of format 1 are completed."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import msgspec
import numpy as np

from depth_people.errors import InputError, naming
from depth_people.geometry.floor import Floor
from depth_people.geometry.rigid import Vector, transform_points
from depth_people.sensor.observation import Observation

FLOOR_FRAME = "people_floor"  # on the floor under the camera, and moving with it
MAX_LINE_BYTES = 1 << 20  # a frame full of people takes a twentieth of this
_SIGHTINGS_TO_CONFIRM = 4  # format 1's tracker took a track for real after as many
_TRACKS_REMEMBERED = 10_000
_NAMED_FRAME = re.compile(rb'"ground_frame":\s*("(?:[^"\\]|\\.)*")')


class StoredPerson(msgspec.Struct, gc=False):
    """The fields with defaults came after format 1."""

    id: int
    score: float
    position: Vector
    velocity: Vector
    height_m: float | None
    box_px: tuple[int, int, int, int]
    gender: str
    ground: tuple[float, float] | None = None
    posture: str = ""
    confirmed: bool = False


class StoredFloor(msgspec.Struct, gc=False):
    plane: tuple[float, float, float, float]


class StoredFrame(msgspec.Struct, gc=False):
    """A line. Only those of format 1 have no `hidden`."""

    frame: str
    stamp: float
    floor: StoredFloor | None
    people: list[StoredPerson]
    ground_frame: str | None = None
    hidden: list[StoredPerson] | None = None


def ground_frame_of(observation: Observation, fixed_frame: str) -> str | None:
    """The name of the frame that the people's `ground` is in; None without a floor."""
    if not observation.upright.floor:
        return None
    return FLOOR_FRAME if observation.frame.pose is None else fixed_frame


def best_ground_frame(path: Path) -> str:
    """The fixed frame, if any line has one: a robot's bag often starts a few frames before its odometry."""
    for line in _lines(path):
        named = _NAMED_FRAME.search(line)
        if named and named[1] != f'"{FLOOR_FRAME}"'.encode():
            return msgspec.json.decode(named[1])
    return FLOOR_FRAME


def read_frames(path: Path) -> Iterator[StoredFrame]:
    """Every whole line. A last one that was cut short, or is still being written, is left out."""
    decoder = msgspec.json.Decoder(StoredFrame)
    sightings = Counter[int]()
    for number, line in enumerate(_lines(path), 1):
        try:
            frame = decoder.decode(line)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            if line.isspace() or (number > 1 and not line.endswith(b"\n")):
                continue
            raise InputError(f"{path}, line {number}: not a line that `run` wrote ({error})") from error
        if frame.hidden is None:
            with naming(f"{path}, line {number}"):
                _complete(frame, sightings)
        yield frame


def _lines(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while line := file.readline(MAX_LINE_BYTES):
            if len(line) == MAX_LINE_BYTES:
                raise InputError(f"{path}: a line is over the limit of {MAX_LINE_BYTES >> 20} MB")
            yield line


def _complete(frame: StoredFrame, sightings: Counter[int]) -> None:
    """Derive `ground` and `confirmed`. Format 1 did not keep the camera's pose, so the ground moves with the camera."""
    frame.hidden = []
    if frame.floor:
        frame.ground_frame = FLOOR_FRAME
        level_from_optical = Floor.from_plane(frame.floor.plane).level_from_optical
        positions = np.reshape([person.position for person in frame.people], (-1, 3))
        places = transform_points(level_from_optical, positions).round(4).tolist()
        for person, (x, y, _) in zip(frame.people, places, strict=True):
            person.ground = x, y
    for person in frame.people:
        sightings[person.id] = sightings.pop(person.id, 0) + 1  # moves to the end, so the longest unseen is first
        person.confirmed = sightings[person.id] >= _SIGHTINGS_TO_CONFIRM
    while len(sightings) > _TRACKS_REMEMBERED:
        del sightings[next(iter(sightings))]
