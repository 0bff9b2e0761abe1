import forms
import numpy as np
import pytest
from forms import rigid
from scipy.spatial.transform import Rotation

from depth_people.geometry.rigid import BODY_FROM_OPTICAL
from depth_people.sensor.frame import Frame
from depth_people.sensor.lens import Lens
from depth_people.sensor.placement import place
from depth_people.sensor.transforms import TransformTree
from depth_people.settings import Mounting
from depth_people.writing import messages

SECOND = 10**9


def tree_of(*links, static=False, tree=None):
    tree = tree or TransformTree()
    for link in links:
        tree.add(forms.as_message(forms.transform(*link)), static)
    return tree


def test_a_lookup_goes_through_the_common_ancestor():
    a, b, c = rigid((0.1, 0.2, 0.3), (1, 2, 3)), rigid((2, -1, 0), (0, 1, 0)), rigid((0, 0, 3), (4, 0, 1))
    tree = tree_of(("/base", "/arm", a), ("arm", "camera", b), ("base", "laser", c), static=True)
    np.testing.assert_allclose(tree.lookup("laser", "camera", 5), np.linalg.inv(c) @ a @ b, atol=1e-12)
    assert tree.lookup("map", "camera", 5) is None


def test_poses_are_interpolated_and_held_when_tf_lags():
    tree = tree_of(("odom", "base", rigid((0, 0, 3.0)), 10), ("odom", "base", rigid((0, 0, 3.4), (2, 0, 0)), 11))
    np.testing.assert_allclose(tree.lookup("odom", "base", 21 * SECOND // 2), rigid((0, 0, 3.2), (1, 0, 0)), atol=1e-9)
    np.testing.assert_allclose(tree.lookup("odom", "base", 13 * SECOND), rigid((0, 0, 3.4), (2, 0, 0)), atol=1e-9)
    assert tree.lag_s("odom", "base", 13 * SECOND) == 2


def test_a_looping_bag_starts_the_history_again():
    tree = tree_of(*[("odom", "base", rigid(translation=(x, 0, 0)), stamp) for x, stamp in [(1, 10), (2, 20), (7, 10)]])
    assert tree.lookup("odom", "base", 15 * SECOND)[0, 3] == 7


def test_loops_and_invalid_transforms_do_no_harm():
    tree = tree_of(("a", "b", rigid()), ("b", "a", rigid()), ("a", "c", rigid(translation=(np.nan, 0, 0))))
    assert tree.lookup("map", "a", 0) is None
    assert tree.lookup("a", "c", 0) is None


@pytest.mark.parametrize("vector", [(0, 0, 0), (np.pi, 0, 0), (0, 2.2214, 2.2214), (0.3, -1, 2), (1e-7, 0, 0)])
def test_quaternions_match_scipy(vector):
    found = Rotation.from_quat(list(messages.quaternion(rigid(vector)).values()))
    assert (found * Rotation.from_rotvec(vector).inv()).magnitude() < 1e-4


@pytest.mark.parametrize("body_axes", [False, True])
def test_the_floor_and_pose_come_from_tf(body_axes):
    mount = rigid((0, np.radians(10), 0), (0.2, 0, 1.3))
    robot = rigid((0, 0, 1), (5, 6, 0))
    links = (
        ("odom", "base_footprint", robot),
        ("base_footprint", "camera", mount if body_axes else mount @ BODY_FROM_OPTICAL),
    )
    frame = Frame(forms.room(), Lens(forms.SMALL), frame_id="camera", body_axes=body_axes)
    placed = place(frame, Mounting(), tree_of(*links))
    assert (placed.floor.source, placed.floor.height_m, placed.floor.pitch_down_deg) == (
        "tf",
        pytest.approx(1.3),
        pytest.approx(10),
    )
    np.testing.assert_allclose(placed.pose, robot @ mount @ BODY_FROM_OPTICAL, atol=1e-9)
    assert place(frame, Mounting(camera_height_m=2.0), tree_of(*links)).floor.height_m == pytest.approx(2)


def test_a_placeholder_transform_is_no_floor():
    frame = Frame(forms.room(), Lens(forms.SMALL), frame_id="camera")
    assert place(frame, Mounting(), tree_of(("base_footprint", "camera", BODY_FROM_OPTICAL))).floor is None


def test_short_lived_frames_do_not_push_the_robots_own_out():
    tree = TransformTree()
    tree.add(forms.as_message(forms.transform("base", "camera", np.eye(4))), static=True)
    moving, face = (forms.as_message(forms.transform("odom", child, np.eye(4))) for child in ("base", "face"))
    for number in range(2500):
        face.transforms[0].child_frame_id = f"face_{number}"
        tree.add(moving if number % 100 == 0 else face, static=False)
    assert tree.lookup("odom", "camera", 0) is not None and tree.lookup("odom", "face_1", 0) is None
