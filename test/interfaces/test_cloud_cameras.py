import cv2
import forms
import numpy as np
import pytest
from forms import KINECT, SMALL

from depth_people.geometry.camera import Camera
from depth_people.reading.decoder import Decoder
from depth_people.reading.projection import Projector
from depth_people.settings import Decoding


def project(projector, points):
    depth, view = projector.depth(list(np.moveaxis(points, 2, 0)))
    return depth, view.camera


@pytest.mark.parametrize("layout", [lambda points: points, forms.unorganised])
def test_the_camera_stays_while_it_fits_and_follows_a_new_resolution(layout):
    projector = Projector()
    _, first = project(projector, layout(forms.points_of(forms.room(seed=1), SMALL)))
    partial = forms.room(seed=2)
    partial[:, 40:] = 0
    depth, second = project(projector, layout(forms.points_of(partial, SMALL)))
    assert second is first
    np.testing.assert_array_equal(depth, partial)
    assert project(projector, layout(forms.points_of(forms.room(KINECT), KINECT)))[1] == KINECT


def test_a_sparse_first_cloud_does_not_set_the_resolution_for_good():
    projector, points = Projector(), forms.unorganised(forms.points_of(forms.room(KINECT), KINECT))
    assert project(projector, points[:, :600])[1].fx < 100
    assert project(projector, points)[1] == KINECT


def test_a_covered_sensor_gives_an_empty_frame_once_the_camera_is_known():
    projector, points = Projector(), forms.points_of(forms.room(), SMALL)
    project(projector, points)
    depth, camera = project(projector, points * np.nan)
    assert camera == SMALL and not depth.any()


@pytest.mark.parametrize("centre", [(79.0, 63.0), (80.0, 64.0), (70.3, 60.8)])
def test_an_unorganised_cloud_loses_no_point_wherever_its_centre_is(centre):
    camera = Camera(160, 128, 140.0, 140.0, *centre)
    depth, _ = project(Projector(), forms.unorganised(forms.points_of(forms.room(), camera)))
    np.testing.assert_array_equal(np.sort(depth[depth > 0]), np.sort(forms.room()[forms.room() > 0]))


def test_a_cloud_organised_by_distorted_pixels_is_projected_without_holes():
    pixels = np.indices((480, 640))[::-1].reshape(2, -1).T.astype(np.float32)
    matrix = np.array([[500, 0, 320], [0, 500, 240], [0, 0, 1.0]])
    slopes = cv2.undistortPoints(pixels[:, None], matrix, np.array([-0.25, 0.08, 0, 0])).reshape(480, 640, 2)
    z = 3 / (1 + 0.4 * slopes[..., :1])  # the wall z + 0.4 x = 3
    depth, camera = project(Projector(), np.dstack([slopes * z, z]))
    middle = forms.points_of(depth, camera)[
        camera.height // 8 : -camera.height // 8, camera.width // 8 : -camera.width // 8
    ]
    np.testing.assert_allclose(middle[..., 2] + 0.4 * middle[..., 0], 3, atol=0.01)
    assert 350 < camera.fx < 550


def test_a_cloud_in_the_robots_base_frame_is_refused(shared):
    depth = cv2.imread(str(shared / "real/pcl_five_people/depth/0000.png"), cv2.IMREAD_UNCHANGED)
    with pytest.raises(ValueError, match="give it in the sensor's frame"):
        project(Projector(), forms.points_of(depth, KINECT, body_axes=True) + np.array([0, 0, 1.3]))


AXES = {
    "-z forward": [[1, 0, 0], [0, -1, 0], [0, 0, -1]],
    "y forward": [[1, 0, 0], [0, 0, 1], [0, -1, 0]],
    "x left, y up": [[-1, 0, 0], [0, -1, 0], [0, 0, 1]],
}


@pytest.mark.parametrize(
    ("name", "organised"), [*((name, True) for name in AXES), ("-z forward", False), ("y forward", False)]
)
def test_a_cloud_with_other_axes_is_upright_and_its_results_go_back_to_those_axes(name, organised):
    points = forms.points_of(forms.room(), SMALL) @ np.transpose(AXES[name])
    message = forms.cloud(points if organised else forms.unorganised(points))
    frame = Decoder(Decoding()).decode(forms.as_message(message))
    np.testing.assert_array_equal(frame.depth, forms.room())
    np.testing.assert_array_equal(frame.frame_from_optical[:3, :3], AXES[name])


def voxel_filtered(points, size_m):
    points = forms.unorganised(points)[0]
    _, voxel = np.unique(np.floor(points / size_m) @ [1, 1e3, 1e6], return_inverse=True)
    return np.transpose([np.bincount(voxel, axis) / np.bincount(voxel) for axis in points.T])[None]


@pytest.mark.parametrize("size_m", [0.02, 0.05])
def test_a_voxel_filtered_cloud_gives_closed_surfaces_with_the_nearer_in_front(size_m):
    room = forms.room(KINECT)
    depth, camera = project(Projector(), voxel_filtered(forms.points_of(room, KINECT), size_m))
    v, u = np.mgrid[20:460:5, 20:620:5]
    columns, rows = np.moveaxis(np.rint(camera.project(KINECT.unproject(u, v, np.ones(u.shape)))).astype(int), 2, 0)
    errors = np.abs(depth[rows, columns].astype(int) - room[v, u])[room[v, u] > 0]
    assert np.mean(errors < 60) > 0.96


def test_a_voxel_filtered_cloud_is_known_by_its_near_part_though_most_points_are_far():
    hall = np.where(forms.room(KINECT) > 2200, forms.room(KINECT) * 5, forms.room(KINECT) // 2)
    hall[300:] = 2000
    depth, _ = project(Projector(), voxel_filtered(forms.points_of(hall, KINECT), 0.03))
    assert np.mean(depth[-150:-30, 100:-100] == 2000) > 0.99


def test_a_cloud_too_coarse_for_people_is_refused():
    with pytest.raises(ValueError, match=r"too sparse.* 1\d cm apart"):
        project(Projector(), voxel_filtered(forms.points_of(forms.room(KINECT), KINECT), 0.12))
