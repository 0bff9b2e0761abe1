import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from toy_people import toy_cloud, toy_dataset

from tessellation_gender import Classifier, recipes
from tessellation_gender.binning import BINS, LANES, Bins
from tessellation_gender.boosting import Boosting, boost
from tessellation_gender.calibration import log_odds_per_score, stature_evidence
from tessellation_gender.learning import Table
from tessellation_gender.splitting import best_split
from tessellation_gender.trees import TreeSum


def binned(values):
    bins = Bins.fit(values, np.random.default_rng(0))
    codes = bins.allocate(len(values))
    bins.encode(values, codes, 0)
    return bins, codes


def noise(rng, shape):
    return np.where(rng.random(shape) < 0.3, np.nan, rng.normal(size=shape).round(1)).astype(np.float32)


@given(st.integers(0, 999))
def test_codes_count_the_edges_below(seed):
    values = noise(np.random.default_rng(seed), (50, 70))
    values[:, 3] = np.nan
    bins, codes = binned(values)
    kept = values[:, bins.kept]
    assert set(bins.kept) == set(range(70)) - {3}
    np.testing.assert_array_equal(
        np.hstack(codes), np.where(np.isnan(kept), 0, 1 + (kept[..., None] > bins.edges).sum(2))
    )


@settings(max_examples=10)
@given(seed=st.integers(0, 999), nodes=st.integers(1, 4))
def test_best_split_equals_trying_every_one(seed, nodes):
    rng = np.random.default_rng(seed)
    codes = binned(noise(rng, (80, 100)))[1]
    groups, rows, weights = np.sort(rng.integers(2 * nodes, size=60)), rng.permutation(80)[:60], rng.random(60)
    by_node = (groups // 2 == np.arange(nodes)[:, None]) * weights
    asked, gains = np.hstack(codes)[rows], np.zeros((2 * LANES, BINS, 2))
    for code, missing_right in itertools.product(range(1, BINS), (0, 1)):
        right = np.where(asked == 0, missing_right, asked > code)
        for side in (right, 1 - right):
            gains[:, code, missing_right] += (((by_node * (-1) ** groups) @ side) ** 2 / (by_node @ side + 1e-9)).sum(0)
    starts = np.searchsorted(groups, np.arange(2 * nodes + 1))
    gain, column, code, missing_right = best_split(codes, np.arange(2), rows, np.float32(weights), starts)
    assert [gain, gains[column, code, int(missing_right)]] == pytest.approx([gains.max()] * 2, rel=1e-4)


@given(seed=st.integers(0, 999), depth=st.integers(1, 4))
def test_sum_trees_equals_the_plain_sum(seed, depth):
    rng = np.random.default_rng(seed)
    values, splits = noise(rng, 20), rng.integers(20, size=(30, depth), dtype=np.int32)
    thresholds, missing_right = np.nan_to_num(noise(rng, splits.shape)), rng.random(splits.shape) < 0.5
    leaves = rng.normal(size=(30, 2**depth))
    right = np.where(np.isnan(values[splits]), missing_right, values[splits] > thresholds)
    expected = leaves[np.arange(30), right @ 2 ** np.arange(depth)].sum()
    assert TreeSum(splits, thresholds, missing_right, leaves)(values) == pytest.approx(expected, abs=1e-5)


def test_a_stump_learns_from_missing_values_with_real_adaboosts_leaves():
    values, labels = np.ones((40, 1), np.float32), np.arange(40) < 20
    values[:15] = values[38:] = np.nan
    (stump,) = boost(binned(values)[1], labels, Boosting(1, smoothing=1e-9), np.random.default_rng(0))
    assert stump.missing_right == [True]
    assert stump.leaves == pytest.approx([0.5 * np.log(5 / 18), 0.5 * np.log(15 / 2)])


def test_trees_depend_on_the_seed_and_not_on_the_threads():
    rng = np.random.default_rng(0)
    codes, labels = binned(noise(rng, (200, 500)))[1], rng.random(200) < 0.3
    setting = Boosting(5, 2, 0.5, logistic=True, search_columns=200, search_rows=100)

    def columns(seed, jobs):
        return [tree.columns for tree in boost(codes, labels, setting, np.random.default_rng(seed), jobs)]

    assert columns(0, 1) == columns(0, 3) != columns(1, 1)


@pytest.fixture(scope="module")
def table():
    return Table.measure(toy_dataset(), recipes.scaled().with_trees(10))


def test_the_model_scores_clouds_as_boosting_scored_their_codes(table):
    data, table = toy_dataset(), replace(table, recipe=replace(table.recipe, mirrored=False))
    trees, codes = table.grow(np.random.default_rng(0).random(len(data)) < 0.5), np.hstack(table.codes)[::2]
    expected = np.zeros(len(data))
    for columns, left_codes, missing_right, leaves in trees:
        right = np.where(codes[:, columns] == 0, missing_right, codes[:, columns] > left_codes)
        expected += leaves[right @ 2 ** np.arange(len(columns))]
    classifier = Classifier(table.model(trees))
    assert [classifier.score(*cloud) for cloud in data] == pytest.approx(expected)


def test_a_mirrored_model_averages_a_cloud_and_its_mirror_image(table):
    rng = np.random.default_rng(1)
    trees, points = table.grow(rng.random(table.codes.shape[1] // 2) < 0.5), toy_cloud(rng, True)
    plain = Classifier(replace(table, recipe=replace(table.recipe, mirrored=False)).model(trees))
    both = [plain.score(points, 1.7), plain.score(points * (1, -1, 1), 1.7)]
    assert both[0] != both[1]
    assert Classifier(table.model(trees)).score(points, 1.7) == pytest.approx(np.mean(both))


def test_calibration_recovers_known_log_odds():
    rng = np.random.default_rng(0)
    labels = rng.random(20000) < 0.2
    scores = rng.normal(np.where(labels, 3, -3), 4)
    assert log_odds_per_score(scores, labels) == pytest.approx(6 / 16, rel=0.05)
    tops = rng.normal(np.where(labels, 1.76, 1.62), 0.07)
    assert stature_evidence(tops, labels) == pytest.approx((0.14 / 0.07**2, 1.69), rel=0.03)


def test_a_small_faultless_test_claims_no_certainty():
    assert log_odds_per_score(np.array([-5.0, -5, 5, 5]), np.arange(4) > 1) * 5 == pytest.approx(np.log(3), abs=0.01)
