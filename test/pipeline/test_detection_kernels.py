"""Each kernel of the detector against its plain NumPy twin."""

from types import SimpleNamespace

import numpy as np
import pytest
import walk
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from scipy.sparse.csgraph import connected_components
from scipy.special import expit, softmax

from depth_people import Camera, Floor, Pipeline
from depth_people.detection import feet, height_map, judgement, outlines, patches, regions
from depth_people.detection.bodies import _nearest_own_pixel
from depth_people.detection.candidates import CANDIDATE, Candidates, find_candidates
from depth_people.detection.cells import CELL, LIKELY, NOBODY
from depth_people.detection.detect import _accept
from depth_people.detection.person_cloud import person_cloud
from depth_people.geometry.rigid import invert, transform_points
from depth_people.geometry.shear import shear
from rc_detector import BODY, ONE, VOTE_UNIT_M, Grid, upsample

seeds = st.integers(0, 10**6)
CAMERA = Camera(64, 48, 52.0, 54.0, 30.5, 25.0)


@pytest.fixture(params=[5, 25, 45], scope="module")
def frame(request):
    """A frame of the simulated walk, segmented, and its candidates."""
    _, camera, result = walk.still()
    segmented = Pipeline(camera).segment(walk.frames()[request.param].depth)
    return segmented, find_candidates(segmented, result.floor)


def unshear(sheared, rays):
    vectors = sheared + sheared[..., 2:] * rays
    vectors[..., 2] = sheared[..., 2]
    return vectors


def places(cells):
    return np.c_[cells["x"], cells["y"], cells["z"]]


@given(seeds)
def test_shearing_is_undone(seed):
    vectors, rays = np.random.default_rng(seed).normal(size=(2, 5, 3))
    rays[:, 2] = 1
    np.testing.assert_allclose(unshear(shear(vectors, rays), rays), vectors, atol=1e-9)
    np.testing.assert_allclose(shear(rays, rays), [(0, 0, 1)] * 5)


def test_cells(frame):
    (depth_mm, camera, grid, context, maps, *_), candidates = frame
    v, u = map(grid.pick, np.indices(depth_mm.shape))
    rays = camera.unproject(u, v, np.ones(u.shape))
    optical = rays * grid.depth[..., None] / 1000
    points = transform_points(candidates.level, optical)
    answered = np.s_[::2, ::2]
    votes = unshear(context.votes.reshape(*rays[answered].shape) * VOTE_UNIT_M / ONE, rays[answered])
    votes = transform_points(candidates.level, optical[answered] + votes)
    likely = (np.maximum(context.maps[0], maps[0]) > LIKELY) & ((points[..., 2] > 0.03) | (points[..., 2] < -0.15))
    cells, likely = candidates.cells, likely[answered]
    assert np.array_equal(np.c_[cells["row"], cells["column"]], 2 * np.argwhere(likely))
    assert np.array_equal(cells["speaker"], np.flatnonzero(likely))
    np.testing.assert_allclose(places(cells), points[answered][likely], atol=1e-5)
    np.testing.assert_allclose(np.c_[cells["vote_x"], cells["vote_y"]], votes[likely][:, :2], atol=1e-5)
    np.testing.assert_allclose(cells["area"], (2 * grid.depth[answered][likely] / 1000 / grid.focal) ** 2, rtol=1e-5)


def test_height_map(frame):
    cells = frame[1].cells.copy()
    cells["area"] *= np.random.default_rng(0).uniform(0.9, 1.1, len(cells))  # so that no two bins are equally high
    votes = np.c_[cells["vote_x"], cells["vote_y"]].astype(float)
    edges = np.linspace(-height_map.RANGE_M, height_map.RANGE_M, 301)
    stacks = np.histogram2d(*votes.T, [edges, edges], weights=cells["area"] * cells["person"])[0]
    heights = ndimage.convolve(stacks, np.outer(height_map._BLUR, height_map._BLUR)) * (stacks > 0)
    disc = np.square(np.mgrid[-3:4, -3:4]).sum(axis=0) <= 10
    is_peak = (heights == ndimage.maximum_filter(heights, footprint=disc)) & (heights > height_map.LEAST_STACK_M2)
    peaks = edges[np.argwhere(is_peak)[np.argsort(-heights[is_peak])]] + height_map.BIN_M / 2
    distances = np.linalg.norm(votes[:, None] - peaks, axis=2)
    owners, count = height_map.cut_cylinders(cells)
    assert count == len(peaks) >= 2
    assert np.array_equal(owners, np.where(distances.min(1) < height_map.CYLINDER_M, distances.argmin(1), NOBODY))


@given(seeds)
def test_only_the_highest_stacks_become_candidates(seed):
    cells = np.zeros(64, CELL)
    cells["vote_x"], cells["vote_y"] = np.indices((8, 8)).reshape(2, -1) + 0.03
    ranks = np.random.default_rng(seed).permutation(len(cells))
    cells["area"], cells["person"] = 1 - ranks / 100, 1
    owners, count = height_map.cut_cylinders(cells)
    assert count == height_map.MAX_CANDIDATES and np.array_equal(owners, np.where(ranks < count, ranks, NOBODY))


@pytest.mark.parametrize("floor_shows", [True, False])
def test_a_footing_is_the_lowest_thing_round_a_body(floor_shows):
    depth_mm, camera, result = walk.still()
    grid = Grid.of(depth_mm if floor_shows else depth_mm * (result.mask > 0), camera.fx)
    v, u = map(grid.pick, np.indices(depth_mm.shape))
    points = camera.unproject(u, v, grid.depth / 1000)[grid.depth > 0]
    level = result.floor.level_from_optical
    centres = [person.position for person in result.people if person.position[2] > 1.5]
    footings = feet.find_footings(grid, camera, centres, level)
    assert any(footing.kind == (feet.FLOOR if floor_shows else feet.SOLES) for footing in footings)
    for centre, footing in zip(centres, footings, strict=True):
        offsets = (points - centre) @ level[:3, :3].T
        offsets = offsets[(np.hypot(*offsets.T[:2]) < 0.45) & (offsets[:, 2] > -1.4)]
        bottom = np.floor(np.sort(offsets[:, 2])[2] / 0.01) * 0.01 + 0.005
        forward, left, height = offsets[np.abs(offsets[:, 2] - bottom) < 0.06].mean(axis=0)
        expected = (0, 0, height) if footing.kind == feet.FLOOR else (forward, left, bottom - 0.01)
        np.testing.assert_allclose(level[:3, :3] @ np.subtract(footing.point, centre), expected, atol=1e-4)


def test_candidates_and_their_patches(frame):
    segmented, candidates = frame
    grid, camera = segmented.grid, segmented.camera
    cut = patches.cut_patches(segmented, candidates)
    for candidate, depth, marks, setting, inputs in zip(candidates.found, *cut, cut.inputs() / ONE, strict=True):
        own = candidates.cells[candidates.owners == candidate["number"]]
        mean_m = np.average(grid.depth[own["row"], own["column"]], weights=own["person"]) / 1000
        assert (candidate["depth_m"], candidate["area"]) == pytest.approx((mean_m, own["area"].sum()), rel=1e-4)
        assert candidate["left"] == pytest.approx(own["column"].min() - 0.2 / mean_m * grid.focal, abs=1e-3)

        rows, columns = np.indices(depth.shape)
        across = setting["first_ray_x"] + columns * setting["column_ray"]
        rays = np.dstack([across, setting["first_ray_y"] + rows * setting["row_ray"], np.ones(depth.shape)])
        u, v = np.floor(camera.project(rays) + 0.5).astype(int).transpose(2, 0, 1)
        assert np.mean(depth == np.pad(segmented.depth_mm, 200)[v + 200, u + 200]) > 0.95  # but for rounding
        assert np.array_equal(inputs[..., 0], 1 * (depth > 0) - (marks == patches.OUTSIDE))
        relief = depth - 1000 * setting["depth_m"]
        height = transform_points(candidates.level, rays * depth[..., None] / 1000)[..., 2]
        expected = (
            np.dstack([2 * relief / (abs(relief) + 400), 2 * height / (abs(height) + 1)]) * (depth > 0)[..., None]
        )
        np.testing.assert_allclose(inputs[..., [1, 4]], expected, atol=0.01)
        assert np.array_equal(inputs[..., 5], np.array([0, 0, -1, 1, 2])[marks]) and (marks >= patches.OWN_BODY).any()


def test_the_verifiers_outputs_are_decoded(frame):
    settings = patches.cut_patches(*frame).settings
    settings["depth_m"] = np.linspace(0.5, 2.5, len(settings))
    settings["up"] = Floor.below(1.0, 25, 10).up
    outputs = np.random.default_rng(0).normal(0, 2 * ONE, (len(settings), 32)).astype(np.int16)
    judged = judgement.decode(outputs, settings, 0.0)
    for output, setting, found in zip(outputs / ONE, settings, judged.values(), strict=True):
        ray = np.array([setting["ray_x"], setting["ray_y"], 1])
        offset = unshear(output[judgement.TO_HEAD :][:3] * judgement.OFFSET_UNIT_M, ray)
        np.testing.assert_allclose(found.head, ray * setting["depth_m"] + offset, atol=1e-6)
        doubt = 2 if found.posture == judgement.LYING else np.clip(setting["depth_m"], 1, 2)
        doubt *= expit(-output[judgement.HEAD_VISIBLE])
        assert found.score == pytest.approx(expit(output[judgement.SCORE] - doubt))
        assert found.whole == pytest.approx(expit(output[judgement.WHOLE]))
        assert found.posture == output[judgement.POSTURE :][:3].argmax()
        shares = softmax(output[judgement.FACING :][:4] @ judgement.HARMONICS)
        angle = judgement.ANGLES[shares.argmax()]
        right, away = np.array([judgement.facing_at(setting, 1, 0), judgement.facing_at(setting, 0, 1)])
        np.testing.assert_allclose(np.cross(right, away), setting["up"], atol=1e-6)
        np.testing.assert_allclose(found.facing, np.cos(angle) * right + np.sin(angle) * away, atol=1e-9)
        assert found.facing_probability == pytest.approx(shares[np.cos(judgement.ANGLES - angle) > 0.499].sum())
    best = max(judged, key=lambda k: judged[k].score)
    assert judgement.decode(outputs, settings, judged[best].score) == {best: judged[best]}


@pytest.mark.parametrize(
    ("scores", "wholes", "apart_m", "accepted", "places"),
    [
        ((0.9, 0.8), (0.9, 0.9), 0.7, [0, 1], [0, 1]),  # two people, side by side
        ((0.9, 0.8), (0.9, 0.9), 0.2, [0], [0, 0]),
        ((0.9, 0.8), (0.2, 0.9), 0.7, [1], [0, 0]),  # a limb is its person's, however sure
        ((0.9, 0.8), (0.4, 0.4), 0.7, [0], [0, 0]),  # two halves make one person, and not none
        ((0.9, 0.8), (0.9, 0.2), 1.5, [0, 1], [0, 1]),
        ((0.8, 0.9), (0.9, 0.2), 1.5, [1, 0], [1, 0]),  # the higher score comes first
        ((0.9, 0.3), (0.9, 0.9), 1.5, [0], [0, NOBODY]),
    ],
)
def test_which_candidates_are_one_person(scores, wholes, apart_m, accepted, places):
    plain = judgement.Judgement(*[0] * len(judgement.Judgement._fields))
    judgements = {
        k: plain._replace(score=scores[k], whole=wholes[k], centre=place, head=place)
        for k, place in enumerate([(0, 0, 3), (apart_m, 0, 3)])
    }
    found = np.zeros(2, CANDIDATE)
    found["number"] = owners = np.arange(2)
    candidates = Candidates(Floor.below(1.0).level_from_optical, True, np.empty(2), owners, found)
    kept, by_cell = _accept(candidates, judgements, 0.5, [])
    assert (kept, by_cell.tolist()) == (accepted, places)


def test_a_region_grows_over_its_surface_and_is_outlined(frame):
    segmented, candidates = frame
    depth_mm, camera, grid, context, *_ = segmented
    maps = segmented.segmenter.probabilities(depth_mm, grid)
    cells, points = candidates.cells, places(candidates.cells)
    is_seed = (candidates.owners == 0) & (cells["z"] > 1.2)
    centre, top = points[is_seed].mean(axis=0), np.median(points[is_seed & (cells["head"] > 0.5)], axis=0)
    seeds = np.where(is_seed, 0, NOBODY).astype(np.int32)
    optical_centre, head = transform_points(invert(candidates.level), [centre, top])
    region = regions.begin_regions([SimpleNamespace(centre=optical_centre, head=head)], [1.0], candidates.level)
    owners = regions.grow_regions(region, cells, seeds, grid, candidates.level)

    is_open = is_seed | (cells["person"] > 0.5) & (np.linalg.norm((points - centre)[:, :2], axis=1) < 1.1)
    v, u = cells["row"], cells["column"]
    right, down = np.pad(grid.links(), [(0, 0), (0, 1), (0, 1)])
    beside = (v[:, None] == v) & (u[:, None] + 2 == u) & (right[v, u] & right[v, u + 1])[:, None]
    under = (u[:, None] == u) & (v[:, None] + 2 == v) & (down[v, u] & down[v + 1, u])[:, None]
    surfaces = connected_components((beside | under) & is_open & is_open[:, None], False)[1]
    assert np.array_equal(owners == 0, np.isin(surfaces, surfaces[is_seed])) and (owners == 0).sum() > is_seed.sum()
    own = points[(owners == 0) & (1000 * cells["person"] > 380)]
    np.testing.assert_allclose([region[0]["low"], region[0]["high"]], [own.min(axis=0), own.max(axis=0)])

    labels = outlines.label_cells(segmented, candidates, owners, region)
    v, u = map(grid.pick, np.indices(depth_mm.shape))
    level_points = transform_points(candidates.level, camera.unproject(u, v, grid.depth / 1000))
    heights = level_points[..., 2]
    expected = np.isin(context.speakers, cells["speaker"][owners == 0]) & (maps[0] > 380) & (heights > 0.03)
    assert np.array_equal(outlines.is_of_region(labels.packed, 0), expected)
    rows, columns = np.nonzero(expected)
    assert labels.outlines[0][:4] == (columns.min(), rows.min(), columns.max(), rows.max())
    offsets = np.abs(level_points - region[0]["head"])
    is_crown = expected & (np.hypot(offsets[..., 0], offsets[..., 1]) < 0.14) & (offsets[..., 2] < 0.2)
    assert labels.outlines[0].crown_z == pytest.approx((heights + grid.depth / 2000 / grid.focal)[is_crown].max())
    assert region[0]["head"][2] == pytest.approx(labels.outlines[0].crown_z - 0.12, abs=0.06)
    mask, instances = outlines.paint(segmented, labels, [0])
    assert np.array_equal(mask, upsample(labels.packed & 3, grid, depth_mm)) and np.array_equal(instances, mask > 0)
    assert not np.any(outlines.paint(segmented, labels, []))


@given(seeds)
def test_nearest_own_pixel(seed):
    rng = np.random.default_rng(seed)
    owners, depth = rng.choice([0, 1, 2], (12, 16)).astype(np.uint8), np.full((48, 64), 3000, np.uint16)
    labels = outlines._packed(owners, BODY)
    u, v = rng.uniform(0, 47, 2)
    own = np.argwhere(owners == 1)[:, ::-1] * 4 + 2
    nearest = own[np.linalg.norm(own - (u, v), axis=1).argmin()]
    assert _nearest_own_pixel(labels, 0, depth, 4, u, v, 2.0, (0, 0, 64, 48)) == tuple(nearest)
    labels[:] = outlines._packed(1, BODY)
    assert _nearest_own_pixel(labels, 0, depth, 4, u, v, 3.05, (0, 0, 64, 48)) == (round(u), round(v))


@given(seeds, st.sampled_from([0.0, 0.1]))
def test_person_cloud(seed, spacing_m):
    rng, floor, centre = np.random.default_rng(seed), Floor.below(1.2, 12, 4), (0.6, 0.0, 2.6)
    depth, instances = rng.integers(2400, 2800, (48, 64), np.uint16), rng.integers(0, 3, (48, 64), np.uint8)
    found = person_cloud(depth, instances, 2, (30, 5, 55, 44), centre, CAMERA, floor, spacing_m, raised_m=0.1)
    step = 2 if spacing_m else 1
    v, u = np.mgrid[5:44:step, 30:55:step][:, instances[5:44:step, 30:55:step] == 2]
    optical, up = CAMERA.unproject(u, v, depth[v, u] / 1000), np.array(floor.plane[:3])
    left = np.cross(up, centre) / np.linalg.norm(np.cross(up, centre))
    expected = optical @ np.c_[np.cross(left, up), left, up] + (0, 0, floor.height_m + 0.1)
    expected[:, :2] -= np.sort(expected[:, :2], axis=0)[len(expected) // 2]
    np.testing.assert_allclose(found, expected, atol=6e-4)
