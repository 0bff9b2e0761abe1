import json
from dataclasses import fields

import cv2
import forms
import numpy as np
import pytest
import walk
from recordings import depth_messages, write_bag, write_scene
from rosbags.highlevel import AnyReader

from depth_people.cli.main import main
from depth_people.geometry.camera import Camera
from depth_people.result import Person


@pytest.fixture
def run(tmp_path):
    def lines(source, *options):
        assert main(["run", str(source), "--out", str(tmp_path / "out"), "--overwrite", *options]) == 0
        return [json.loads(line) for line in (tmp_path / "out" / "people.jsonl").read_text().splitlines()]

    return lines


def positions(line):
    return [person["position"] for person in line["people"]]


def expected_positions():
    return [person.position for person in walk.still()[2].people]


def mask(tmp_path, name):
    return cv2.imread(str(tmp_path / "out" / "mask" / name), cv2.IMREAD_UNCHANGED)


def overlap(first, second):
    return ((first > 0) & (second > 0)).sum() / ((first > 0) | (second > 0)).sum()


def test_five_real_people_from_a_point_file(run, shared, tmp_path):
    (line,) = run(shared / "files" / "pcl_five_people.pcd")
    heads = [
        person["head"] for person in json.loads((shared / "real/pcl_five_people/people.json").read_text())["0000.png"]
    ]
    walk.assert_same_places([person["head_px"] for person in line["people"]], heads, 20)
    assert line["floor"]["source"] == "estimated" and line["floor"]["plane"][3] == pytest.approx(1.29, abs=0.05)
    assert sum(person["p_male"] is not None for person in line["people"]) >= 2
    assert [mask(tmp_path, "pcl_five_people.png")[v, u] for u, v in heads] == [2] * 5
    assert cv2.imread(str(tmp_path / "out" / "annotated.png")).shape == (480, 640, 3)


def test_the_demo_writes_lines_masks_a_video_and_a_bag(tmp_path, capsys):
    assert main(["demo", "--out", str(tmp_path), "--bag"]) == 0
    assert "Simulated" in capsys.readouterr().out
    lines = [json.loads(line) for line in (tmp_path / "people.jsonl").read_text().splitlines()]
    assert [line["frame"] for line in lines] == sorted(file.name for file in (tmp_path / "mask").iterdir())
    assert list(lines[-1]) == ["frame", "stamp", "floor", "ground_frame", "people", "hidden"]
    assert lines[-1]["ground_frame"] == "people_floor"
    assert set(lines[-1]["people"][0]) == {field.name for field in fields(Person)}
    video = cv2.VideoCapture(str(tmp_path / "annotated.mp4"))
    assert video.get(cv2.CAP_PROP_FRAME_COUNT) == len(lines) == len(walk.frames())
    assert video.get(cv2.CAP_PROP_FPS) == pytest.approx(1 / (lines[1]["stamp"] - lines[0]["stamp"]), abs=0.1)
    with AnyReader([tmp_path / "people_bag"]) as bag:
        assert {"/tf", "/people/markers", "/people/overlay", "/people/label_info"} < bag.topics.keys()
        recorded = bag.messages(bag.topics["/people/detections"].connections)
        ids = [
            [int(found.id) for found in bag.deserialize(data, source.msgtype).detections]
            for source, _, data in recorded
        ]
    assert ids == [[person["id"] for person in line["people"]] for line in lines] and all(ids)


@pytest.mark.parametrize(
    "form", ["32FC1 with infinities", "inverse depth rvl", "cloud, body axes", "unorganised cloud"]
)
def test_the_same_people_from_every_transport(form, run, tmp_path):
    depth, camera, _ = walk.still()
    (line,) = run(write_bag(tmp_path / "bag", depth_messages([depth], camera, form=form)))
    walk.assert_same_places(positions(line), expected_positions(), 0.1)


@pytest.mark.parametrize("size", [(320, 240), (1920, 1080)])
def test_the_same_people_at_any_size(size, run, tmp_path):
    depth, camera, _ = walk.still()
    scale = min(size[0] / camera.width, size[1] / camera.height)
    other = Camera(*size, camera.fx * scale, camera.fy * scale, size[0] / 2, size[1] / 2)
    matrix = np.array([[scale, 0, other.cx - scale * camera.cx], [0, scale, other.cy - scale * camera.cy]])
    (line,) = run(write_scene(tmp_path / "in", [cv2.warpAffine(depth, matrix, size, flags=cv2.INTER_NEAREST)], other))
    walk.assert_same_places(positions(line), expected_positions(), 0.15)
    assert mask(tmp_path, "0000.png").shape == size[::-1]


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_turned_camera_gives_results_in_its_own_pixels_and_axes(turns, run, tmp_path):
    depth, camera, upright = walk.still()
    heads = np.zeros(depth.shape, bool)
    heads[tuple(np.array([person.head_px for person in upright.people]).T[::-1])] = True
    for _ in range(turns):
        camera = Camera(camera.height, camera.width, camera.fy, camera.fx, camera.cy, camera.width - 1 - camera.cx)
    scene = write_scene(tmp_path / "in", [np.rot90(depth, turns)], camera)
    (line,) = run(scene, "--rotation-deg", str(90 * turns))
    turn = forms.rigid((0, 0, -turns * np.pi / 2))[:3, :3]
    walk.assert_same_places(positions(line), expected_positions() @ turn.T, 0.001)
    assert all(np.rot90(heads, turns)[person["head_px"][1], person["head_px"][0]] for person in line["people"])
    np.testing.assert_array_equal(mask(tmp_path, "0000.png"), np.rot90(upright.mask, turns))
    (by_floor,) = run(write_scene(tmp_path / "known", [np.rot90(depth, turns)], camera, floor=line["floor"]))
    walk.assert_same_places(positions(by_floor), positions(line))


def test_a_distorted_camera_gives_the_same_people(run, tmp_path):
    depth, camera, straight = walk.still()
    matrix, distortion = np.reshape(forms.info(camera)["k"], (3, 3)), [-0.2, 0.05, 0.0, 0.0, 0.0]
    pixels = np.indices(depth.shape)[::-1].reshape(2, -1).T.astype(np.float32)[:, None]
    source = cv2.undistortPoints(pixels, matrix, np.array(distortion), P=matrix).reshape(*depth.shape, 2)
    bent, bent_mask = (cv2.remap(image, source, None, cv2.INTER_NEAREST) for image in (depth, straight.mask))
    written = [("/depth/camera_info", forms.info(camera, d=distortion)), ("/depth/image_raw", forms.image(bent))]
    (line,) = run(write_bag(tmp_path / "bag", written))
    walk.assert_same_places(positions(line), expected_positions(), 0.1)
    assert overlap(mask(tmp_path, "000000.png"), bent_mask) > 0.85


def test_ids_survive_the_robot_turning(run, tmp_path):
    depth, camera, first = walk.still()
    mount, written = first.floor.level_from_optical, []
    points = np.dstack([forms.points_of(depth, camera), np.ones(depth.shape)])
    for index, yaw in enumerate([0, 0, 0, 0.3, 0]):
        robot = forms.rigid((0, 0, yaw))
        seen = (points @ (np.linalg.inv(robot @ mount) @ mount).T)[..., :3]
        source = camera.project(
            forms.points_of(np.full(depth.shape, 1000), camera) @ (np.linalg.inv(mount) @ robot @ mount)[:3, :3].T
        )
        turned = cv2.remap(
            np.nan_to_num(seen[..., 2] * 1000).astype(np.uint16), source.astype("f4"), None, cv2.INTER_NEAREST
        )
        written += [
            ("/tf", forms.transform("odom", "base_footprint", robot, 10 + index / 30)),
            ("/depth/image", forms.stamped(forms.image(turned), 10 + index / 30)),
        ]
    written += [
        ("/depth/camera_info", forms.info(camera)),
        ("/tf_static", forms.transform("base_footprint", "camera", mount)),
    ]
    lines = run(write_bag(tmp_path / "bag", written))
    assert {line["floor"]["source"] for line in lines} == {"tf"}
    places = {person["id"]: mount[:3] @ (*person["position"], 1) for person in lines[0]["people"]}
    assert lines[3]["people"] and {line["ground_frame"] for line in lines} == {"odom"}
    for person in lines[3]["people"]:
        place = (forms.rigid((0, 0, 0.3)) @ mount)[:3] @ (*person["position"], 1)
        assert np.linalg.norm((place - places[person["id"]])[:2]) < 0.3
        assert person["ground"] == pytest.approx(place[:2], abs=0.3)
