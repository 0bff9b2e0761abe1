import json
from dataclasses import replace

import cv2
import numpy as np
import pytest
import walk
from recordings import depth_messages, write_bag, write_scene

from depth_people import process_recording
from depth_people.cli.main import main
from depth_people.datasets.masked_frames import MaskedFrames
from depth_people.datasets.scene_folder import SceneFolder, find_scenes
from depth_people.geometry.camera import Camera


def export(source, out, *options):
    return main(["export", *map(str, (source, "-o", out, *options))])


def test_a_bag_becomes_a_scene_that_gives_the_same_people_and_can_be_trained_on(tmp_path):
    depth, camera, result = walk.still()
    bag = write_bag(tmp_path / "bag", depth_messages([depth] * 5, camera, form="32FC1 with infinities"))
    assert export(bag, tmp_path / "scene", "--masks", "--every", 2) == 0
    scene = SceneFolder(tmp_path / "scene")
    assert scene.frames == ["000000.png", "000002.png", "000004.png"] and (scene.camera, scene.fps) == (camera, 5)
    assert scene.floor.plane == pytest.approx(result.floor.plane, abs=0.03)
    np.testing.assert_array_equal(scene.depth("000002.png"), depth)
    np.testing.assert_array_equal(scene.labels("000000.png"), result.mask)
    assert len(MaskedFrames([scene])) == 3
    assert cv2.imread(str(scene.path / "preview" / "000004.png")).shape[:2] == depth.shape
    people = next(process_recording(scene.path)).result.people
    walk.assert_same_places([person.position for person in people], [person.position for person in result.people])


def test_a_turned_camera_is_exported_upright_and_without_masks_unless_asked(tmp_path):
    depth, camera, _ = walk.still()
    turned = Camera(camera.height, camera.width, camera.fy, camera.fx, camera.cy, camera.width - 1 - camera.cx)
    assert export(write_scene(tmp_path / "in", [np.rot90(depth)], turned), tmp_path / "out", "--rotation-deg", 90) == 0
    scene = SceneFolder(tmp_path / "out")
    assert scene.camera == camera and sorted(file.name for file in scene.path.iterdir()) == ["camera.json", "depth"]
    np.testing.assert_array_equal(scene.depth("0000.png"), depth)


def test_a_change_of_camera_starts_another_scene(tmp_path):
    depth, camera, _ = walk.still()
    other = replace(camera, fx=camera.fx + 10)
    messages = depth_messages([depth] * 2, camera)[:2] + depth_messages([depth] * 2, other)[2:]
    assert export(write_bag(tmp_path / "bag", messages), tmp_path / "out") == 0
    scenes = {scene.camera: scene.frames for scene in find_scenes(tmp_path / "out")}
    assert scenes == {camera: ["000000.png"], other: ["000001.png"]}


def test_a_camera_that_tilts_is_given_no_floor(tmp_path):
    depth, camera, _ = walk.still()
    tilted = np.roll(depth, -depth.shape[0] // 10, axis=0)
    assert export(write_scene(tmp_path / "in", [depth, tilted], camera), tmp_path / "out", "--stills") == 0
    assert "floor" not in json.loads((tmp_path / "out" / "camera.json").read_text())


def test_corrections_are_never_exported_over(tmp_path, capsys):
    (tmp_path / "mask").mkdir()
    assert export("anything", tmp_path) == 1 and "not empty" in capsys.readouterr().err
