import json

import numpy as np
import pytest
from toy_people import toy_cloud, toy_dataset, write_pcd, write_toy_scene

from depth_people.datasets.gender_metrics import measures
from depth_people.evaluation.gender_protocol import run_protocol, tessellation_methods
from depth_people.evaluation.reports import markdown_table
from tessellation_gender import Classifier, recipes


@pytest.mark.parametrize("recipe", ["scaled", "paper"])
def test_training_learns_and_repeats(recipe, scene, command, tmp_path):
    for name, jobs in (("a", 1), ("b", 2)):
        command("train", "gender", scene, "-o", tmp_path / name, "--recipe", recipe, "--trees", 20, "--jobs", jobs)
    first, second = (Classifier.load(tmp_path / name).model for name in "ab")
    np.testing.assert_array_equal(first.leaves, second.leaves)
    assert first.provenance["trained_on"] == {"clouds": 24, "subjects": 8}
    assert first.provenance["held_out"]["subjects"] == 2 and "--trees 20" in first.provenance["command"]
    assert first.provenance["held_out"]["accuracy"] > 0.8
    assert str(tmp_path) not in json.dumps(first.provenance)


def test_another_column_brings_its_own_class_names(scene, command, tmp_path):
    command("train", "gender", scene, "-o", tmp_path / "m.npz", "--column", "Hat", "--trees", 20)
    assert Classifier.load(tmp_path / "m.npz").classes == ("no_hat", "hat")
    cloud = write_pcd(tmp_path / "c.pcd", toy_cloud(np.random.default_rng(0), False))
    assert "probability of hat" in command("classify", cloud, "--model", tmp_path / "m.npz")
    words = "evaluate", "gender", scene, "--model", tmp_path / "m.npz", "-o", tmp_path / "report"
    assert "neither 'no_hat' nor 'hat'" in command(*words, fails=True)
    command(*words, "--column", "hat")
    assert json.loads((tmp_path / "report" / "gender.json").read_text())["m.npz"]["recall"] == {"no_hat": 1, "hat": 1}
    assert "--overwrite" in command(*words, fails=True)


def test_a_subject_on_both_sides_is_named(scene, command, tmp_path):
    other = write_toy_scene(tmp_path / "other", subjects=(7, 8))
    assert "'s7' is in both" in command("train", "gender", scene, "--test", other, "-o", tmp_path / "m", fails=True)


def test_the_first_protocol_reports_each_method(scene, command, tmp_path):
    command("evaluate", "gender", scene, "-o", tmp_path, "--methods", "regular", "--repeats", 1)
    results = json.loads((tmp_path / "gender.json").read_text())
    assert list(results) == [f"regular {side} m, {n} stumps" for side in (0.1, 0.2, 0.3) for n in (100, 500)]
    assert np.mean([found["balanced_accuracy"] for found in results.values()]) > 0.8
    assert {found["subjects"] for found in results.values()} == {4}
    assert (tmp_path / "gender.png").read_bytes().startswith(b"\x89PNG")


def test_the_first_protocol_finds_nothing_where_shape_says_nothing():
    data = toy_dataset(40, broad=lambda subject: subject // 2 % 2)
    (found,) = run_protocol(
        data, tessellation_methods(data, [recipes.regular(0.3).with_trees(20)], 0, 1), 4, 0, 2
    ).values()
    assert 0.3 < found["balanced_accuracy"] < 0.65


def test_measures_by_sequence_distance_and_heading():
    data = toy_dataset(2)  # four views each: 1 to 4 m away, at 0, 90, 180 and 270 degrees
    found = measures(data, np.array([-1, -1, -1, 1, 1, 1, -1, -1]))
    assert found["recall"] == {"female": 0.75, "male": 0.5}
    assert found["by_sequence"] == {"g0": 0.75, "g1": 0.5}
    assert found["by_heading_deg"] == {"0": 1, "90": 0.5, "180": 0.5}
    assert list(found["by_distance_m"].values()) == [1, 1, 0.5, 0]


def test_the_second_protocol_finds_heads_and_people(scene, command, tmp_path):
    command("evaluate", "masks", scene, "-o", tmp_path, "--images", 6, "--folds", 3, "--trees", 3, "--pixels", 600)
    results = json.loads((tmp_path / "masks.json").read_text())
    assert results["person"]["3"]["f1"] > 0.8
    assert results["head"]["3"]["auc"] > 0.8
    assert results["person"]["1"]["leaves"] > results["person"]["1"]["depth"] > 1


def test_a_users_text_stays_text_in_a_table():
    assert markdown_table([{"a|b": "<i>[x](y)\nz"}]).splitlines()[::2] == [r"| a\|b |", r"| \<i\>\[x\](y) z |"]
