"""The topics that describe an observation, for the node and for a bag alike."""

from collections.abc import Callable

import numpy as np

from depth_people.geometry.rigid import rotate_vectors
from depth_people.sensor.observation import Observation
from depth_people.writing import messages
from depth_people.writing.drawing import draw, gender_confidence
from depth_people.writing.markers import Markers
from depth_people.writing.messages import Message

LABEL_INFO = "people/label_info", "vision_msgs/msg/LabelInfo"
_CLASSES = "background", "body", "head"
_POINT = np.dtype({"names": ["x", "y", "z", "id", "part"], "formats": ["<f4"] * 3 + ["<u4", "u1"], "itemsize": 20})
_DATATYPES = {"float32": 7, "uint32": 6, "uint8": 2}


def outputs(caption: str, floor_frame: str) -> dict[str, tuple[str, Callable[[Observation], Message]]]:
    """For each topic, its type and the function that makes its message."""

    def image(pixels: Callable[[Observation], np.ndarray]) -> tuple[str, Callable[[Observation], Message]]:
        return "sensor_msgs/msg/Image", lambda seen: messages.image(_header(seen), pixels(seen))

    def floor(seen: Observation) -> Message:
        return messages.transforms(seen.frame.stamp_ns, [(seen.frame.frame_id, floor_frame, seen.frame_from_level)])

    return {
        "people/detections": ("vision_msgs/msg/Detection3DArray", detections),
        **({"/tf": ("tf2_msgs/msg/TFMessage", floor)} if floor_frame else {}),
        "people/mask": image(lambda seen: seen.result.mask),
        "people/instances": image(lambda seen: seen.result.instances),
        "people/markers": ("visualization_msgs/msg/MarkerArray", Markers(caption)),
        "people/cloud": ("sensor_msgs/msg/PointCloud2", cloud),
        "people/overlay": image(lambda seen: draw(seen.frame.depth, seen.result, caption)),
    }


def label_info() -> Message:
    """vision_msgs/LabelInfo: what the mask's values mean."""
    return {"class_map": [{"class_id": value, "class_name": name} for value, name in enumerate(_CLASSES)]}


def detections(seen: Observation) -> Message:
    """vision_msgs/Detection3DArray, with upright boxes."""
    head, orientation = _header(seen), messages.quaternion(seen.frame_from_level)
    found = []
    for person in seen.upright.people:
        position = messages.vector(rotate_vectors(seen.frame_from_upright, person.position))
        pose = {"position": position, "orientation": orientation}
        scores = {"person": person.score, person.gender: gender_confidence(person, seen.upright.classes)}
        results = [
            {"hypothesis": {"class_id": name, "score": float(score)}, "pose": {"pose": pose}}
            for name, score in scores.items()
            if score is not None
        ]
        box = {"center": pose, "size": messages.vector(person.size)}
        found.append({"header": head, "id": str(person.id), "results": results, "bbox": box})
    return {"header": head, "detections": found}


def cloud(seen: Observation) -> Message:
    """sensor_msgs/PointCloud2 of the people's points, with their track's id and their part: 1 body, 2 head."""
    result, depth = seen.upright, seen.upright_depth
    pixels = np.flatnonzero((result.instances > 0) & (depth > 0))
    rows, columns = np.divmod(pixels, depth.shape[1])
    xyz = rotate_vectors(seen.frame_from_upright, seen.view.camera.unproject(columns, rows, depth.take(pixels) / 1000))
    points = np.zeros(len(pixels), _POINT)
    points["x"], points["y"], points["z"] = xyz.T
    points["id"] = np.array([0, *(person.id for person in result.people)])[result.instances.take(pixels)]
    points["part"] = result.mask.take(pixels)
    fields = [
        {"name": name, "offset": offset, "datatype": _DATATYPES[kind.name], "count": 1}
        for name, (kind, offset, *_) in (_POINT.fields or {}).items()
    ]
    layout = {"height": 1, "width": len(points), "point_step": _POINT.itemsize, "row_step": points.nbytes}
    return {"header": _header(seen), **layout, "fields": fields, "is_dense": True, "data": points.view(np.uint8)}


def _header(seen: Observation) -> Message:
    return messages.header(seen.frame.stamp_ns, seen.frame.frame_id)
