"""People as the bodies of REP-155 (ROS4HRI). Everything is in the input's frame, as the REP has it."""

import re
from collections.abc import Callable, Collection
from itertools import count
from typing import NamedTuple

from depth_people.geometry.rigid import rotate_vectors
from depth_people.result import Person
from depth_people.sensor.observation import Observation
from depth_people.writing import messages
from depth_people.writing.messages import IMAGE, Message
from depth_people.writing.places import places

TRACKED = "humans/bodies/tracked", "hri_msgs/msg/IdsList"
BODY_FRAME = re.compile(r"body_(\w+_)?person\d+")  # the frames that any people_node publishes for its bodies
_BODY_NUMBERS = 1000  # then they start again: the middleware never frees all that it holds for a topic's name
_POSTURES = {"standing": 1, "seated": 2, "lying": 4}  # hri_msgs/BodyPosture's STANDING, SITTING and LAYING


class BodyTopic(NamedTuple):
    """One of the topics that each body has. `make` takes a person of `Observation.result`."""

    kind: str
    make: Callable[[Observation, Person], Message]
    needs_sight: bool


def body_id(namespace: str, track_id: int, taken: Collection[str] = ()) -> str:
    """Unique among the present bodies of a robot's cameras. No part of a topic's name may start with a digit."""
    prefix = "_".join([*filter(None, namespace.split("/")), "person"])
    names = (f"{prefix}{number % _BODY_NUMBERS}" for number in count(track_id))
    return next(name for name in names if name not in taken)


def body_frames(seen: Observation, names: dict[int, str]) -> Message:
    """tf2_msgs/TFMessage with a frame for each track that has a name: at the middle of the body, x forward, z up."""
    people = [person for person in (*seen.upright.people, *seen.upright.hidden) if person.id in names]
    level = messages.quaternion(seen.frame_from_level)
    transforms = [
        {
            "header": messages.header_of(seen.frame),
            "child_frame_id": f"body_{names[place.person.id]}",
            "transform": {
                "translation": messages.vector(rotate_vectors(seen.frame_from_upright, place.person.position)),
                "rotation": messages.yawed(level, place.yaw),
            },
        }
        for place in places(seen, people)
    ]
    return {"transforms": transforms}


def _region(seen: Observation, person: Person) -> Message:
    height, width = seen.frame.depth.shape
    left, top, right, bottom = person.box_px
    return {
        "header": messages.header_of(seen.frame),
        "xmin": left / width,
        "ymin": top / height,
        "xmax": right / width,
        "ymax": bottom / height,
        "c": float(person.score),
    }


def _cropped(seen: Observation, person: Person) -> Message:
    left, top, right, bottom = person.box_px
    return messages.image(messages.header_of(seen.frame), seen.frame.depth[top:bottom, left:right])


def _posture(seen: Observation, person: Person) -> Message:
    return {"header": messages.header_of(seen.frame), "posture": _POSTURES[person.posture]}


def _position(seen: Observation, person: Person) -> Message:
    point = rotate_vectors(seen.frame.frame_from_optical, person.position)
    return {"header": messages.header_of(seen.frame), "point": messages.vector(point)}


def _velocity(seen: Observation, person: Person) -> Message:
    linear = rotate_vectors(seen.frame.frame_from_optical, person.velocity)
    return {"header": messages.header_of(seen.frame), "twist": {"linear": messages.vector(linear)}}


BODY_TOPICS = {
    "roi": BodyTopic("hri_msgs/msg/NormalizedRegionOfInterest2D", _region, needs_sight=True),
    "cropped": BodyTopic(IMAGE, _cropped, needs_sight=True),
    "posture": BodyTopic("hri_msgs/msg/BodyPosture", _posture, needs_sight=True),
    "position": BodyTopic("geometry_msgs/msg/PointStamped", _position, needs_sight=False),
    "velocity": BodyTopic("geometry_msgs/msg/TwistStamped", _velocity, needs_sight=False),
}
