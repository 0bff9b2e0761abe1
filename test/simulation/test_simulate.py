import json
import shutil

import numpy as np
import pytest
import walk

from depth_people import Settings
from depth_people.cli.main import main
from depth_people.datasets.scene_folder import find_scenes
from depth_people.datasets.tables import read_table
from depth_people.detection import verifier
from depth_people.detection.detect import detect
from depth_people.detection.segmented import segment
from depth_people.simulation.cast import Cast
from depth_people.simulation.poses import standing
from depth_people.simulation.poses_resting import lying, on_the_ground
from rc_detector import Segmenter
from rc_detector.segmenter import BUNDLED

pytest.importorskip("anny")


def simulate(out, *options):
    assert main(["simulate", "--out", str(out), "--jobs", "1", "--sensor", "kinect_v1_qvga", *map(str, options)]) == 0
    return find_scenes(out)


@pytest.fixture(scope="module")
def rooms(tmp_path_factory):
    out = tmp_path_factory.mktemp("rooms")
    simulate(out, "--scenes", 2, "--frames", 6)
    return out


def test_labels_agree_with_the_depth(rooms):
    clear = 0
    for scene in find_scenes(rooms):
        assert len(read_table(scene.path / "subjects.csv", ("frame", "gender"))) == sum(
            map(len, scene.people().values())
        )
        for frame, people in scene.people().items():
            depth, mask, instances = scene.depth(frame), scene.labels(frame), scene.labels(frame, "instances")
            assert np.array_equal(mask > 0, instances > 0) and depth[mask > 0].all()
            for person in (person for person in people if not person["hard"]):
                u, v = person["head"]
                assert (mask[v, u], instances[v, u]) == (2, person["instance"])
                assert np.linalg.norm(scene.camera.unproject(u, v, depth[v, u] / 1000) - person["head_m"]) < 0.25
                clear += 1
    assert clear >= 3


def test_a_seed_gives_the_same_frames_and_nothing_is_overwritten(rooms, tmp_path):
    (again,) = simulate(tmp_path, "--scenes", 1, "--frames", 6)
    assert np.array_equal(again.depth("00005.png"), find_scenes(rooms)[0].depth("00005.png"))
    assert main(["simulate", "--out", str(tmp_path)]) == 1


def test_portraits_with_assets_have_their_stature(shared, tmp_path):
    (scene,) = simulate(
        tmp_path, "--kind", "portraits", "--scenes", 1, "--frames", 24, "--assets", shared / "simulation"
    )
    errors = []
    for row in read_table(scene.path / "subjects.csv", ("frame", "stature_m")):
        depth = scene.depth(row.text("frame"))
        v, u = np.nonzero(scene.labels(row.text("frame")) == 2)
        heights = scene.camera.unproject(u, v, depth[v, u] / 1000) @ scene.floor.plane[:3] + scene.floor.height_m
        errors.append(heights.max(initial=0) - row.number("stature_m"))
    assert abs(np.median(errors)) < 0.05


def test_evaluate_follows_a_sequence(tmp_path, capsys):
    simulate(tmp_path / "walk", "--kind", "sequence", "--scenes", 1, "--frames", 50)
    data = [f"--{kind}={tmp_path / 'walk'}" for kind in ("scenes", "sequences")]
    assert main(["evaluate", "pipeline", *data, "-o", str(tmp_path)]) == 0
    results = json.loads((tmp_path / "pipeline.json").read_text())
    assert results["detection"]["everybody"]["not_hard"]["recall"] > 0.9
    assert results["sequences"]["switches"] <= 1
    assert "recall" in capsys.readouterr().out


def test_people_are_pasted_into_a_real_frame(shared, tmp_path):
    (tmp_path / "assets" / "empty_rooms").mkdir(parents=True)
    shutil.copytree(shared / "real" / "empty_pcl_office1", tmp_path / "assets" / "empty_rooms" / "office")
    (scene,) = simulate(
        tmp_path / "out", "--kind", "pasted", "--scenes", 1, "--frames", 6, "--assets", tmp_path / "assets"
    )
    depths, masks = (np.array([read(frame) for frame in scene.frames]) for read in (scene.depth, scene.labels))
    assert any(scene.people().values()) and depths[masks > 0].all()
    assert np.mean(depths == np.median(depths, axis=0)) > 0.5  # the room is the same in all


def test_every_posture_is_labelled_as_what_it_is():
    rng, subject = np.random.default_rng(0), Cast(None).subject(np.random.default_rng(1))
    for draw, posture, tallest_m in (
        (standing, "standing", 2.4),
        (on_the_ground, "seated", 1.9),
        (lying, "lying", 0.9),
    ):
        for _ in range(5):
            pose = draw(rng)
            mesh = subject.placed(pose, 2, 0, 0)
            assert subject.posture(pose, mesh) == posture
            assert subject.landmarks(mesh)[1][:, 2].max() < tallest_m


def test_the_three_parts_of_the_detector_train_and_then_run(rooms, tmp_path):
    def train(part, out, *options):
        assert main(["train", part, str(rooms), "-o", str(tmp_path / out), "--jobs", "1", *map(str, options)]) == 0

    train("network", "network.npz", "--start", BUNDLED, "--steps", 3)
    train("masks", "masks.npz", "--start", tmp_path / "network.npz", "--samples", 2000)
    train("verifier", "verifier.npz", "--start", verifier.BUNDLED, "--steps", 3)
    depth, camera, expected = walk.still()
    segmenter = Segmenter.load(tmp_path / "masks.npz")
    assert "started_from" in segmenter.provenance["started_from"]
    segmented = segment(depth, camera, segmenter.network, segmenter)
    bodies = detect(segmented, expected.floor, verifier.Verifier.load(tmp_path / "verifier.npz"), Settings()).bodies
    walk.assert_same_places([body.position for body in bodies], [person.position for person in expected.people], 0.2)
