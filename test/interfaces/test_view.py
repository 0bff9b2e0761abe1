from dataclasses import replace

import cv2
import forms
import numpy as np
import pytest

from depth_people.geometry.camera import Camera
from depth_people.geometry.floor import Floor
from depth_people.sensor.frame import Frame
from depth_people.sensor.lens import Lens
from depth_people.sensor.placement import place
from depth_people.sensor.transforms import TransformTree
from depth_people.sensor.view import View, view_of
from depth_people.settings import Mounting

CAMERA = Camera(160, 128, 140.0, 150.0, 70.0, 60.0)
AZURE = Camera(640, 576, 504.0, 504.0, 322.0, 331.0)
LENSES = {
    "rational": Lens(AZURE, (0.55, -0.02, 0, 0, -0.003, 0.89, 0.1, -0.015)),
    "pincushion": Lens(AZURE, (0.09, -0.27, 0.001, 0, 0.09)),
    "fisheye": Lens(AZURE, (0.02, -0.01, 0, 0), fisheye=True),
}


@pytest.mark.parametrize("turns", range(4))
def test_turning_moves_no_point(turns):
    view, depth = View(Lens(CAMERA), turns), forms.room(CAMERA)
    upright = forms.points_of(view.apply(depth), view.camera) @ view.optical_from_upright[:3, :3].T
    np.testing.assert_allclose(np.rot90(upright, turns), forms.points_of(depth, CAMERA), atol=1e-9)
    np.testing.assert_array_equal(view.restore(view.apply(depth)), depth)


@pytest.mark.parametrize("rotation_deg", [0, 90, 180, 270])
def test_a_known_floor_says_which_way_is_up(rotation_deg):
    mounting = Mounting(camera_height_m=1.5, camera_pitch_deg=20.0, rotation_deg=rotation_deg)
    frame = place(Frame(forms.room(CAMERA), Lens(CAMERA)), mounting, TransformTree())
    view = view_of(frame, 0, None)
    assert view.turns == rotation_deg // 90
    np.testing.assert_allclose(view.apply_floor(frame.floor).plane, Floor.below(1.5, 20).plane, atol=1e-9)


def test_the_view_does_not_flicker_at_45_degrees_or_looking_down():
    frame = Frame(forms.room(CAMERA), Lens(CAMERA))
    view = view_of(frame, 0, None)
    for floor in (Floor.below(1.5, 0, 48), Floor.below(1.5, 88, 170)):
        assert view_of(replace(frame, floor=floor), 0, view) is view


@pytest.mark.parametrize("name", LENSES)
def test_undistortion_agrees_with_opencvs_projection_and_is_undone(name):
    lens, view = LENSES[name], View(LENSES[name])
    rows, columns = np.indices((AZURE.height, AZURE.width)).astype(np.uint16) + 1
    source = np.dstack([view.apply(columns), view.apply(rows)]) - 1.0
    v, u = (index[::50] for index in np.nonzero(source[..., 0] >= 0))
    rays, matrix = (
        view.camera.unproject(u, v, np.ones(len(u)))[None],
        np.array([[504, 0, 322], [0, 504, 331], [0, 0, 1.0]]),
    )
    project = cv2.fisheye.projectPoints if lens.fisheye else cv2.projectPoints
    expected = project(rays, np.zeros(3), np.zeros(3), matrix, np.array(lens.distortion))[0].reshape(-1, 2)
    assert np.abs(source[v, u] - expected).max() < 0.51
    restored = view.restore(view.apply(columns)).astype(int)
    assert np.abs(restored - columns)[restored > 0].max() <= 1
    assert (restored > 0).mean() > 0.9
    assert (restored[AZURE.height // 2, 8:-8] > 0).all()


@pytest.mark.parametrize("distortion", [(50, 0, 0, 0), (-3, 0, 0, 0), (1, 2, 0, 0, 9), (0, 0, 2, 2), (1e9, -1e9, 0, 0)])
def test_an_absurd_distortion_is_refused(distortion):
    with pytest.raises(ValueError, match=r"no real lens.*--distortion"):
        View(Lens(CAMERA, distortion))
