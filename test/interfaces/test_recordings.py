import shutil
import sqlite3
from contextlib import closing

import forms
import numpy as np
import pytest
import yaml
from forms import SMALL
from recordings import BAGS, DEPTHS, assert_shows, depth_messages, read, write_bag, write_pcd, write_ply, write_scene

from depth_people.settings import Decoding
from depth_people.writing.bag_writer import BagWriter


@pytest.mark.parametrize("kind", BAGS)
def test_every_kind_of_bag_is_read_as_a_folder_or_a_file(kind, tmp_path):
    path = write_bag(tmp_path / "bag", depth_messages(DEPTHS, SMALL), kind)
    for given in [path, *(path.iterdir() if path.is_dir() else ())]:
        frames = read(given)
        assert_shows(frames, DEPTHS)
        assert [frame.stamp_ns for frame in frames] == [100_000_000 * n for n in range(100, 104)]


@pytest.mark.parametrize("kind", ["mcap", "sqlite3", "ros1"])
def test_a_split_bag_is_read_in_order(kind, tmp_path):
    written, folder = depth_messages(DEPTHS, SMALL), tmp_path / "split"
    folder.mkdir()
    for number, half in ((2, written[:4]), (10, written[4:])):
        part = write_bag(tmp_path / f"part_{number}", half, kind)
        shutil.copytree(part, folder, dirs_exist_ok=True) if part.is_dir() else shutil.copy(part, folder)
    if kind != "ros1":
        described = yaml.safe_load((folder / "metadata.yaml").read_text())
        names = described["rosbag2_bagfile_information"]["relative_file_paths"]
        names.insert(0, names[0].replace("10", "2"))
        (folder / "metadata.yaml").write_text(yaml.safe_dump(described))
        assert_shows(read(folder), DEPTHS)
        (folder / "metadata.yaml").unlink()
    assert_shows(read(folder), DEPTHS)


def test_the_depth_topic_is_found_among_colour_infrared_and_clouds(tmp_path):
    others = [
        ("/camera/ir/image", forms.image(DEPTHS[1], "mono16")),
        ("/camera/rgb/image", forms.image(DEPTHS[1], "yuv422")),
        ("/camera/points", forms.FORMS["cloud"](DEPTHS[2], SMALL)),
    ]
    path = write_bag(tmp_path / "bag", [*depth_messages(DEPTHS[:1], SMALL), *others])
    assert_shows(read(path), DEPTHS[:1])
    assert_shows(read(path, topic="camera/points"), DEPTHS[2:3])
    with pytest.raises(ValueError, match="no image or cloud on /nothing; it has them on: /camera/depth/image"):
        read(path, topic="/nothing")


def test_several_depth_topics_are_listed(tmp_path):
    written = [*depth_messages(DEPTHS[:1], SMALL, "/front/depth"), *depth_messages(DEPTHS[1:2], SMALL, "/rear/depth")]
    path = write_bag(tmp_path / "bag", written)
    with pytest.raises(ValueError, match="choose one with --topic: /front/depth/image, /rear/depth/image"):
        read(path)
    assert_shows(read(path, preferred_topic="rear/depth/image"), DEPTHS[1:2])


def test_another_cameras_info_is_not_taken(tmp_path):
    written = [
        ("/depth/image", forms.image(DEPTHS[0])),
        ("/rgb/camera_info", forms.stamped(forms.info(SMALL), 7, "rgb")),
    ]
    path = write_bag(tmp_path / "bag", written)
    with pytest.raises(ValueError, match="no camera_info"):
        read(path)
    assert_shows(read(path, camera_info_topic="/rgb/camera_info"), DEPTHS[:1])


def test_a_bags_tf_gives_the_floor_and_pose_even_if_the_static_part_comes_last(tmp_path):
    mount = forms.rigid((-np.pi / 2, 0, 0), (0, 0, 1.4))
    moves = [
        ("/tf", forms.transform("odom", "base_footprint", forms.rigid(translation=(n, 0, 0)), 10 + n / 10))
        for n in range(4)
    ]
    static = "/tf_static", forms.transform("base_footprint", "camera", mount, 11)
    frames = read(write_bag(tmp_path / "bag", [*moves, *depth_messages(DEPTHS, SMALL), static]))
    assert [(frame.floor.source, frame.floor.height_m) for frame in frames] == [("tf", pytest.approx(1.4))] * 4
    np.testing.assert_allclose([frame.pose[0, 3] for frame in frames], range(4), atol=1e-6)


def test_a_malformed_message_is_skipped_and_named(tmp_path):
    written, reasons = depth_messages(DEPTHS, SMALL), []
    written[1][1]["step"] = 1
    assert_shows(read(write_bag(tmp_path / "bag", written), skipped=reasons.append), DEPTHS[1:])
    assert len(reasons) == 1 and "message 0 of /camera/depth/image: the image claims" in reasons[0]


def test_messages_that_cannot_be_deserialised_cost_only_themselves(tmp_path):
    path, reasons = write_bag(tmp_path / "bag", depth_messages(DEPTHS, SMALL), "sqlite3"), []
    with closing(sqlite3.connect(path / "bag.db3")) as database, database:
        database.execute("UPDATE messages SET data = substr(data, 1, 30) WHERE id <= 3")
    assert_shows(read(path, skipped=reasons.append), DEPTHS[1:])
    assert len(reasons) == 1 and "not a sensor_msgs/msg/Image" in reasons[0]


def test_the_depth_unit_that_librealsense_records_is_used(tmp_path):
    with closing(BagWriter(tmp_path / "bag")) as bag:
        bag.write("/device_0/sensor_0/option/Depth Units/value", "std_msgs/msg/Float32", {"data": 0.0001}, 1)
        bag.write("/device_0/sensor_0/Depth_0/info/camera_info", forms.INFO, forms.info(SMALL), 1)
        bag.write("/device_0/sensor_0/Depth_0/image/data", forms.IMAGE, forms.image(DEPTHS[0] * 10, "mono16"), 2)
    assert_shows(read(tmp_path / "bag"), DEPTHS[:1])


@pytest.mark.parametrize(
    ("kind", "share"), [("mcap", 0), ("mcap", 0.0005), ("sqlite3", 0), ("sqlite3", 0.6), ("ros1", 0), ("ros1", 0.6)]
)
def test_a_truncated_bag_is_refused(kind, share, tmp_path):
    path = write_bag(tmp_path / "bag", depth_messages(DEPTHS, SMALL), kind)
    file = next(path.glob("bag*")) if path.is_dir() else path
    file.write_bytes(file.read_bytes()[: int(share * file.stat().st_size)])
    with pytest.raises(ValueError, match=f"{file.name}: damaged, truncated or not (a bag|an MCAP)"):
        read(file)


@pytest.mark.parametrize("encoding", ["ascii", "binary", "binary_compressed", "ply"])
def test_point_files_are_read_whole_or_refused(encoding, tmp_path):
    points = forms.points_of(DEPTHS[0], SMALL)
    path = (
        write_ply(tmp_path / "a.ply", points) if encoding == "ply" else write_pcd(tmp_path / "a.pcd", points, encoding)
    )
    assert_shows(read(path), DEPTHS[:1])
    path.write_bytes(path.read_bytes()[:-5000])
    with pytest.raises(ValueError, match=f"{path.name}: (damaged, truncated|its header promises)"):
        read(path)


def test_an_ascii_pcd_file_as_other_programs_save_it(tmp_path):
    path = write_pcd(tmp_path / "a.PCD", forms.points_of(DEPTHS[0], SMALL), "ascii")
    path.write_text(path.read_text().replace(" ", "\t").replace("\n", " \r\n"), "utf-8-sig")
    assert_shows(read(path), DEPTHS[:1])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pcd", b"FIELDS x y z\nPOINTS 4000000000\nDATA binary\n", "4000000000 points is outside the limit"),
        ("a.pcd", b"FIELDS x y z\nCOUNT 1 1 999999999\nPOINTS 4\nDATA binary\n", "COUNT line is over the limit"),
        ("a.ply", b"ply\nformat ascii 1.0\nelement vertex 99999999\nend_header\n", "outside the limit"),
        ("a.pcd", b"", "not a PCD file"),
        ("a.png", forms.encoded(np.zeros((8, 8, 3), np.uint8)), "not a depth image"),
        ("a.png", forms.encoded(DEPTHS[0]), "--fx"),
        ("a.txt", b"hello", "not a bag, depth image or point file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_by_name(name, content, cause, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=f"{name}: .*{cause}"):
        read(tmp_path / name)


def test_a_scene_folder_has_its_rate_floor_and_natural_order(tmp_path):
    write_scene(tmp_path, DEPTHS, SMALL, fps=10, floor={"plane": [0, -1, 0, 1.2]})
    for file, name in zip(sorted((tmp_path / "depth").iterdir()), ("8.png", "9.PNG", "10.png", "11.png"), strict=True):
        file.rename(file.with_name(name))
    (tmp_path / "depth" / "._8.png").write_bytes(b"a resource fork")
    frames = read(tmp_path)
    assert_shows(frames, DEPTHS)
    assert (frames[2].name, frames[2].stamp_ns, frames[2].floor.height_m) == ("10.png", 200_000_000, 1.2)
    assert_shows(read(tmp_path / "depth" / "10.png"), DEPTHS[2:3])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_camera_json_as_other_programs_save_it(encoding, tmp_path):
    write_scene(tmp_path, DEPTHS[:1], SMALL, width=160.0, fx="140", floor=None)
    (tmp_path / "camera.json").write_text((tmp_path / "camera.json").read_text(), encoding)
    assert_shows(read(tmp_path), DEPTHS[:1])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"fx": "140,5"}, '"fx" must be a number'),
        ({"fy": None}, '"fy" must be a number'),
        ({"fx": 0}, "not calibrated"),
        ({"width": 320}, "camera file says 320x128"),
        ({"floor": [0, -1, 0, 1]}, '"floor" must be like'),
        ({"fps": -1}, "frame rate"),
    ],
)
def test_a_wrong_camera_json_is_refused(change, cause, tmp_path):
    with pytest.raises(ValueError, match=cause):
        read(write_scene(tmp_path, DEPTHS[:1], SMALL, **change))


@pytest.mark.parametrize(
    ("name", "scene"), [("pcl_five_people", "pcl_five_people"), ("pcl_office1", "empty_pcl_office1")]
)
def test_a_real_cloud_gives_its_depth_image(name, scene, shared):
    (cloud,), (image,) = read(shared / "files" / f"{name}.pcd"), read(shared / "real" / scene)
    np.testing.assert_array_equal(cloud.depth, image.depth)
    np.testing.assert_allclose(cloud.lens.camera.intrinsics, image.lens.camera.intrinsics, atol=0.01)


def test_the_real_bags_of_one_frame_agree_once_given_a_focal_length(shared):
    paths = sorted((shared / "files").glob("ctu_*.bag"))
    with pytest.raises(ValueError, match=r"no camera_info.*--fx"):
        read(paths[0])
    raw, *others = (read(path, Decoding(fx=215.0))[0].depth for path in reversed(paths))
    assert raw.shape == (240, 424) and raw.any() and len(others) == 2
    np.testing.assert_array_equal(others, [raw, raw])


def test_every_other_real_file_is_read_or_refused_as_no_view(shared):
    focal_lengths = {}
    for path in (shared / "files").iterdir():
        if path.stem in ("pcl_bun0", "pcl_lamppost"):
            with pytest.raises(ValueError, match="not one camera's view"):
                read(path)
        elif path.suffix in (".bag", ".pcd", ".ply") and not path.name.startswith("ctu_"):
            frame = read(path)[0]
            assert frame.depth.any()
            focal_lengths[path.stem] = round(frame.lens.camera.fx)
    known = {"3dmatch_single-depth-1": 585, "pcl_milk": 525, "realsense_single_depth_color_640x480": 390}
    assert known.items() <= focal_lengths.items()
