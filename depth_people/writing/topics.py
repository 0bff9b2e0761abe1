"""The topics that describe an observation, for the node and for a bag alike."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from depth_people.sensor.observation import Observation
from depth_people.settings import Mounting
from depth_people.writing import messages, point_topics
from depth_people.writing.detections import detections
from depth_people.writing.drawing import draw
from depth_people.writing.ground_topics import GroundTopics
from depth_people.writing.markers import Markers
from depth_people.writing.messages import CLOUD, IMAGE, INFO, TF, Message

LABEL_INFO = "people/label_info", "vision_msgs/msg/LabelInfo"
_CLASSES = "background", "body", "head"


class Output(NamedTuple):
    """A topic's type, and the function that makes its message."""

    kind: str
    make: Callable[[Observation], Message]


def outputs(caption: str, floor_frame: str, fixed_frame: str = Mounting.fixed_frame) -> dict[str, Output]:
    """Every topic, in the order in which to publish them: the frames that others refer to, then the most urgent."""
    ground = GroundTopics(fixed_frame=fixed_frame, floor_frame=floor_frame)
    return {
        "/tf": Output(TF, partial(_frames, floor_frame=floor_frame)),
        "people/detections": Output("vision_msgs/msg/Detection3DArray", detections),
        "people/poses": Output("geometry_msgs/msg/PoseArray", ground.poses),
        "people/motion": Output("sensor_msgs/msg/MultiDOFJointState", ground.motion),
        "people/tracks": Output("people_msgs/msg/People", ground.tracks),
        "people/obstacles": Output(CLOUD, point_topics.obstacles),
        "people/mask": Output(IMAGE, _mask),
        "people/instances": Output(IMAGE, _instances),
        "scene/camera_info": Output(INFO, point_topics.scene_camera_info),
        "scene/depth": Output(IMAGE, point_topics.scene_depth),
        "people/markers": Output("visualization_msgs/msg/MarkerArray", Markers(caption)),
        "people/cloud": Output(CLOUD, point_topics.cloud),
        "people/overlay": Output(IMAGE, partial(_overlay, caption=caption)),
    }


def label_info() -> Message:
    """vision_msgs/LabelInfo: what the mask's values mean."""
    return {"class_map": [{"class_id": value, "class_name": name} for value, name in enumerate(_CLASSES)]}


def _frames(seen: Observation, floor_frame: str) -> Message:
    links = [(seen.frame.frame_id, floor_frame, seen.frame_from_level)] if floor_frame else []
    return messages.transforms(seen.frame.stamp_ns, links + point_topics.optical_links(seen.frame))


def _mask(seen: Observation) -> Message:
    return messages.image(messages.header_of(seen.frame), seen.result.mask)


def _instances(seen: Observation) -> Message:
    return messages.image(messages.header_of(seen.frame), seen.result.instances)


def _overlay(seen: Observation, caption: str) -> Message:
    return messages.image(messages.header_of(seen.frame), draw(seen.frame.depth, seen.result, caption))
