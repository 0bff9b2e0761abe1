import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from depth_people.evaluation.mask_protocol import CrossValidation, ExactLearner, Image
from depth_people.evaluation.reports import average
from experiments.masks import binned_forest
from experiments.masks.pixel_comparison import FAR_MM, PixelComparison, offsets
from experiments.masks.region_comparison import RegionComparison
from rc_detector.features import TYPES
from rc_detector.training import paper_table

RNG = np.random.default_rng(0)
DEPTH = np.uint16(RNG.integers(500, 5000, (200, 220)) * (RNG.random((200, 220)) > 0.2))
ROWS, COLUMNS = np.array([100, 0, 199, 90, 17]), np.array([110, 3, 219, 80, 200])


def test_region_comparison_is_the_papers_first_equation():
    """The sum of the A squares less that of the B squares; ours is divided by a square's area, which no tree sees."""
    padded, found = np.pad(DEPTH.astype(float), 100), RegionComparison()(DEPTH, ROWS, COLUMNS)
    np.testing.assert_array_equal(found, paper_table(DEPTH, ROWS, COLUMNS))
    for side in (1, 2, 7, 38):
        for kind, squares in enumerate(TYPES):
            expected = np.zeros(len(ROWS))
            for u, v, sign in squares:
                left, top = (int(np.floor((centre - 0.5) * side + 1)) + 100 for centre in (u, v))
                corners = zip(ROWS + top, COLUMNS + left, strict=True)
                expected += [sign * padded[row : row + side, column : column + side].sum() for row, column in corners]
            np.testing.assert_allclose(found[:, (side - 1) * len(TYPES) + kind], expected / side**2, atol=0.01)


def test_region_comparison_with_far_holes_and_with_scaled_squares():
    middle = ROWS[:1], COLUMNS[:1]
    filled = np.where(DEPTH > 0, DEPTH, np.uint16(FAR_MM))
    np.testing.assert_allclose(
        RegionComparison(holes_far=True)(DEPTH, *middle), -paper_table(filled, *middle), atol=0.02
    )
    ramp = np.uint16(4000 + np.indices(DEPTH.shape)[1] - 110)
    widest_pair = 37 * len(TYPES)
    assert RegionComparison()(ramp, *middle)[0, widest_pair] == pytest.approx(-38, abs=0.01)
    assert RegionComparison(full_size_mm=2000)(ramp, *middle)[0, widest_pair] == pytest.approx(-19, abs=1.01)


@pytest.mark.parametrize("hole_mm", [0, FAR_MM])
def test_pixel_comparison_equals_the_plain_version(hole_mm):
    padded = np.pad(np.where(DEPTH > 0, DEPTH, hole_mm).astype(float), 75, constant_values=hole_mm)
    rows, columns = ROWS[:, None] + 75, COLUMNS[:, None] + 75
    scales = np.float32(1000 / np.maximum(padded[rows, columns], 1000))
    first, second = (
        padded[rows + np.int32(scales * down), columns + np.int32(scales * across)]
        for down, across in offsets(True)[..., :2000]
    )
    np.testing.assert_array_equal(PixelComparison(hole_mm=hole_mm)(DEPTH, ROWS, COLUMNS), first - second)


def test_offsets_that_are_drawn_anew_give_one_place_other_features():
    twice = ROWS[[0, 0]], COLUMNS[[0, 0]]
    assert np.array_equal(*PixelComparison(drawn="per image")(DEPTH, *twice))
    assert not np.array_equal(*PixelComparison(drawn="per pixel")(DEPTH, *twice))


def test_the_codes_count_the_edges_under_each_value():
    values = np.float32(RNG.normal(size=(900, 3)) * (RNG.random((900, 3)) < (1, 0.5, 0)))
    edges, codes = binned_forest._edges(values[:600]), np.zeros((3, 901), np.uint8)
    binned_forest._encode(values, edges, codes, 1)
    np.testing.assert_array_equal(codes[:, 1:], (edges[:, None] < values.T[..., None]).sum(axis=2))


def test_a_binned_tree_splits_as_scikit_learns_does():
    codes = RNG.integers(0, 256, (6, 600), np.uint8)
    labels, draws = codes[1] / 2 + codes[4] + RNG.normal(0, 30, 600) > 200, RNG.integers(0, 3, 600)
    nodes = binned_forest._grow(codes, labels, draws, 6, 0)
    exact = DecisionTreeClassifier(max_depth=2).fit(codes.T, labels, draws).tree_
    top = [0, exact.children_left[0], exact.children_right[0]]
    assert nodes["feature"][:3].tolist() == exact.feature[top].tolist()
    np.testing.assert_allclose(nodes["threshold"][:3], exact.threshold[top], atol=1)
    np.testing.assert_array_equal(binned_forest._walk(nodes, codes.T.copy())[draws > 0], labels[draws > 0])


def test_the_binned_forest_scores_as_the_exact_one():
    rng, images = np.random.default_rng(0), []
    for _ in range(6):
        rows, columns = np.indices((60, 80)) - rng.integers(20, 40, (2, 1, 1))
        disc = np.hypot(rows, columns) < 15
        depth = np.where(disc, 1500, 2000) + rng.normal(0, 200, disc.shape)
        images.append(Image.draw(np.uint16(depth), disc, 500, rng))
    binned, exact = (
        average(CrossValidation(folds=2, learner=learner).run(images, PixelComparison(count=100), "person"))["10"]
        for learner in (binned_forest.BinnedLearner, ExactLearner)
    )
    assert binned["auc"] == pytest.approx(exact["auc"], abs=0.02)
    assert binned["leaves"] == pytest.approx(exact["leaves"], rel=0.1)
    assert exact["auc"] > 0.9
