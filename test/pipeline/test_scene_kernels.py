"""Each kernel of depth_people.scene against its plain NumPy twin."""

import numpy as np
import pytest
import walk
from depth_people.detection.detector import SOLE_M, lift
from hypothesis import given
from hypothesis import strategies as st
from plain_scene import plain_candidates, plain_regions

from depth_people import Camera, Floor
from depth_people.detection import patches, regions, verifier
from depth_people.detection.bodies import _nearest_own_pixel
from depth_people.detection.height_map import find_candidates
from depth_people.detection.person_cloud import person_cloud
from rc_detector import Segmenter
from rc_detector.grid import Grid
from rc_detector.upsample import upsample

seeds = st.integers(0, 10**6)
CAMERA = Camera(64, 48, 52.0, 54.0, 30.5, 25.0)


@pytest.fixture(params=[5, 25, 45], scope="module")
def view(request):
    """A frame of the simulated walk: its depth, camera, floor, grid and cells."""
    depth, (_, camera, result) = walk.frames()[request.param].depth, walk.still()
    grid = Grid.of(depth, camera.fx)
    return (
        depth,
        camera,
        result.floor,
        grid,
        lift(grid, camera, Segmenter.load().probabilities(depth, grid), result.floor),
    )


def test_cells(view):
    depth, camera, floor, grid, cells = view
    v, u = map(grid.pick, np.indices(depth.shape))
    level = floor.level_from_optical
    expected = camera.unproject(u, v, grid.depth / 1000) @ level[:3, :3].T + level[:3, 3]
    np.testing.assert_allclose(cells.points.transpose(1, 2, 0), expected, atol=1e-5)
    np.testing.assert_allclose(cells.area, (grid.depth / 1000 / grid.focal) ** 2, rtol=1e-5)
    assert np.array_equal(cells.person, Segmenter.load().probabilities(depth, grid)[0] * (cells.points[2] > SOLE_M))


def test_height_map(view):
    found = find_candidates(view[-1])
    assert len(found) >= 2
    np.testing.assert_allclose(found, plain_candidates(view[-1]), atol=1e-4)


@pytest.mark.parametrize("most_heads", [1, 3])
def test_regions(view, most_heads):
    depth, _, _, grid, cells = view
    heads = find_candidates(cells)[:most_heads] + (0.07, 0, 0)  # noqa: RUF005
    found, expected = regions.cut_regions(cells, heads), plain_regions(cells, heads)
    assert np.sum(4 * found.owners + found.parts != expected) <= 0.01 * np.count_nonzero(
        expected
    )  # ties between two people
    for k in range(len(heads)):
        own = found.owners == k + 1
        measured = np.r_[cells.points, np.indices(own.shape)[::-1]][:, own]
        np.testing.assert_allclose([found.low[k], found.high[k]], [measured.min(axis=1), measured.max(axis=1)])
        assert found.upper_area[k] == pytest.approx(cells.area[own & (cells.points[2] > heads[k, 2] - 0.7)].sum(), 1e-4)
    mask, instances = regions.paint(found, list(range(1, len(heads) + 1)), grid, depth)
    assert np.array_equal(
        4 * instances + mask, upsample((4 * found.owners + found.parts) % (4 * regions.UNCLAIMED), grid, depth)
    )


@given(seeds)
def test_patches(seed):
    rng = np.random.default_rng(seed)
    depth = (rng.integers(1200, 2800, (48, 64)) * (rng.random((48, 64)) > 0.1)).astype(np.uint16)
    centre = rng.uniform((-1, -1, 1.5), (1, 1, 2.5))
    rows, columns = np.indices((patches.SIDE, patches.SIDE))
    offsets = np.dstack([columns - (patches.SIDE - 1) / 2, rows - patches.CENTRE_ROW, 0 * rows]) * patches.PIXEL_M
    u, v = np.floor(CAMERA.project(centre + offsets) + 0.5).astype(int).transpose(2, 0, 1)
    read = np.pad(depth, 100)[v + 100, u + 100]
    relief = np.clip((read / 1000 - centre[2]) * 127 / patches.RELIEF_M + 127.5, 0, 254).astype(int)
    assert np.array_equal(patches.cut_patches(depth, CAMERA.intrinsics, centre[None])[0], np.where(read, relief, 255))


@pytest.mark.parametrize(("kernel", "stride", "channels"), verifier.CONVOLUTIONS)
def test_windows(kernel, stride, channels):
    maps = np.random.default_rng(0).standard_normal((2, 8, 8, channels), np.float32)
    padded = np.pad(maps, ((0, 0), (1, 1), (1, 1), (0, 0)))
    expected = np.lib.stride_tricks.sliding_window_view(padded, (kernel, kernel), (1, 2))[:, ::stride, ::stride]
    found = verifier._windows(maps, kernel, stride)
    assert np.array_equal(found, expected.transpose(0, 1, 2, 4, 5, 3).reshape(found.shape))
    assert np.array_equal(verifier._rectify(maps[0].copy(), maps[1, 0, 0]), np.maximum(maps[0] + maps[1, 0, 0], 0))


@given(seeds)
def test_nearest_own_pixel(seed):
    rng = np.random.default_rng(seed)
    labels, depth = rng.choice([0, 1, 2], (12, 16)).astype(np.uint8), np.full((48, 64), 3000, np.uint16)
    u, v = rng.uniform(0, 47, 2)
    own = np.argwhere(labels == 1)[:, ::-1] * 4 + 2
    assert _nearest_own_pixel(labels, 1, depth, 4, u, v, 3.05, (0, 0, 64, 48)) == (round(u), round(v))
    nearest = own[np.linalg.norm(own - (u, v), axis=1).argmin()]
    assert _nearest_own_pixel(labels, 1, depth, 4, u, v, 2.0, (0, 0, 64, 48)) == tuple(nearest)


@given(seeds, st.sampled_from([0.0, 0.1]))
def test_person_cloud(seed, spacing_m):
    rng, floor, centre = np.random.default_rng(seed), Floor.below(1.2, 12, 4), (0.6, 0.0, 2.6)
    depth, instances = rng.integers(2400, 2800, (48, 64), np.uint16), rng.integers(0, 3, (48, 64), np.uint8)
    found = person_cloud(depth, instances, 2, (30, 5, 55, 44), centre, CAMERA, floor, spacing_m)
    step = 2 if spacing_m else 1
    v, u = np.mgrid[5:44:step, 30:55:step][:, instances[5:44:step, 30:55:step] == 2]
    optical, up = CAMERA.unproject(u, v, depth[v, u] / 1000), np.array(floor.plane[:3])
    left = np.cross(up, centre) / np.linalg.norm(np.cross(up, centre))
    expected = optical @ np.c_[np.cross(left, up), left, up] + (0, 0, floor.height_m)
    expected[:, :2] -= np.sort(expected[:, :2], axis=0)[len(expected) // 2]
    np.testing.assert_allclose(found, expected, atol=6e-4)
