"""people/detections: boxes, classes and uncertain poses in the input's frame."""

import math

import numpy as np

from depth_people.geometry.vectors import Rigid
from depth_people.result import Person
from depth_people.sensor.observation import Observation
from depth_people.writing import messages
from depth_people.writing.drawing import gender_confidence
from depth_people.writing.messages import Message
from depth_people.writing.places import places

# In radians squared. The first two are nominal, and the last is that of an angle which could be any.
_TILT_VARIANCE = math.radians(5) ** 2
_FACING_VARIANCE = math.radians(30) ** 2
_UNKNOWN_FACING_VARIANCE = math.pi**2 / 3


def detections(seen: Observation) -> Message:
    """vision_msgs/Detection3DArray. A box is upright, and its hypotheses' pose is turned as the person is."""
    head = messages.header_of(seen.frame)
    people = seen.upright.people
    if not people:
        return {"header": head, "detections": []}
    level = messages.quaternion(seen.frame_from_level)
    up = seen.frame_from_level[:3, 2].tolist()
    frame_from_upright = Rigid(seen.frame_from_upright)
    found = []
    for place in places(seen, people):
        person = place.person
        position = messages.vector(frame_from_upright.turn(person.position))
        pose = {
            "pose": {"position": position, "orientation": messages.yawed(level, place.yaw)},
            "covariance": _covariance(person, up),
        }
        results = [
            {"hypothesis": {"class_id": name, "score": float(score)}, "pose": pose}
            for name, score in _scores(person, seen.upright.classes).items()
        ]
        box = {"center": {"position": position, "orientation": level}, "size": messages.vector(person.size)}
        found.append({"header": head, "id": str(person.id), "results": results, "bbox": box})
    return {"header": head, "detections": found}


def _scores(person: Person, classes: tuple[str, str]) -> dict[str, float]:
    """A gender's score is the probability of a person of that gender. Consumers take the top one, which is `person`."""
    scores = {"person": person.score}
    confidence = gender_confidence(person, classes)
    if confidence is not None:
        scores[person.gender] = person.score * confidence
    return scores


def _covariance(person: Person, up: list[float]) -> np.ndarray:
    """The 6x6 matrix by rows, about the input frame's axes, in which the vertical is `up`."""
    yaw_variance = _FACING_VARIANCE if person.facing else _UNKNOWN_FACING_VARIANCE
    values = [0.0] * 36
    for row in range(3):
        values[6 * row + row] = person.position_sd_m**2
        turn_row = 6 * (row + 3) + 3
        for column in range(3):
            values[turn_row + column] = (yaw_variance - _TILT_VARIANCE) * (up[row] * up[column])
        values[turn_row + row] += _TILT_VARIANCE
    return np.array(values)
