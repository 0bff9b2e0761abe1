"""Bags, point files and scene folders for tests to read."""

import json
from contextlib import closing
from dataclasses import asdict

import forms
import numpy as np
import pytest
from pypcd4 import Encoding, PointCloud
from rosbags import rosbag1, rosbag2
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from depth_people.reading.recording import Recording
from depth_people.sensor.frame import stamp_ns
from depth_people.sensor.placement import place
from depth_people.settings import Decoding, Mounting, Selection
from depth_people.writing.bag_writer import build, typestore

DEPTHS = [forms.room(seed=seed) for seed in range(4)]
BAGS = {
    "mcap": (StoragePlugin.MCAP, CompressionMode.NONE),
    "mcap, compressed chunks": (StoragePlugin.MCAP, CompressionMode.STORAGE),
    "mcap, compressed file": (StoragePlugin.MCAP, CompressionMode.FILE),
    "sqlite3": (StoragePlugin.SQLITE3, CompressionMode.NONE),
    "sqlite3, compressed messages": (StoragePlugin.SQLITE3, CompressionMode.MESSAGE),
    "ros1": None,
    "ros1, lz4": rosbag1.Writer.CompressionFormat.LZ4,
    "ros1, bz2": rosbag1.Writer.CompressionFormat.BZ2,
}


def read(path, decoding=Decoding(), skipped=pytest.fail, notes=None, **selection):  # noqa: B008
    """The placed frames. The recording's notes are added to the list `notes`."""
    with closing(Recording(path, decoding, Selection(**selection))) as recording:
        frames = [place(frame, Mounting(), recording.transforms) for frame in recording.frames(skipped)]
    if notes is not None:
        notes += recording.notes
    return frames


def assert_shows(frames, depths):
    np.testing.assert_array_equal([frame.depth for frame in frames], depths)
    assert {frame.lens.camera for frame in frames} == {forms.SMALL}


def depth_messages(depths, camera, base="/camera/depth", form="16UC1", period_s=0.1):
    """(topic, message) from second 10 on."""
    return [
        (topic, forms.stamped(message, 10 + index * period_s))
        for index, depth in enumerate(depths)
        for topic, message in (
            (f"{base}/camera_info", forms.info(camera)),
            (f"{base}/image", forms.FORMS[form](depth, camera)),
        )
    ]


def write_bag(path, written, kind="mcap", times_s=None):
    """Each message is recorded at its stamp, or at its one of `times_s`."""
    if kind.startswith("ros1"):
        path, store = path.with_suffix(".bag"), get_typestore(Stores.ROS1_NOETIC)
        store.register(get_types_from_msg("geometry_msgs/TransformStamped[] transforms", forms.TF))
        writer, serialize = rosbag1.Writer(path), store.serialize_ros1
        if BAGS[kind]:
            writer.set_compression(BAGS[kind])
    else:
        writer, store = rosbag2.Writer(path, version=8, storage_plugin=BAGS[kind][0]), typestore()
        writer.set_compression(BAGS[kind][1], CompressionFormat.ZSTD)
        serialize = store.serialize_cdr
    connections = {}
    with writer:
        for index, (topic, values) in enumerate(written):
            name = forms.kind_of(values)
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, name, typestore=store)
            message = build(store, name, values | {field.upper(): values[field] for field in "dkrp" if field in values})
            header = message.transforms[0].header if name == forms.TF else message.header
            time_ns = round(times_s[index] * 1e9) if times_s else stamp_ns(header) + (name != forms.TF)
            writer.write(connections[topic], time_ns, serialize(message, name))
    return path


def write_pcd(path, points, encoding="binary"):
    cloud = PointCloud.from_xyz_points(points.reshape(-1, 3).astype(np.float32))
    cloud.metadata.height, cloud.metadata.width = points.shape[:2]
    cloud.save(path, Encoding(encoding))
    return path


def write_ply(path, points):
    valid = forms.unorganised(points)[0].astype("<f4")
    properties = "".join(f"property float {axis}\n" for axis in "xyz")
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {len(valid)}\n{properties}end_header\n"
    path.write_bytes(header.encode() + valid.tobytes())
    return path


def write_scene(path, depths, camera, **described):
    (path / "depth").mkdir(parents=True)
    for index, depth in enumerate(depths):
        (path / "depth" / f"{index:04d}.png").write_bytes(forms.encoded(depth))
    (path / "camera.json").write_text(json.dumps(asdict(camera) | described))
    return path
