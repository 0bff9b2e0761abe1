import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from depth_people import Camera, Floor
from depth_people.detection.floor_finder import HOLD_S, FloorFinder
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


@given(st.floats(0.5, 2.5), st.floats(12, 35), st.floats(-15, 15))
def test_the_floor_is_found_from_any_mount(height, pitch, roll):
    floor = Floor.below(height, pitch, roll)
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
