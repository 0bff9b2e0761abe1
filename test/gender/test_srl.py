import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from toy_people import toy_cloud, write_pcd, write_toy_srl

from depth_people.datasets.dataset import Reading
from depth_people.datasets.sources import load_dataset
from depth_people.datasets.splits import fit_to_learn, split_by_subject
from depth_people.evaluation import gender_protocol
from tessellation_gender.training import RECIPES

AUTHORS_FOLDER = "/home/author/Datasets/clouds"


def summary(data):
    return [(sample.subject, sample.label, sample.distance_m) for sample in data.samples]


@pytest.fixture
def clouds(tmp_path):
    """As the authors hand them out: the ground truth is elsewhere."""
    root = write_toy_srl(tmp_path / "clouds")
    (tmp_path / "scripts").mkdir()
    (root / "groundtruth.txt").rename(tmp_path / "scripts" / "groundtruth.txt")
    return root


def write_split(path, category="gender"):
    lines = [f"{AUTHORS_FOLDER}/person_00{person}/person_00{person}_2_9_cloud.pcd {person}" for person in (0, 1)]
    path.write_text("\n".join([f"# Category: {category}, Random seed: 1", "# No. individuals: 2", *lines]))
    return path


def rewrite_views(root, views):
    """Give every person one still for each (distance, y, points)."""
    rng = np.random.default_rng(0)
    for person, folder in enumerate(sorted(root.glob("person_*"))):
        for file in folder.iterdir():
            file.unlink()
        for frame, (distance_m, y, points) in enumerate(views):
            stem = f"{folder.name}_1_{frame}"
            write_pcd(folder / f"{stem}_cloud.pcd", toy_cloud(rng, person % 2, count=3 * points)[:points])
            (folder / f"{stem}_pose.txt").write_text(f"position_x 2\nposition_y {y}\nsensor_distance {distance_m}\n")


def test_the_srl_layout(tmp_path):
    root = write_toy_srl(tmp_path)
    data = load_dataset([root], Reading(colour=True))
    found = [(sample.sequence, sample.distance_m, sample.heading_deg) for sample in data.samples[:4]]
    assert found == [("sequence 1", 0, 0), ("sequence 1", 1, 45), ("sequence 2", 8, 0), ("sequence 2", 13, 0)]
    assert data.labels.tolist() == ([False] * 4 + [True] * 4) * 2
    assert (data.stored(0)[:, 3:] == (1, 0, 0)).all()
    hair = load_dataset([root], Reading("long_hair"))
    assert (hair.classes, hair.labels.tolist()) == (("no_long_hair", "long_hair"), [False] * 8 + [True] * 8)


def test_an_srl_split_file(tmp_path):
    split = write_toy_srl(tmp_path) / "train.txt"
    split.write_text("# fold\nperson_000/person_000_1_0_cloud.pcd 0\nperson_001/person_001_2_9_cloud.pcd 1\n")
    assert summary(load_dataset([split], Reading())) == [("person_0", "female", 0), ("person_1", "male", 9)]
    split.write_text(split.read_text().replace("2_9", "2_99"))
    with pytest.raises(ValueError, match=r"line 3: .* is missing"):
        load_dataset([split], Reading())


def test_the_ground_truth_is_given_by_path(clouds, tmp_path):
    truth = tmp_path / "scripts" / "groundtruth.txt"
    expected = summary(load_dataset([write_toy_srl(tmp_path / "together")], Reading()))
    assert summary(load_dataset([clouds, truth], Reading())) == expected
    assert summary(load_dataset([tmp_path / "together" / "groundtruth.txt"], Reading())) == expected
    with pytest.raises(ValueError, match="without labels; name the authors' groundtruth"):
        load_dataset([clouds], Reading())
    with pytest.raises(ValueError, match="no clouds beside it; name the folder"):
        load_dataset([truth], Reading())


def test_a_split_file_with_the_authors_paths(clouds, tmp_path):
    split = write_split(tmp_path / "scripts" / "train.txt")
    expected = [("person_0", "female", 9), ("person_1", "male", 9)]
    assert summary(load_dataset([split, clouds], Reading())) == expected
    assert summary(load_dataset([write_split(clouds / "val.txt")], Reading())) == expected
    shutil.copy(split.with_name("groundtruth.txt"), clouds)  # it must not bring the other people in
    assert summary(load_dataset([clouds, split], Reading())) == expected
    with pytest.raises(ValueError, match=r"line 3: .* is missing; if the clouds are elsewhere"):
        load_dataset([split], Reading())


def test_a_split_file_of_another_attribute_is_not_taken_for_gender(clouds):
    split = write_split(clouds / "train.txt", "glasses")
    assert load_dataset([split], Reading("glasses")).column("label").tolist() == ["no_glasses", "glasses"]
    with pytest.raises(ValueError, match="--column glasses"):
        load_dataset([split], Reading())


def test_somebody_who_came_again_is_one_subject(tmp_path):
    root = write_toy_srl(tmp_path)
    for number in (901, 902, 903):
        (root / f"person_{number}").mkdir()
        shutil.copy(
            root / "person_001/person_001_1_0_cloud.pcd", root / f"person_{number}/person_{number}_1_0_cloud.pcd"
        )
    with (root / "groundtruth.txt").open("a") as truth:
        truth.write("\n901 male 30\n902 female 55\n")  # 903 has no line
    assert load_dataset([root], Reading()).column("subject")[-2:].tolist() == ["person_1", "person_902"]


def test_near_off_axis_and_sparse_clouds_are_tested_on_and_not_learned_from(tmp_path):
    root = write_toy_srl(tmp_path)
    rewrite_views(root, [(1.1, 1.1, 3500), ("nan", 0, 3500), (1.09, 0, 3500), (2, -1.2, 3500), (2, 0, 3499)])
    data = load_dataset([root], Reading(spacing_m=0.03))
    train, test = split_by_subject(data, 0.5, 0)
    assert (train % 5).tolist() == [0, 1, 0, 1]
    assert len(test) == 10
    with pytest.raises(ValueError, match="nothing to learn from"):
        fit_to_learn(data, np.array([0, 7]))


def test_each_method_gets_its_recipes_spacing(tmp_path, command, monkeypatch):
    root = write_toy_srl(tmp_path / "srl")
    rewrite_views(root, [(2, 0, 20000)])
    points, real_methods = {}, gender_protocol.tessellation_methods

    def brief_methods(data, recipes, seed, jobs):
        (recipe,) = recipes
        points[recipe.name] = len(data[0][0])
        return real_methods(data, [replace(recipe.with_trees(2), voxels=recipe.voxels[:200])], seed, jobs)

    monkeypatch.setattr(gender_protocol, "tessellation_methods", brief_methods)
    command("evaluate", "gender", root, "-o", tmp_path, "--methods", "paper", "scaled", "--repeats", 1)
    area_m2 = 0.55
    assert points == {"paper": 20000, "scaled": pytest.approx(area_m2 / RECIPES["scaled"]().spacing_m ** 2, rel=0.1)}
    assert not any("paper" in name for name in json.loads((tmp_path / "gender.json").read_text()))
