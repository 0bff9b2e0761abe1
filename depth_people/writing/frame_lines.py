"""The lines of people.jsonl."""

import os
from typing import Any

import msgspec

from depth_people.result import Person
from depth_people.sensor.observation import Observation

_STEPS = 1e4  # numbers keep four decimals: a tenth of a millimetre
_ENCODER = msgspec.json.Encoder(enc_hook=lambda numpy_scalar: numpy_scalar.item())


def encode_line(observation: Observation, ground_frame: str | None) -> bytes:
    """A frame's line, with its ending. `ground_frame` names the frame that each person's `ground` is in."""
    result = observation.result
    line = {
        "frame": os.fsencode(observation.frame.name).decode(errors="replace"),  # a file's name need not be UTF-8
        "stamp": result.stamp,
        "floor": result.floor and {"plane": _rounded(result.floor.plane), "source": result.floor.source},
        "ground_frame": ground_frame,
        "people": [_fields(person) for person in result.people],
        "hidden": [_fields(person) for person in result.hidden],
    }
    return _ENCODER.encode(line) + b"\n"


def _fields(person: Person) -> dict[str, Any]:
    return {name: _rounded(value) for name, value in vars(person).items()}


def _rounded(value: Any) -> Any:
    """By arithmetic, which takes a third of the time of `round`."""
    if isinstance(value, float):
        return (value * _STEPS + 0.5) // 1 / _STEPS
    if isinstance(value, tuple) and isinstance(value[0], float):
        return [(item * _STEPS + 0.5) // 1 / _STEPS for item in value]
    return value
