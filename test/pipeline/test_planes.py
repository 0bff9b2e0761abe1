"""The floor's kernels against their plain NumPy twins."""

import numpy as np
import pytest
import walk

from depth_people.detection import planes
from depth_people.detection.cells import cell_intrinsics
from depth_people.detection.floor_finder import FloorFinder
from depth_people.detection.surface import Surface
from rc_detector import Grid


def plain_normals(depth, intrinsics, points):
    fx, fy, cx, cy = intrinsics
    x, y, inverse = points[:, 0] / points[:, 2], points[:, 1] / points[:, 2], 1 / points[:, 2]
    u, v = np.rint([x * fx + cx, y * fy + cy]).astype(int)
    slopes = []
    for before, after in ((depth[v, u - 2], depth[v, u + 2]), (depth[v - 2, u], depth[v + 2, u])):
        first, last = (1000 / np.where(side, side, depth[v, u]) for side in (before, after))
        slopes.append((last - first) / np.where((before > 0) & (after > 0), 4, 2))
    a, b = slopes[0] * fx, slopes[1] * fy
    normals = -np.c_[a, b, inverse - a * x - b * y]
    return normals / np.linalg.norm(normals, axis=1, keepdims=True)


def plain_refine(points, normals, plane, rounds):
    for band in [2.0] + [1.2] * (rounds - 1):
        heights = (points @ plane[:3] + plane[3]) / (0.012 + 0.005 * plane[3] * points[:, 2])
        closeness = np.maximum(1 - (heights / np.where(heights > 0, band, 3)) ** 2, 0) * (normals @ plane[:3] > 0.6)
        fitted = np.linalg.lstsq(points * closeness[:, None], closeness, rcond=None)[0]
        plane = np.r_[-fitted, 1] / np.linalg.norm(fitted)
    return plane


@pytest.mark.parametrize("index", [5, 45])
def test_the_kernels_equal_their_twins(index):
    frame = walk.frames()[index]
    grid = Grid.of(frame.depth, frame.lens.camera.fx)
    intrinsics = cell_intrinsics(frame.lens.camera, grid)
    floor = FloorFinder().update(grid, frame.lens.camera, 0.0)
    places, normals = surface = Surface.of(grid.depth, intrinsics)
    np.testing.assert_allclose(normals, plain_normals(grid.depth, intrinsics, places), atol=1e-4)
    facing = (normals @ floor.up > 0.55) & (np.sum(places * normals, axis=1) > -7)
    np.testing.assert_array_equal(surface.facing(floor.up, 0.55).places, places[facing])

    guess = np.add(floor.plane, (0.005, 0, 0, 0.02))
    plane = planes.refine(places, normals, tuple(guess.tolist()), 2, 10**6, np.empty((3, 4)))
    np.testing.assert_allclose(plane, plain_refine(places.astype(float), normals, guess, 2), atol=1e-5)

    heights = places @ plane[:3] + plane[3]
    noise = 0.012 + 0.005 * plane[3] * places[:, 2]
    on = (np.abs(heights) < noise) & (normals @ plane[:3] > 0.92)
    assert planes.count_under(places, plane) == np.sum((heights < -3 * noise) & (heights > -1.3))
    count, middle, spread = planes.patch_on(places, normals, plane)
    assert count == planes.count_on(places, normals, plane) == on.sum()
    assert middle == pytest.approx(places[on].mean(axis=0), abs=1e-4)
    assert spread == pytest.approx(np.linalg.eigvalsh(np.cov(places[on].T, bias=True))[1] ** 0.5, rel=0.01)
