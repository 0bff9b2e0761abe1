"""Each kernel of rc_detector against its plain NumPy twin."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain_masks import plain_features, plain_grid, plain_spread, plain_upsample
from sklearn.ensemble import RandomForestClassifier

from rc_detector import cues, integral
from rc_detector.features import TYPES, paper_features
from rc_detector.forest import Forest
from rc_detector.grid import Grid, tolerance_mm
from rc_detector.pool import draw_features
from rc_detector.samples import SPACING_MM, place_samples
from rc_detector.spread import Spreader
from rc_detector.stencils import compute
from rc_detector.training import paper_table
from rc_detector.upsample import upsample
from rc_detector.view import MARGIN, SCALES, Survey, _unsettled, place_probes, stencils_of

seeds, focals = st.integers(0, 10**6), st.sampled_from([130.0, 285.0, 365.0, 525.0])


def boards(seed, most=70):
    """Rough boards at several depths, with holes, in an image of any size."""
    rng = np.random.default_rng(seed)
    shape = rng.integers(1, most, 2)
    depth = np.full(shape, 5000.0)
    for _ in range(6):
        (top, left), (height, width) = rng.integers(shape), rng.integers(1, 30, 2)
        depth[top : top + height, left : left + width] = rng.choice([0, 700, 1500, 2500, 4000, 12000])
    return ((depth + rng.normal(0, 12, shape)) * (depth > 0) * (rng.random(shape) > 0.05)).astype(np.uint16)


@given(seeds, focals)
def test_grid(seed, fx):
    depth = boards(seed)
    grid = Grid.of(depth, fx)
    expected_depth, expected_links = plain_grid(depth, grid.stride)
    assert np.array_equal(grid.depth, expected_depth) and np.array_equal(grid.links(), expected_links)


@given(seeds, st.integers(1, 9))
def test_integral(seed, margin):
    images = np.random.default_rng(seed).integers(-500, 10_000, (2, *boards(seed).shape)).astype(np.int16)
    out = integral.allocate(2, images.shape[1:], margin)
    integral.integrate(images, out)
    assert np.array_equal(out, np.pad(images, [(0, 0), *[(margin + 1, margin)] * 2]).cumsum(1).cumsum(2))


def test_squares_are_right_where_the_integral_wraps_round():
    depth = np.full((480, 640), 30_000, np.uint16)
    depth[:, 560:] = 29_000
    assert paper_table(depth, np.array([400]), np.array([559]))[0, -11] == pytest.approx(1000, abs=0.01)


@given(seeds)
def test_cues(seed):
    grid = Grid.of(boards(seed), 135.0)
    found, z = cues.cues(grid), grid.depth.astype(float)
    nearness = np.maximum(cues.FAR_MM - z, 0) * (z > 0)
    for row, readings in zip(nearness, z, strict=True):
        seen = np.flatnonzero(readings)
        for left, right in zip(seen[:-1], seen[1:], strict=False):  # noqa: RUF007
            row[left + 1 : right] = min(row[left], row[right]) * (right - left <= 6)
    assert np.array_equal(found[cues.NEARNESS], nearness)
    assert np.array_equal(found[cues.SEEN], 1000 * (z > 0))
    assert np.array_equal(found[cues.EDGE], 500 * (z > 0) * (2 - grid.links().sum(0)))
    for channel, axis in ((cues.SLOPE_ACROSS, 1), (cues.SLOPE_DOWN, 0)):
        rise = (np.roll(z, -1, axis) - z) * grid.focal
        assert np.abs(found[channel] - 500 * rise / (np.abs(rise) + z + 1) * grid.links()[1 - axis]).max() <= 1


def test_the_paper_has_11_balanced_types_and_418_features():
    assert [len(squares) for squares in TYPES] == [2] * 4 + [4] * 7
    assert len(set(TYPES)) == 11 and all(sum(sign for *_, sign in squares) == 0 for squares in TYPES)
    assert len(paper_features()) == 418


@given(seeds)
def test_features(seed):
    rng = np.random.default_rng(seed)
    images = cues.cues(Grid.of(boards(seed), 135.0))
    integrals = integral.allocate(len(images), images.shape[1:], MARGIN)
    integral.integrate(images, integrals)
    features = draw_features(90, len(images), rng)
    probes = rng.integers((*images.shape[:0:-1], len(SCALES)), size=(5, 3)).astype(np.int32)
    found = compute(integrals, stencils_of(features, True), probes, MARGIN)
    expected = plain_features(images, features, probes[:, 0], probes[:, 1], SCALES[probes[:, 2]], MARGIN)
    np.testing.assert_allclose(found, expected, atol=0.02)


@pytest.mark.parametrize("classes", [(0, 1, 2), (0, 2), (1, 2)])
def test_forest_equals_scikit_learn(classes):
    depth, rng = boards(3, 200), np.random.default_rng(0)
    view, features = Survey(depth, Grid.of(depth, 135.0), scaled=True), draw_features(80, cues.CUES, rng)
    stencils = stencils_of(features, True)
    table = view.features(stencils, view.open)
    fitted = RandomForestClassifier(4, min_samples_leaf=2, random_state=0).fit(table, rng.choice(classes, len(table)))
    forest, counted = Forest.from_sklearn(fitted, features), np.c_[fitted.classes_ > 0, fitted.classes_ == 2]
    arguments = view._integrals, stencils, view._probes, MARGIN
    np.testing.assert_allclose(forest.predict(*arguments), fitted.predict_proba(table) @ counted, atol=0.003)
    votes = np.rint([255 * tree.predict_proba(table) @ counted for tree in fitted.estimators_]) / 255
    person, head = (votes.cumsum(axis=0) / np.arange(1, 5)[:, None, None]).T
    decided = np.min([person, 1 - person + head, 1 - head], axis=0) < 0.1234 * np.arange(4) - 1e-9
    last = np.c_[decided[:, :3], np.ones(len(table))].argmax(axis=1)
    expected = np.c_[np.choose(last, person.T), np.choose(last, head.T)]
    np.testing.assert_allclose(forest.predict(*arguments, doubt_a_tree=0.1234), expected, atol=1e-5)


@given(seeds)
def test_samples(seed):
    depth = boards(seed)
    cells, owner = place_samples(depth, 135.0)
    leaders = np.full(depth.shape, -1)
    for v, u in np.argwhere(depth):
        z = float(depth[v, u])
        side = 8 if z < SPACING_MM * 135 / 8 else 4 if z < SPACING_MM * 135 / 4 else 2
        centre = np.ravel_multi_index([k // side * side + side // 2 for k in (v, u)], depth.shape, "clip")
        options = [centre, leaders[v - 1, u] if v % side else -1, leaders[v, u - 1] if u % side else -1]
        near = [k for k in options if k >= 0 and depth.flat[k] and abs(depth.flat[k] - z) <= tolerance_mm(z)]
        leaders[v, u] = [*near, v * depth.shape[1] + u][0]
    assert np.array_equal(np.r_[cells.astype(int), -1][owner], leaders)
    scales = SCALES[place_probes(cells, depth, 135.0)[:, 2]]
    np.testing.assert_allclose(scales, np.clip(135_000 / depth.flat[cells], SCALES[0], SCALES[-1]), rtol=0.06)


@given(seeds)
def test_spread(seed):
    grid = Grid.of(boards(seed), 135.0)
    cells, owner = place_samples(grid.depth, grid.focal)
    probabilities = np.random.default_rng(seed).random((len(cells) + 1, 2), np.float32) ** 8
    maps = Spreader(grid, owner).spread(probabilities)
    assert np.abs(maps - plain_spread(probabilities[owner], grid)).max() <= 1
    person, head, wide_person, wide_head = maps.reshape(4, -1)[:, cells]
    settled = ((np.maximum(person, wide_person) < 80) & (wide_head < 30)) | ((person > 930) & (head < 30))
    assert np.array_equal(_unsettled(maps.reshape(4, -1), cells), np.flatnonzero(~settled))


@given(seeds, focals)
def test_upsample(seed, fx):
    depth = boards(seed)
    grid = Grid.of(depth, fx)
    labels = (grid.depth // 1000 % 3).astype(np.uint8)
    assert np.array_equal(upsample(labels, grid, depth), plain_upsample(labels, grid, depth))


@given(seeds, st.sampled_from([130.0, 285.0, 525.0, 1000.0]))
def test_upsample_finds_every_run_of_labels(seed, fx):
    rng = np.random.default_rng(seed)
    depth = rng.integers(2000, 2300, (rng.integers(8, 20), rng.integers(100, 300)), np.uint16)
    grid = Grid.of(depth, fx)
    labels = rng.integers(256, size=grid.depth.shape, dtype=np.uint8) * (rng.random(grid.depth.shape) < 0.07)
    assert np.array_equal(upsample(labels, grid, depth), plain_upsample(labels, grid, depth))
