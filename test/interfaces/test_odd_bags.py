"""Bags as other recorders leave them."""

import sqlite3
import struct
import tracemalloc
from contextlib import closing

import forms
import numpy as np
import pytest
from forms import SMALL
from mcap.writer import CompressionType, IndexType, Writer
from recordings import DEPTHS, assert_shows, depth_messages, read, write_bag
from rosbags import rosbag1
from rosbags.typesys import Stores, get_typestore

from depth_people.errors import InputError
from depth_people.reading import limits
from depth_people.sensor.frame import stamp_ns
from depth_people.writing.bag_writer import build

WRITTEN = depth_messages(DEPTHS, SMALL)
STORES = {"cdr": get_typestore(Stores.ROS2_JAZZY), "ros1": get_typestore(Stores.ROS1_NOETIC)}
OTHERS = [
    ("demo/srv/Add_Event", "ros2msg", "cdr"),
    ("demo/action/Go_FeedbackMessage", "unknown", "cdr"),
    ("foxglove.Log", "jsonschema", "json"),
]


def serialized(values, encoding):
    store, kind = STORES[encoding], forms.kind_of(values)
    message = build(store, kind, values | {name.upper(): values[name] for name in "dkrp" if name in values})
    return bytes((store.serialize_cdr if encoding == "cdr" else store.serialize_ros1)(message, kind))


def write_mcap(path, written=WRITTEN, encoding="cdr", others=(), **options):
    with path.open("wb") as file:
        writer = Writer(file, **{"chunk_size": 60000} | options)
        writer.start("ros2" if encoding == "cdr" else "ros1")
        for kind, schema_encoding, message_encoding in others:
            schema = writer.register_schema(kind, schema_encoding, b"int32 a\n---\nint32 b")
            writer.add_message(writer.register_channel(f"/{kind}", message_encoding, schema), 0, b"{}", 0)
        channels = {}
        for topic, values in written:
            if topic not in channels:
                kind = forms.kind_of(values) if encoding == "cdr" else forms.kind_of(values).replace("/msg", "")
                channels[topic] = writer.register_channel(topic, encoding, writer.register_schema(kind, "", b""))
            writer.add_message(
                channels[topic], stamp_ns(forms.as_message(values["header"])), serialized(values, encoding), 0
            )
        writer.finish()
    return path


MCAPS = {
    "other channels": {"others": OTHERS},
    "ROS 1 messages": {"encoding": "ros1"},
    "no index": {"index_types": IndexType.NONE, "compression": CompressionType.LZ4},
    "no message index": {"index_types": IndexType.CHUNK},
    "no summary": {"index_types": IndexType.NONE, "use_statistics": False, "repeat_channels": False},
    "no chunks": {"use_chunking": False},
    "out of order": {"written": WRITTEN[::-1]},
}


@pytest.mark.parametrize("name", MCAPS)
def test_any_mcap_file_gives_its_frames(name, tmp_path):
    notes = []
    assert_shows(read(write_mcap(tmp_path / "A.MCAP", **MCAPS[name]), notes=notes), DEPTHS)
    assert notes == []


@pytest.mark.parametrize("tail", [b"", bytes(9)], ids=["nothing", "zeros"])
@pytest.mark.parametrize(
    "options",
    [{"use_chunking": False}, {"compression": CompressionType.NONE, "chunk_size": 10**6}, {"chunk_size": 100}],
    ids=["plain", "one chunk", "zstd"],
)
def test_an_mcap_file_cut_by_a_power_loss_serves_its_whole_frames(options, tail, tmp_path):
    path, notes = write_mcap(tmp_path / "a_0.mcap", **options), []
    path.write_bytes(path.read_bytes()[: int(0.8 * path.stat().st_size)] + tail)
    (tmp_path / "metadata.yaml").touch()
    assert_shows(read(tmp_path, notes=notes, skipped=notes.append), DEPTHS[:3])
    assert any("cut short" in note for note in notes)


def test_a_damaged_chunk_costs_only_its_own_frames(tmp_path):
    path, reasons = write_mcap(tmp_path / "a.mcap", chunk_size=1000, compression=CompressionType.NONE), []
    path.write_bytes(path.read_bytes().replace(DEPTHS[1][5].tobytes(), bytes(320)))
    assert_shows(read(path, skipped=reasons.append), [DEPTHS[0], *DEPTHS[2:]])
    assert len(reasons) == 1 and "checksum" in reasons[0]


def test_a_sqlite_bag_with_a_service_gives_its_frames(tmp_path):
    path = write_bag(tmp_path / "bag", WRITTEN, "sqlite3")
    with closing(sqlite3.connect(path / "bag.db3")) as database, database:
        database.execute("INSERT INTO topics VALUES (9, '/add/_service_event', 'demo/srv/Add_Event', 'cdr', '', '')")
        database.execute("INSERT INTO message_definitions VALUES (9, 'demo/srv/Add_Event', 'unknown', '---', '')")
        database.execute("INSERT INTO messages VALUES (99, 9, 0, 'x')")
    assert_shows(read(path.rename(tmp_path / "what #2?")), DEPTHS)


@pytest.mark.parametrize(
    "kind", ["mcap, compressed chunks", "mcap, compressed file", "sqlite3, compressed messages", "ros1, lz4"]
)
def test_an_oversized_message_is_refused_before_it_is_unpacked(kind, tmp_path, monkeypatch):
    path = write_bag(tmp_path / "bag", [("/depth/image", forms.image(np.zeros((4000, 4000), np.uint16)))], kind)
    monkeypatch.setattr(limits, "MAX_MESSAGE_BYTES", 10**6)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="/depth/image: a message or chunk is over the limit"):
            read(path)
        assert tracemalloc.get_traced_memory()[1] < 16 * 10**6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("option", "trailing"), [("Depth Units", False), ("Depth_Units", False), ("Gain", True)])
def test_the_unit_of_a_realsense_viewer_bag_is_used(option, trailing, tmp_path):
    unit = struct.pack("<f", 0.00025)
    image = serialized(forms.image(DEPTHS[0] * 4, "mono16"), "ros1") + (unit if trailing else b"")
    with rosbag1.Writer(tmp_path / "a.bag") as writer:
        for topic, kind, data in (
            (f"option/{option}/value", "std_msgs/msg/Float32", unit),
            ("Depth_0/info/camera_info", forms.INFO, serialized(forms.info(SMALL), "ros1")),
            ("Depth_0/image/data", forms.IMAGE, image),
        ):
            writer.write(writer.add_connection(f"/device_0/sensor_0/{topic}", kind, typestore=STORES["ros1"]), 1, data)
    assert_shows(read(tmp_path / "a.bag"), DEPTHS[:1])


@pytest.mark.parametrize("field_of_view", [np.pi, 0.6], ids=["spinning", "facing forward"])
@pytest.mark.parametrize("form", ["16UC1", "zstd"])
def test_a_depth_topic_without_the_word_goes_before_a_lidar_and_infrared(form, field_of_view, tmp_path):
    bearings, rises = np.random.default_rng(0).uniform(-1, 1, (2, 3000)) * [[field_of_view], [0.3]]
    scan = 5 * np.dstack([np.cos(bearings), np.sin(bearings), rises])
    others = [("/lidar/points", forms.cloud(scan)), ("/depth_camera/ir/image", forms.image(DEPTHS[1]))]
    written = depth_messages(DEPTHS[:1], SMALL, "/oak/stereo", form)
    assert_shows(read(write_bag(tmp_path / "bag", written + others)), DEPTHS[:1])


def test_a_refusal_says_what_the_bag_has_instead(tmp_path):
    with pytest.raises(InputError, match=r"it has only .*/foxglove.Log \(foxglove.Log as json\)"):
        read(write_mcap(tmp_path / "a.mcap", written=[], others=OTHERS))
    with pytest.raises(InputError, match=r"not depth.*/depth/image \(rgb8\)"):
        read(write_mcap(tmp_path / "b.mcap", [("/depth/image", forms.image(DEPTHS[0], "rgb8"))]))


@pytest.mark.parametrize(
    ("stamps_s", "expected_s"),
    [([0, 0, 0, 0], [50, 51, 52, 53]), ([7, 8, 0, 10], [7, 8, 9, 10]), ([7, 7, 7, 7], [7, 8, 9, 10])],
)
def test_the_bags_own_times_stand_in_for_stamps_that_are_zero_or_frozen(stamps_s, expected_s, tmp_path):
    images = [("/depth/image", forms.stamped(forms.image(DEPTHS[0]), stamp_s)) for stamp_s in stamps_s]
    path = write_bag(tmp_path / "bag", [("/depth/camera_info", forms.info(SMALL)), *images], times_s=range(49, 54))
    notes = []
    assert [frame.stamp_ns / 1e9 for frame in read(path, notes=notes)] == expected_s
    assert len(notes) == 1 and "bag's own times" in notes[0]


@pytest.mark.parametrize("kind", ["mcap", "ros1"])
@pytest.mark.parametrize(
    ("heights_m", "expected_m"),
    [
        ({"/r1/tf_static": 1.4, "/r2/tf_static": 0.3}, 1.4),
        ({"/r1/tf_static": 1.4, "/tf_static": 0.3}, 1.4),
        ({"/tf_static": 1.4, "/r10/tf_static": 0.3}, 1.4),
        ({"/base/tf_static": 1.4}, 1.4),
        ({"/r2/tf_static": 0.3}, None),
    ],
)
def test_a_robot_gets_its_own_tf(heights_m, expected_m, kind, tmp_path):
    mounts = [
        (topic, forms.transform("base_footprint", "camera", forms.rigid((-np.pi / 2, 0, 0), (0, 0, height_m)), index))
        for index, (topic, height_m) in enumerate(heights_m.items(), 1)
    ]
    cameras = depth_messages(DEPTHS[:1], SMALL, "/r1/depth") + depth_messages(DEPTHS[:1], SMALL, "/r2/depth")
    (frame,) = read(write_bag(tmp_path / "bag", mounts + cameras, kind), topic="/r1/depth/image")
    assert (frame.floor and round(frame.floor.height_m, 3)) == expected_m


def test_one_cameras_depth_as_integers_and_as_floats_is_no_choice_to_make(tmp_path):
    floats = "/camera/depth/image_float", forms.image(forms.metres(DEPTHS[1]), "32FC1")
    assert_shows(read(write_bag(tmp_path / "bag", [*WRITTEN[:2], floats])), DEPTHS[:1])
