from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from depth_people import Camera, Floor
from depth_people.detection.floor_finder import HOLD_S, FloorFinder
from depth_people.detection.floor_keeper import FloorKeeper
from depth_people.simulation.mesh import box
from depth_people.simulation.raster import Canvas
from depth_people.simulation.sensors import sense
from rc_detector.grid import Grid

CAMERA = Camera(320, 240, 270.0, 270.0, 160.0, 120.0)
GROUND, WALL = box((30, 30, 1), (0, 0, -1)), box((1, 30, 6), (7, 0, 0))


def seen(floor, *things):
    canvas, rng = Canvas(CAMERA, floor), np.random.default_rng(0)
    for thing in things:
        canvas.draw(thing, canvas.add_surface(0.7))
    return Grid.of(sense(canvas, "kinect_v1_qvga", rng, rng)[0], CAMERA.fx)


@given(st.floats(0.15, 3.5), st.floats(0, 1), st.floats(-25, 25))
def test_the_floor_is_found_from_any_upright_mount(height, tilt, roll):
    least_pitch = np.degrees(np.arctan(height / 3.5)) - 14  # so that some floor is in view
    floor = Floor.below(height, least_pitch + tilt * (52 - least_pitch), roll)
    assert FloorFinder().update(seen(floor, GROUND, WALL), CAMERA, 0).plane == pytest.approx(floor.plane, abs=0.02)


def test_a_desk_that_fills_most_of_the_view_is_not_the_floor():
    floor, desk = Floor.below(1.4, 25), box((1.2, 3, 0.04), (1.1, 0, 0.72))
    assert FloorFinder().update(seen(floor, GROUND, WALL, desk), CAMERA, 0).height_m == pytest.approx(1.4, abs=0.04)
    assert FloorFinder().update(seen(floor, desk, box((1, 9, 3), (3, 0, 0))), CAMERA, 0) is None


def test_a_hidden_floor_is_held_for_a_while_and_a_moved_one_is_followed():
    floor, finder = Floor.below(1.2, 15), FloorFinder()
    first, blocked = finder.update(seen(floor, GROUND, WALL), CAMERA, 0), seen(floor, box((1, 9, 3), (1.4, 0, 0)))
    assert finder.update(blocked, CAMERA, 1.0) == first
    tilted = Floor.below(1.2, 18, 2)
    assert finder.update(seen(tilted, GROUND, WALL), CAMERA, 0.03).plane == pytest.approx(tilted.plane, abs=0.01)
    assert finder.update(blocked, CAMERA, HOLD_S + 1) is None


@given(st.floats(-89, 90), st.floats(-179, 179), st.floats(0.1, 9), st.sampled_from([1, -1]))
def test_the_level_frame_is_rigid_whatever_the_planes_scale(pitch, roll, scale, sign):
    floor = Floor.from_plane(np.multiply(Floor.below(1.5, pitch, roll).plane, sign * scale))
    turn = floor.level_from_optical[:3, :3]
    np.testing.assert_allclose(turn @ turn.T, np.eye(3), atol=1e-6)
    assert np.linalg.det(turn) > 0 and floor.height_m == pytest.approx(1.5) and turn[0, 2] >= 0


def test_a_plane_is_normalised_however_it_is_given():
    assert Floor((0, 2, 0, -3)) == Floor.below(1.5)
    with pytest.raises(ValueError, match="four finite numbers"):
        Floor((0, 0, 0, 1))


def segmented(floor, *things, up=(0, -1, 0), somebody=False):
    """With the network's part made up."""
    grid = seen(floor, *things)
    return SimpleNamespace(grid=grid, camera=CAMERA, up=up, maps=np.full((1, *grid.depth.shape), 1000 * somebody))


@pytest.mark.parametrize("pitch", [65, 80, 90])
def test_the_floor_is_found_from_above_once_somebody_shows_which_way_is_up(pitch):
    floor, wall = Floor.below(3.0, pitch, 10), box((1, 9, 4), (-1.2, 0, 0))
    found = FloorKeeper().update(
        segmented(floor, GROUND, wall, up=Floor.below(3, pitch - 9).up, somebody=True), None, 0
    )
    assert found.plane == pytest.approx(floor.plane, abs=0.03)


@pytest.mark.parametrize("up", [(0, -1, 0), (0, -0.6, -0.8), (0, 0, -1)])
@pytest.mark.parametrize(("pitch", "roll"), [(0, 0), (-20, 0), (-20, 15), (10, 20)])
def test_a_bare_wall_is_no_floor_whatever_the_network_guesses(pitch, roll, up):
    wall = box((1, 30, 30), (3, 0, -10)).moved(yaw=0.3)
    assert FloorKeeper().update(segmented(Floor.below(1.5, pitch, roll), wall, up=up), None, 0) is None


TRUE = Floor.below(1.3, 15)


def from_tf(height_m, pitch_deg):
    return Floor(Floor.below(height_m, pitch_deg).plane, "tf")


@pytest.mark.parametrize(
    ("prior", "named"),
    [
        (from_tf(1.3, 20), "tilt in TF"),
        (from_tf(1.3, 10), "tilt in TF"),
        (from_tf(1.05, 15), "base_frame seems to be 0.25 m above"),
        (from_tf(1.55, 15), "camera's height"),
        (from_tf(1300, 15), "metres"),
        (from_tf(1.3, -80), "ceiling"),
        (Floor.below(1.3, -15), "counts downward"),
        (Floor.below(1.0), "camera_height_m"),
        (Floor.below(1.3), None),
    ],
)
def test_the_depth_overrules_a_wrong_floor_and_names_the_mistake(prior, named):
    keeper, warnings = FloorKeeper(), set()
    for pitch in (15, 15.2):
        found = keeper.update(segmented(Floor.below(1.3, pitch), GROUND, WALL), prior, 0.03)
        assert found.plane == pytest.approx(TRUE.plane, abs=0.015)
        warnings.add(keeper.warning)
    (warning,) = warnings
    assert named in warning if named else warning is None


@pytest.mark.parametrize(
    "things",
    [(GROUND, WALL), (box((9, 9, 0.04), (0, 0, 0.72)),), (GROUND.moved((0, 0, -0.5)), box((5, 9, 1), (0, 0, -1)))],
    ids=["the floor", "only a desk", "the head of a stair"],
)
def test_a_right_floor_is_kept(things):
    keeper, prior = FloorKeeper(), from_tf(1.31, 15.3)
    assert keeper.update(segmented(TRUE, *things), prior, 0) == prior and keeper.warning is None


def test_a_correction_outlasts_the_view_of_the_floor_until_tf_is_mended():
    keeper, blocked = FloorKeeper(), segmented(TRUE, box((1, 9, 3), (1.4, 0, 0)))
    keeper.update(segmented(TRUE, GROUND, WALL), from_tf(1.05, 15), 0)
    assert keeper.update(blocked, from_tf(1.05, 15), 60).height_m == pytest.approx(1.3, abs=0.02) and keeper.warning
    assert keeper.update(blocked, from_tf(1.3, 15), 0.03) == from_tf(1.3, 15) and keeper.warning is None


def test_tf_that_lags_for_a_moment_is_not_blamed():
    keeper = FloorKeeper()
    for pitch in (15, 19, 19, 15):
        keeper.update(segmented(Floor.below(1.3, pitch), GROUND, WALL), from_tf(1.3, 15), 0.1)
        assert keeper.warning is None
