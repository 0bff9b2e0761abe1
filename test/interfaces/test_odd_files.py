"""Folders, images and point files as other programs save them."""

import json
import struct
import zlib
from dataclasses import asdict

import cv2
import forms
import numpy as np
import pytest
from forms import SMALL
from recordings import DEPTHS, assert_shows, depth_messages, read, write_bag

from depth_people.errors import InputError
from depth_people.geometry.rigid import quaternion_of, transform_points
from depth_people.reading.pictures import decode_picture

GRID = forms.points_of(DEPTHS[0], SMALL).astype("<f4")
POINTS = GRID[DEPTHS[0] > 0]
INFRARED = np.random.default_rng(0).integers(0, 900, DEPTHS[0].shape).astype(np.uint16)
COLOUR = np.zeros((128, 160, 3), np.uint8)


def folder(path, images, camera_file="camera.json", **described):
    for name, pixels in images.items():
        with (path / name).open("wb") as file:
            suffix = "." + name.rpartition(".")[2].lower()
            np.save(file, pixels) if suffix == ".npy" else file.write(forms.encoded(pixels, suffix))
    (path / camera_file).write_text(json.dumps(asdict(SMALL) | described))
    return path


@pytest.mark.parametrize(
    ("name", "pixels"),
    [
        ("a.PGM", DEPTHS[0]),
        ("a.Tiff", forms.metres(DEPTHS[0])),
        ("a.npy", forms.metres(DEPTHS[0]).astype(float)),
        ("a.NPY", np.asfortranarray(DEPTHS[0].astype(int))[..., None]),
        ("a.npy", GRID),
        ("a.npy", POINTS),
    ],
)
def test_every_kind_of_image_gives_its_frame(name, pixels, tmp_path):
    assert_shows(read(folder(tmp_path, {name: pixels}, "Camera.JSON")), DEPTHS[:1])


@pytest.mark.parametrize(
    ("array", "cause"),
    [(COLOUR, r"uint8 of shape \(128, 160, 3\)"), (np.array([{}]), "array of numbers"), (np.ones((5000, 9)), "limit")],
)
def test_an_array_that_is_no_depth_is_refused(array, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        read(folder(tmp_path, {"a.npy": array}))


def test_each_page_of_a_tiff_or_an_array_is_a_frame(tmp_path):
    pages = DEPTHS * 5
    cv2.imwritemulti(str(tmp_path / "a.tif"), pages)
    frames = read(folder(tmp_path, {"b.npy": np.array(DEPTHS)}, fps=10))
    assert_shows(frames, pages + DEPTHS)
    assert [(frame.name, frame.stamp_ns) for frame in frames[19:21]] == [
        ("a_0019.png", 19 * 10**8),
        ("b_0000.png", 20 * 10**8),
    ]


@pytest.mark.parametrize(
    ("depth_name", "other_name", "other"),
    [
        ("{}_depth.png", "{}_ir.png", INFRARED),
        ("frame{}.png", "IR_{}.png", INFRARED),
        ("Depth{}.png", "DepthConfidence{}.png", INFRARED),
        ("d{}.png", "c{}.png", COLOUR),
        ("{}.npy", "{}.png", COLOUR),
    ],
)
def test_infrared_and_colour_beside_the_depth_are_left_out(depth_name, other_name, other, tmp_path):
    images = {depth_name.format(n): DEPTHS[n] for n in range(2)} | {other_name.format(n): other for n in range(2)}
    notes = []
    assert_shows(read(folder(tmp_path, images, fps=30), notes=notes), DEPTHS[:2])
    assert notes == [f"left out as not depth: 2 like {other_name.format(0)} (see --files)"]


@pytest.mark.parametrize(("first", "second"), [("{}.png", "{}.tif"), ("{}_left.png", "{}_right.png")])
def test_two_series_of_depth_are_refused_until_one_is_chosen(first, second, tmp_path):
    folder(tmp_path, {first.format(n): DEPTHS[n] for n in range(2)} | {second.format(n): INFRARED for n in range(2)})
    with pytest.raises(InputError, match=f"such as --files '.{first.format('')}'"):
        read(tmp_path)
    assert_shows(read(tmp_path, files=first.format("*")), DEPTHS[:2])


@pytest.mark.parametrize(
    "stems",
    [
        ["1305031102.95", "1305031103.2", "1305031103.700"],
        ["depth_1611234567950", "depth_1611234568200", "depth_1611234568700"],
        ["_Depth_1611234567950.000", "_Depth_1611234568200.000", "_Depth_1611234568700.000"],
        ["1611234567950000000", "1611234568200000000", "1611234568700000000"],
        ["1611234567_950000000", "1611234568_200000000", "1611234568_700000000"],
        ["2024-03-01_23-59-59.950", "2024-03-02_00-00-00.200", "2024-03-02_00-00-00.700"],
        ["9.95", "10.20", "10.70"],
    ],
    ids=lambda stems: stems[0],
)
def test_times_in_names_give_the_stamps_unless_a_rate_is_given(stems, tmp_path):
    notes = []
    frames = read(folder(tmp_path, {f"{stem}.png": DEPTHS[n] for n, stem in enumerate(stems)}), notes=notes)
    assert_shows(frames, DEPTHS[:3])
    assert (np.diff([frame.stamp_ns for frame in frames]).tolist(), notes) == ([250_000_000, 500_000_000], [])
    assert [frame.stamp_ns for frame in read(tmp_path, fps=1)] == [0, 10**9, 2 * 10**9]


@pytest.mark.parametrize("name", ["frame.{}.png", "cam1.{}.png", "20240301_120000_{:04d}.png"])
def test_counted_frames_are_in_order_and_their_assumed_rate_is_said(name, tmp_path):
    notes = []
    frames = read(folder(tmp_path, {name.format(n): DEPTHS[i] for i, n in enumerate((2, 9, 10, 11))}), notes=notes)
    assert_shows(frames, DEPTHS)
    assert frames[3].stamp_ns == 10**8 and "30 frames a second are assumed" in notes[0]


def test_a_camera_file_is_found_by_its_name_or_given_and_sets_the_unit(tmp_path):
    folder(tmp_path, {"0.png": DEPTHS[0] * 5}, "camera_intrinsic.json", depth_scale=5000)
    assert_shows(read(tmp_path), DEPTHS[:1])
    folder(tmp_path, {}, "calibration.yaml", fx=200)
    with pytest.raises(InputError, match="several cameras; choose one with --camera-file"):
        read(tmp_path)
    given = str(tmp_path / "camera_intrinsic.json")
    assert_shows(read(tmp_path, camera_file=given), DEPTHS[:1])
    bag = write_bag(tmp_path / "bag", depth_messages([DEPTHS[0] * 5], SMALL)[1:])
    assert_shows(read(bag, camera_file=given), DEPTHS[:1])


def png(header, rows, palette=None):
    chunks = [(b"IHDR", header), *[(b"PLTE", palette)] * bool(palette), (b"IDAT", zlib.compress(rows)), (b"IEND", b"")]
    packed = (
        struct.pack(f">I4s{len(body)}sI", len(body), name, body, zlib.crc32(name + body)) for name, body in chunks
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(packed)


@pytest.mark.parametrize(
    ("palette", "labels"),
    [([0, 0, 0, 128, 0, 0, 0, 128, 0], [0, 1, 2, 1]), ([2, 2, 2, 0, 0, 0, 1, 1, 1], [2, 0, 1, 0])],
    ids=["a labelling tool's", "an optimiser's"],
)
def test_a_palette_mask_gives_its_labels(palette, labels):
    two_bits_each = png(struct.pack(">IIBB3x", 4, 1, 2, 3), bytes([0, 0b00_01_10_01]), bytes(palette))
    assert decode_picture(two_bits_each).tolist() == [labels]


def test_every_png_filter_agrees_with_opencv():
    rows = np.random.default_rng(0).choice([0, 1, 2, 128, 254, 255], (60, 1 + 2 * 33)).astype(np.uint8)
    rows[:, 0] = np.random.default_rng(1).integers(0, 5, 60)
    file = png(struct.pack(">IIBB3x", 33, 60, 16, 0), rows.tobytes())
    np.testing.assert_array_equal(decode_picture(file), cv2.imdecode(forms.octets(file), cv2.IMREAD_UNCHANGED))


def ply(points, form="binary_little_endian", kind="float", after=""):
    properties = "".join(f"property {kind} {axis}\ncomment between\n" for axis in "xyz")
    header = f"ply\nformat {form} 1.0\nelement vertex {len(points)}\n{properties}{after}end_header\n"
    text = "".join(f"{x!r} {y!r} {z!r} \r\n" for x, y, z in points.tolist())
    return header.encode() + (text.encode() if form == "ascii" else points.tobytes())


def pcd(header, points=POINTS):
    return f"# a comment\n{header}\nDATA binary\n".encode() + points.astype("<f4").tobytes()


def seen_from(pose, points):
    x, y, z, w = quaternion_of(pose)
    viewpoint = " ".join(map(str, [*pose[:3, 3], w, x, y, z]))
    return pcd(f"FIELDS x y z\nVIEWPOINT {viewpoint}\nPOINTS {len(points)}", points)


POSE = forms.rigid((-1.9, 0.2, 0.4), (3, -2, 1.4))
FACES = "element face 1\nproperty list uchar int vertex_indices\n"
POINT_FILES = {
    "pcl.ply": ply(POINTS, after="element face 0\nelement camera 1\nproperty float view_px\n") + bytes(4),
    "realsense.ply": ply(POINTS * np.float32([1, -1, -1]), after=FACES) + struct.pack("<B3i", 3, 0, 1, 2),
    "doubles.PLY": ply(POINTS.astype(">f8"), "binary_big_endian", "double"),
    "text.ply": ply(POINTS, "ascii", after=FACES) + b"3 0 1 2\n",
    "old.pcd": pcd(f"VERSION .5\nCOLUMNS x y z\nPOINTS {len(POINTS)}"),
    "no_count.pcd": pcd(f"FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nWIDTH {len(POINTS)}"),
    "y_up.pcd": pcd("FIELDS x y z\nWIDTH 160\nHEIGHT 128", GRID * [1, -1, 1]),
    "in_the_world.pcd": seen_from(POSE, transform_points(POSE, POINTS)),
    "in_the_sensor.pcd": seen_from(POSE, POINTS),
}


@pytest.mark.parametrize("name", POINT_FILES)
def test_every_kind_of_point_file_gives_its_frame(name, tmp_path):
    (tmp_path / name).write_bytes(POINT_FILES[name])
    assert_shows(read(tmp_path / name), DEPTHS[:1])


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("FIELDS x y z\nSIZE 4 4\nPOINTS 9", "3 FIELDS, but 2 values of SIZE"),
        ("FIELDS x y z\nTYPE F F Q\nPOINTS 9", "Q4 is no kind of number"),
        ("FIELDS a b c\nPOINTS 9", "no x, y and z fields, only a, b, c"),
        ("FIELDS x y z\nPOINTS 0", "a cloud of 0 points"),
    ],
)
def test_a_wrong_pcd_header_is_refused_in_plain_words(header, cause, tmp_path):
    (tmp_path / "a.pcd").write_bytes(pcd(header))
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "a.pcd")
