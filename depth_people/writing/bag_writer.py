"""MCAP bags, written without ROS."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from rosbags.interfaces import (
    Connection,
    Nodetype,
    Qos,
    QosDurability,
    QosHistory,
    QosLiveliness,
    QosReliability,
    QosTime,
)
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from depth_people.sensor.observation import Observation
from depth_people.settings import Display, Mounting
from depth_people.writing.message_types import MESSAGE_TYPES
from depth_people.writing.messages import Message
from depth_people.writing.topics import LABEL_INFO, label_info, outputs

_UNSET = QosTime(0, 0)
LATCHED = Qos(
    history=QosHistory.KEEP_LAST,
    depth=1,
    reliability=QosReliability.RELIABLE,
    durability=QosDurability.TRANSIENT_LOCAL,
    deadline=_UNSET,
    lifespan=_UNSET,
    liveliness=QosLiveliness.AUTOMATIC,
    liveliness_lease_duration=_UNSET,
    avoid_ros_namespace_conventions=False,
)


def typestore() -> Typestore:
    """Jazzy's types, and those of vision_msgs and people_msgs."""
    store = get_typestore(Stores.ROS2_JAZZY)
    for package, types in MESSAGE_TYPES.items():
        for name, fields in types.items():
            store.register(get_types_from_msg("\n".join(fields), f"{package}/msg/{name}"))
    return store


def build(store: Typestore, kind: str, values: Message) -> Any:
    """The rosbags message with these values, and zeros in its other fields."""
    _, fields = store.fielddefs[kind]
    built = {name: _field(store, node, detail, values.get(name)) for name, (node, detail) in fields}
    return store.types[kind](**built)


def _field(store: Typestore, node: Nodetype, detail: Any, value: Any) -> Any:
    """One field: a message, a number or string, or an array of either."""
    if node == Nodetype.NAME:
        return build(store, detail, value or {})
    if node == Nodetype.BASE:
        return value or ("" if detail[0] == "string" else 0)
    (item_node, item), length = detail
    if item_node == Nodetype.NAME or item[0] == "string":
        return [_field(store, item_node, item, one) for one in value or ()]
    return np.zeros(length, item[0]) if value is None else np.asarray(value, item[0])


class BagWriter:
    """A new bag folder with one MCAP file."""

    def __init__(self, path: Path, compressed: bool = True) -> None:
        self._store = typestore()
        self._connections: dict[str, Connection] = {}
        self._writer = Writer(path, version=8, storage_plugin=StoragePlugin.MCAP)
        if compressed:
            self._writer.set_compression(CompressionMode.STORAGE, CompressionFormat.ZSTD)
        self._writer.open()

    def write(self, topic: str, kind: str, values: Message, stamp_ns: int, qos: Sequence[Qos] = ()) -> None:
        """Record a message at this time."""
        if topic not in self._connections:
            self._connections[topic] = self._writer.add_connection(
                "/" + topic.lstrip("/"), kind, typestore=self._store, offered_qos_profiles=qos
            )
        data = self._store.serialize_cdr(build(self._store, kind, values), kind)
        self._writer.write(self._connections[topic], stamp_ns, data)

    def close(self) -> None:
        """Write the index and the metadata."""
        self._writer.close()


class ResultBag(BagWriter):
    """Every topic of people_node."""

    def __init__(self, path: Path, caption: str, fixed_frame: str = Mounting.fixed_frame) -> None:
        """`fixed_frame` names the frame in which the observations' poses are."""
        super().__init__(path)
        self._outputs = outputs(caption, Display.floor_frame, fixed_frame)
        self._time_ns = 0

    def add(self, observation: Observation) -> None:
        """Record one frame. The bag's time never goes back, so that it replays in order."""
        self._time_ns = max(self._time_ns, observation.frame.stamp_ns)
        if not self._connections:
            self.write(*LABEL_INFO, label_info(), self._time_ns, [LATCHED])
        for topic, (kind, make) in self._outputs.items():
            self.write(topic, kind, make(observation), self._time_ns)
