"""Which of a bag's topics are the depth, its camera_info and its robot's TF."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from enum import IntEnum, auto
from typing import Any

from depth_people.errors import InputError
from depth_people.reading.cloud_view import fit_view
from depth_people.reading.decoder import info_topic_beside
from depth_people.reading.file_names import names_depth
from depth_people.reading.images import ENCODINGS, encoding_of
from depth_people.reading.point_clouds import cloud_coordinates


class _Rank(IntEnum):
    """How likely a topic is to be the depth, from most to least."""

    NAMED_IMAGE = auto()
    NAMED_COMPRESSED_IMAGE = auto()
    CAMERAS_CLOUD = auto()
    IMAGE = auto()
    COMPRESSED_IMAGE = auto()
    LOOSE_CLOUD = auto()  # perhaps a lidar's that faces forward
    MONO16_IMAGE = auto()  # usually infrared
    OTHER_CLOUD = auto()  # it will be refused, but for its own cause


def depth_topic(firsts: Mapping[str, Any], preferred: str = "") -> str | None:
    """The `preferred` topic if it is there, else the only one of the likeliest kind. `firsts` has a message of each."""
    ranks = {topic: rank for topic, message in firsts.items() if (rank := _rank(topic, message))}
    named = ending_with(ranks, preferred) or [topic for topic, rank in ranks.items() if rank == min(ranks.values())]
    # openni2 publishes one depth both as integers and as floats, side by side.
    by_encoding = {encoding_of(firsts[topic]): topic for topic in named if hasattr(firsts[topic], "encoding")}
    if len(named) == 2 and by_encoding.keys() == {"16UC1", "32FC1"} and len(set(map(_namespace, named))) == 1:
        return by_encoding["16UC1"]
    if len(named) > 1:
        raise InputError(f"it has several depth topics; choose one with --topic: {', '.join(sorted(ranks))}")
    return named[0] if named else None


def info_topic(infos: Mapping[str, Any], depth: str, frame_id: str, wanted: str = "") -> str | None:
    """The camera_info beside the depth topic, where librealsense puts it, or the only one in the same TF frame."""
    if wanted:
        if not (named := ending_with(infos, wanted)):
            raise InputError(f"it has no camera_info on {wanted}, only on: {', '.join(infos) or 'none'}")
        return named[0]
    for beside in (info_topic_beside(depth), depth.removesuffix("/image/data") + "/info/camera_info"):
        if beside in infos:
            return beside
    same_frame = [topic for topic, info in infos.items() if frame_id and info.header.frame_id == frame_id]
    return same_frame[0] if len(same_frame) == 1 else None


def tf_topics(topics: Collection[str], depth: str, sensors: Collection[str]) -> dict[str, int]:
    """The TF topics of the depth's own robot, each with how near its namespace is. Robots share their frames' names.

    A bag whose TF is all in one other namespace, with none of the `sensors` in it, has only one robot.
    """
    own = {topic: len(_namespace(topic)) for topic in topics if _is_within(depth, _namespace(topic))}
    namespaces = {_namespace(topic) for topic in topics}
    if not own and len(namespaces) == 1 and not any(_is_within(sensor, min(namespaces)) for sensor in sensors):
        return dict.fromkeys(topics, 0)
    return own


def ending_with(topics: Collection[str], name: str) -> list[str]:
    """The topic of this name, else those that have it in any namespace."""
    return [name] if name in topics else [topic for topic in topics if f"/{topic}".endswith("/" + name.lstrip("/"))]


def _namespace(topic: str) -> tuple[str, ...]:
    return tuple(topic.strip("/").split("/")[:-1])


def _is_within(topic: str, namespace: tuple[str, ...]) -> bool:
    return _namespace(topic)[: len(namespace)] == namespace


def _rank(topic: str, message: Any) -> _Rank | None:
    """Infrared images have depth's encodings, and lidars make clouds too."""
    if hasattr(message, "fields"):
        with suppress(InputError):
            return _Rank.CAMERAS_CLOUD if fit_view(cloud_coordinates(message)).is_exact else _Rank.LOOSE_CLOUD
        return _Rank.OTHER_CLOUD
    encoding = encoding_of(message)
    is_raw = hasattr(message, "encoding")
    is_named = names_depth(topic)
    names_no_encoding = not is_raw and not any(word in message.format for word in (";", "jpeg", "zstd"))
    if is_named is False or not (encoding in ENCODINGS or (is_named and names_no_encoding)):
        return None
    if is_named:
        return _Rank.NAMED_IMAGE if is_raw else _Rank.NAMED_COMPRESSED_IMAGE
    if encoding == "mono16":
        return _Rank.MONO16_IMAGE
    return _Rank.IMAGE if is_raw else _Rank.COMPRESSED_IMAGE
