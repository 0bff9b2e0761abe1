import json

import numpy as np
import pytest

from depth_people.cli.main import main
from depth_people.datasets.scene_folder import find_scenes
from depth_people.datasets.tables import read_table
from depth_people.detection.verifier import Verifier, facts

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
    assert (
        main(
            [
                "evaluate",
                "pipeline",
                *(f"--{kind}={tmp_path / 'walk'}" for kind in ("scenes", "sequences")),
                "-o",
                str(tmp_path),
            ]
        )
        == 0
    )
    results = json.loads((tmp_path / "pipeline.json").read_text())
    assert results["detection"]["people"]["f1"] > 0.9 and results["floor"]["followed"]["right"] > 0.9
    assert results["sequences"]["crossings"] >= 1 and results["sequences"]["switches"] <= 1
    assert "people: recall" in capsys.readouterr().out


def test_train_verifier_writes_a_model_that_loads(rooms, tmp_path):
    assert main(["train", "verifier", str(rooms), "-o", str(tmp_path / "v.npz"), "--epochs", "8", "--jobs", "1"]) == 0
    scores, offsets = Verifier.load(tmp_path / "v.npz").judge(
        np.zeros((2, 32, 32), np.uint8), facts(np.ones((2, 3)), None)
    )
    assert 0 <= scores[0] == scores[1] <= 1 and offsets.shape == (2, 3)


def test_the_verifier_computes_what_its_network_does():
    from depth_people.training.verifier import Network

    rng, network = np.random.default_rng(0), Network()
    patches, known = rng.integers(256, size=(4, 32, 32), dtype=np.uint8), rng.random((4, 3), np.float32)
    network(patches, known)  # gives the normalisation statistics to fold
    scores, offsets = network.folded().judge(patches, known)
    expected = network(patches, known).detach()
    np.testing.assert_allclose(np.c_[scores, offsets * 10], np.c_[expected[:, 0].sigmoid(), expected[:, 1:]], atol=1e-5)
