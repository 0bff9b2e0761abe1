"""The entries of a scene's people.json, checked and placed in space."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from depth_people.errors import InputError
from depth_people.geometry.camera import Camera

# What a label may say, and the posture that a person is then reported with.
_POSTURES = {
    "standing": "standing",
    "seated": "seated",
    "crouching": "seated",
    "wheelchair": "seated",
    "lying": "lying",
}


@dataclass(frozen=True)
class LabelledPerson:
    """Somebody who should be found. Vectors are in the optical frame, in metres."""

    pixel: tuple[int, int]  # column and row: on the head, or on whatever part shows
    point: np.ndarray  # what the camera sees at `pixel`; the origin if it has no reading there
    hard: bool
    position: np.ndarray | None  # the centre of the whole body's upright box
    posture: str | None
    yaw_deg: float | None  # 0 faces the camera, 90 the image's right
    facing: np.ndarray | None  # as `Person.facing`; it holds over `yaw_deg`

    @property
    def depth_m(self) -> float:
        """At the labelled pixel or, if that has no reading, at the position."""
        if self.point[2] == 0 and self.position is not None:
            return float(self.position[2])
        return float(self.point[2])


def place_labels(entries: Any, depth_mm: np.ndarray, camera: Camera) -> list[LabelledPerson]:
    """One frame's entries of people.json. Only `head` is required."""
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise InputError('a frame has a list of people such as {"head": [320, 120]}, or [] for nobody')
    return [_place_label(entry, depth_mm, camera) for entry in entries]


def _place_label(entry: dict[str, Any], depth_mm: np.ndarray, camera: Camera) -> LabelledPerson:
    column, row = (round(value) for value in _numbers(entry, "head", 2))
    if not (0 <= column < camera.width and 0 <= row < camera.height):
        raise InputError(f"the head at {column}, {row} is outside the image of {camera.width}x{camera.height}")
    hard = entry.get("hard", False)
    if hard not in (True, False):
        raise InputError(f"`hard` is true or false, not {hard!r}")
    posture = entry.get("posture")
    if posture not in (None, *_POSTURES):
        raise InputError(f"`posture` is one of {', '.join(_POSTURES)}, not {posture!r}")
    yaw_deg = entry.get("yaw_deg")
    if yaw_deg is not None and not _is_number(yaw_deg):
        raise InputError(f"`yaw_deg` is a number, not {yaw_deg!r}")
    return LabelledPerson(
        pixel=(column, row),
        point=camera.unproject(column, row, depth_mm[row, column] / 1000),
        hard=bool(hard),
        position=_vector(entry, "position"),
        posture=_POSTURES[posture] if posture else None,
        yaw_deg=yaw_deg,
        facing=_vector(entry, "facing"),
    )


def _vector(entry: dict[str, Any], key: str) -> np.ndarray | None:
    return None if entry.get(key) is None else np.array(_numbers(entry, key, 3), float)


def _numbers(entry: dict[str, Any], key: str, count: int) -> list[float]:
    values = entry.get(key)
    if not isinstance(values, list | tuple) or len(values) != count or not all(map(_is_number, values)):
        raise InputError(f"`{key}` is a list of {count} numbers, not {values!r}")
    return list(values)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)
