"""Models that were stored with a release open in this one, and answer as they did then."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
import walk

from depth_people import Pipeline, Settings
from depth_people.datasets.scene_folder import SceneFolder
from rc_detector import Segmenter
from tessellation_gender import Classifier

VERSION_1 = "06d0517"


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """A folder with the models that were bundled at format version 1, named after their packages."""
    folder = tmp_path_factory.mktemp("released")
    for package in ("rc_detector", "tessellation_gender"):
        command = ["git", "show", f"{VERSION_1}:{package}/models/default.npz"]
        shown = subprocess.run(command, cwd=Path(__file__).parent, capture_output=True)
        if shown.returncode:
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"the git history lacks {VERSION_1}")
        (folder / f"{package}.npz").write_bytes(shown.stdout)
    return folder


def test_a_mask_model_of_version_1(released, shared):
    scene = SceneFolder(shared / "real" / "pcl_five_people")
    mask = Segmenter.load(released / "rc_detector.npz").predict(scene.depth(scene.frames[0]), 525.0)
    assert np.bincount(mask.ravel()) == pytest.approx([159970, 135680, 11550], rel=0.002)


def test_a_gender_model_of_version_1(released):
    classifier, rng = Classifier.load(released / "tessellation_gender.npz"), np.random.default_rng(0)
    for top_m, expected in ((1.55, -3.5076), (1.85, 2.9276)):
        pillar = rng.normal(0, (0.06, 0.12, 0), (3000, 3)) + np.outer(rng.random(3000), (0, 0, top_m))
        assert classifier.evidence(pillar, top_m) == pytest.approx(expected, abs=0.02)


def test_the_pipeline_runs_on_models_of_version_1(released):
    depth, camera, expected = walk.still()
    settings = Settings(
        mask_model=str(released / "rc_detector.npz"), gender_model=str(released / "tessellation_gender.npz")
    )
    people = Pipeline(camera, settings).process(depth).people
    walk.assert_same_places([person.head for person in people], [person.head for person in expected.people], 0.1)
    assert any(person.p_male is not None for person in people)
