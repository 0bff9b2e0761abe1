"""Which of a bag's topics are the depth and its camera_info."""

from collections.abc import Mapping
from typing import Any

from depth_people.errors import InputError
from depth_people.reading.decoder import info_topic_beside
from depth_people.reading.images import ENCODINGS


def depth_topic(firsts: Mapping[str, Any], wanted: str = "", preferred: str = "") -> str:
    """The topic that is `wanted`, else the `preferred` one if present, else the only one of the likeliest kind.

    `firsts` has the first message of every image and cloud topic.
    """
    ranks = {topic: rank for topic, message in firsts.items() if (rank := _rank(topic, message)) is not None}
    if wanted:
        if not (named := _ending(firsts, wanted)):
            raise InputError(
                f"it has no image or cloud on {wanted}; its depth topics are: {', '.join(ranks) or 'none'}"
            )
    else:
        named = _ending(ranks, preferred) or [topic for topic, rank in ranks.items() if rank == min(ranks.values())]
    if not named:
        images = ", ".join(f"{topic} ({_form(message)})" for topic, message in firsts.items())
        raise InputError(
            f"it has no depth image or point cloud{'; its images are not depth: ' + images if images else ''}"
        )
    if len(named) > 1:
        raise InputError(f"it has several depth topics; choose one with --topic: {', '.join(sorted(ranks))}")
    return named[0]


def info_topic(infos: Mapping[str, Any], depth: str, frame_id: str, wanted: str = "") -> str | None:
    """The camera_info beside the depth topic, where librealsense puts it, or the only one in the same TF frame."""
    if wanted:
        if not (named := _ending(infos, wanted)):
            raise InputError(f"it has no camera_info on {wanted}, only on: {', '.join(infos) or 'none'}")
        return named[0]
    beside = [info_topic_beside(depth), depth.removesuffix("/image/data") + "/info/camera_info"]
    same_frame = [topic for topic, info in infos.items() if frame_id and info.header.frame_id == frame_id]
    return next((topic for topic in beside if topic in infos), same_frame[0] if len(same_frame) == 1 else None)


def _ending(topics: Mapping[str, Any], name: str) -> list[str]:
    return [name] if name in topics else [topic for topic in topics if f"/{topic}".endswith("/" + name.lstrip("/"))]


def _form(message: Any) -> str:
    return message.encoding if hasattr(message, "encoding") else message.format.strip()


def _rank(topic: str, message: Any) -> int | None:
    """Lower is likelier. Infrared images have depth's encodings, and lidars make clouds too."""
    if hasattr(message, "fields"):
        return 2
    form, named_depth = _form(message), "depth" in topic.lower()
    raw = hasattr(message, "encoding")
    if form.partition(";")[0] in ENCODINGS or (named_depth and not raw and ";" not in form and "jpeg" not in form):
        return (0 if named_depth else 3) + (not raw)
    return None
