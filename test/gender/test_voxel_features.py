import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from toy_people import toy_cloud

from depth_people.reading.point_files import read_points
from tessellation_gender import tessellation
from tessellation_gender.features import NAMES, Features
from tessellation_gender.medians import select
from tessellation_gender.normalise import estimate_top, normalise
from tessellation_gender.recipes import scaled
from tessellation_gender.sheet import Sheet, fits_sheet


def plain_features(points, voxel):
    points = points[np.isfinite(points).all(axis=1)]
    inside = points[((voxel[0] <= points) & (points <= voxel[1])).all(axis=1)].astype(float)
    n = len(inside)
    if n < 4:
        return np.full(len(NAMES), np.nan)
    offsets = inside - inside.mean(axis=0)
    scatter = offsets.T @ offsets
    l3, l2, l1 = np.linalg.eigvalsh(scatter)
    s = scatter.trace() or np.nan
    sd = np.sqrt(s / (n - 1))
    deviation = np.linalg.norm(inside - np.sort(inside, axis=0)[n // 2], axis=1).mean()
    shape = [3 * l3 / s, 2 * (l2 - l3) / s, (l1 - l2) / s, sd, np.sum(np.sum(offsets**2, axis=1) ** 2) / sd]
    directed = [*inside.mean(axis=0), *inside.std(axis=0), *scatter[np.triu_indices(3, 1)] / n]
    return np.array([n, *shape, deviation, l3 / n + 0 * s, n / len(points), *directed])


def all_features(points, voxels):
    return Features(voxels, np.argwhere(np.ones((len(voxels), len(NAMES)))))(points).reshape(len(voxels), -1)


@given(seed=st.integers(0, 999), count=st.integers(0, 900), on_faces=st.booleans())
def test_features_equal_the_plain_ones(seed, count, on_faces):
    rng = np.random.default_rng(seed)
    corners = rng.integers(-6, 4, (12, 3))
    voxels = np.float32(np.stack([corners, corners + rng.integers(1, 9, (12, 3))], axis=1) * 0.05)
    points = rng.normal(0, 0.15, (count, 3))
    points = np.float32(np.round(points / 0.05) * 0.05 if on_faces else points)
    points[rng.random(points.shape) < 0.02] = rng.choice([np.nan, np.inf, -np.inf, 1e30])
    expected = [plain_features(points, voxel) for voxel in voxels]
    np.testing.assert_allclose(all_features(points, voxels), expected, rtol=1e-4, atol=1e-6)


def test_coincident_points_have_no_shape():
    points, voxels = np.full((9, 3), 0.25, np.float32), tessellation.regular_grid(2.0)
    np.testing.assert_allclose(all_features(points, voxels)[0], plain_features(points, voxels[0]), atol=1e-7)


@given(st.lists(st.integers(-(2**30) + 1, 2**30 - 1) | st.integers(-3, 3), min_size=2, max_size=200), st.data())
def test_select_equals_sorting(values, data):
    rank = data.draw(st.integers(0, len(values) - 2))
    assert select(np.int32(values), *np.uint64([1, len(values), rank])) == sorted(values[1:])[rank]


@pytest.mark.parametrize("name", ["person", "person_with_floor"])
def test_features_equal_the_authors(shared, published, name):
    expected = np.genfromtxt(shared / "spencer" / f"{name}_features.csv", delimiter=",", skip_header=1)[:, 1:]
    points = read_points(shared / "spencer" / f"{name}.pcd").reshape(-1, 3)
    np.testing.assert_allclose(all_features(points, published.voxels)[:, :9], expected, rtol=1e-4)


def test_every_unshifted_tessellation_covers_the_volume_once():
    grids = list(tessellation.tessellations())
    points = np.random.default_rng(0).uniform(*tessellation.BOUNDS, (50, 1, 3))
    assert len(grids) == 152
    for grid in grids[::2]:
        assert (((grid[:, 0] <= points) & (points < grid[:, 1])).all(axis=2).sum(axis=1) == 1).all()
        assert (np.ptp(grid.reshape(-1, 3), axis=0) < (0.85, 0.85, 2.05)).all()


def test_a_shifted_grid_is_centred_on_the_inner_corners():
    centres = tessellation.regular_grid((0.3, 0.6, 0.6), shifted=True).mean(axis=1)
    np.testing.assert_allclose(centres, [[0, 0, 0.6], [0, 0, 1.2]], atol=1e-6)


def plain_normalise(points, top):
    points = points * np.float32(1.7 / top)
    points = points[(points[:, 2] >= 0.68) & (points[:, 2] < 2) & (np.abs(points[:, :2]) < 0.6).all(axis=1)]
    xy, z = points[:, :2], points[:, 2]
    chest = xy[(z >= 1.05) & (z < 1.42) & (np.abs(xy) < (0.25, 0.3)).all(axis=1)].mean(axis=0)
    head = xy[(z >= 1.5) & (z < 1.7) & (np.abs(xy) < (0.35, 0.22)).all(axis=1)].mean(axis=0)
    return np.column_stack([xy - chest - np.interp(z, (1.2, 1.5), (0, 1))[:, None] * (head - chest), z])


@given(seed=st.integers(0, 999), top=st.floats(1.4, 2.1), lean=st.floats(-0.08, 0.08))
def test_normalise_equals_the_plain_one(seed, top, lean):
    points = toy_cloud(np.random.default_rng(seed), seed % 2, top)
    points[:, 0] += lean * points[:, 2]
    np.testing.assert_allclose(normalise(points, top), plain_normalise(points, top), atol=1e-5)


def test_a_raised_hand_is_not_the_top():
    hand = np.random.default_rng(0).uniform((0, 0.25, 1.4), (0.05, 0.3, 2.1), (200, 3))
    assert estimate_top(np.r_[toy_cloud(np.random.default_rng(0), True), hand]) == pytest.approx(1.7, abs=0.02)


@pytest.mark.parametrize("count", [0, 40, 3000])
def test_the_sheet_gives_the_same_features(count):
    voxels = scaled().voxels
    columns = np.array([(voxel, feature) for voxel in range(len(voxels)) for feature in range(7, 18)])
    points = np.random.default_rng(0).normal((0, 0, 1.3), (0.15, 0.2, 0.4), (count, 3)).astype(np.float32)
    assert fits_sheet(voxels, columns) and not fits_sheet(voxels + np.float32(0.003), columns)
    np.testing.assert_allclose(Sheet(voxels, columns)(points), Features(voxels, columns)(points), rtol=1e-4, atol=1e-7)
