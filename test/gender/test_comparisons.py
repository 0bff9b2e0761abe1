import numpy as np
import pytest
from sklearn.linear_model import orthogonal_mp
from toy_people import toy_dataset, write_toy_srl

from depth_people.datasets.dataset import Reading
from depth_people.datasets.sources import load_dataset
from depth_people.evaluation.gender_protocol import run_protocol
from experiments.hmp import k_svd, matching_pursuit
from experiments.hog import hog
from experiments.image_methods import image_methods
from experiments.pictures import picture


def test_matching_pursuit_equals_scikit_learns():
    rng = np.random.default_rng(0)
    vectors, atoms = rng.normal(size=(20, 12)), rng.normal(size=(30, 12))
    atoms /= np.linalg.norm(atoms, axis=1, keepdims=True)
    expected = orthogonal_mp(atoms.T, vectors.T, n_nonzero_coefs=4).T
    np.testing.assert_allclose(matching_pursuit(vectors, atoms, 4), expected, atol=1e-4)


def test_k_svd_improves_on_its_start():
    vectors = np.random.default_rng(0).normal(size=(300, 10))
    start, learned = (k_svd(vectors, 12, 2, rounds) for rounds in (0, 6))
    errors = [np.square(vectors - matching_pursuit(vectors, atoms, 2) @ atoms).mean() for atoms in (start, learned)]
    assert errors[1] < 0.9 * errors[0]


@pytest.mark.parametrize("orientation", range(9))
def test_hog_finds_the_direction_of_a_ramp(orientation):
    rows, columns = np.indices((64, 32))
    ramp = np.float32(rows * np.sin(orientation * np.pi / 9) + columns * np.cos(orientation * np.pi / 9))
    assert (hog(ramp).reshape(7 * 3, 9, 4).argmax(axis=1) == orientation).all()


def test_a_picture_keeps_stature_and_colour(tmp_path):
    shown = picture(load_dataset([write_toy_srl(tmp_path, 2)], Reading(colour=True)).stored(0))
    assert np.flatnonzero(shown.depth.any(axis=1))[0] == pytest.approx(128 - 1.7 / 0.016, abs=2)
    np.testing.assert_allclose(shown.colour[shown.depth > 0].mean(axis=0), (1, 0, 0), atol=0.01)


def test_every_rival_learns_an_easy_task():
    data = toy_dataset(12, 2)
    results = run_protocol(data, image_methods(data, 0), 1, 0, 1)
    assert list(results) == [f"{name}, depth alone" for name in ("HOG 32x64", "HOG 64x128", "CRNN", "HMP")]
    assert all(found["balanced_accuracy"] > 0.9 for found in results.values())
