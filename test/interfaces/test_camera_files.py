import json
from dataclasses import asdict

import pytest
from forms import SMALL

from depth_people.errors import InputError
from depth_people.reading.camera_file import read_camera_file

OPEN3D = {"width": 160, "height": 128, "intrinsic_matrix": [140, 0, 0, 0, 141, 0, 79.5, 63.5, 1]}
ROS_YAML = """image_width: 160
image_height: 128
camera_name: depth
camera_matrix:
  rows: 3
  cols: 3
  data: [140., 0., 79.5, 0., 141., 63.5, 0., 0., 1.]
distortion_model: plumb_bob
distortion_coefficients: {rows: 1, cols: 5, data: [0.1, -0.2, 1e-3, 0, 0]}
projection_matrix: {rows: 3, cols: 4, data: [150, 0, 80, 0, 0, 150, 60, 0, 0, 0, 1, 0]}
"""
ECHOED = "height: 128\nwidth: 160\nd: []\nk: [140, 0, 79.5, 0, 141, 63.5, 0, 0, 1]\n---\nheight: 1\n"
FILES = {
    "camera.json": json.dumps(asdict(SMALL)),
    "open3d.json": json.dumps(OPEN3D),
    "open3d_parameters.json": json.dumps({"class_name": "PinholeCameraParameters", "intrinsic": OPEN3D}),
    "realsense.json": json.dumps({"width": 160, "height": 128, "fx": 140, "fy": 141, "ppx": 79.5, "ppy": 63.5}),
    "rows.json": json.dumps({"width": 160, "height": 128, "K": [[140, 0, 79.5], [0, 141, 63.5], [0, 0, 1]]}),
    "ost.YAML": ROS_YAML,
    "echoed.yml": ECHOED,
}


def read(folder, name, text):
    (folder / name).write_text(text)
    return read_camera_file(folder / name)


@pytest.mark.parametrize("name", FILES)
def test_every_kind_of_camera_file_gives_the_same_camera(name, tmp_path):
    assert read(tmp_path, name, FILES[name]).camera == SMALL


def test_a_ros_calibration_has_a_raw_and_a_rectified_lens(tmp_path):
    calibration = read(tmp_path, "ost.yaml", ROS_YAML).calibration
    assert calibration.lens(rectified=False).distortion == (0.1, -0.2, 0.001, 0, 0)
    assert calibration.lens(rectified=True).camera.intrinsics == (150, 150, 80, 60)


@pytest.mark.parametrize(("scale", "unit_m"), [(5000, 0.0002), (0.00025, 0.00025), (100, 0.01), (1, None)])
def test_depth_scale_is_read_in_both_of_its_meanings(scale, unit_m, tmp_path):
    assert read(tmp_path, "a.json", json.dumps(OPEN3D | {"depth_scale": scale})).depth_unit_m == unit_m


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.json", json.dumps(OPEN3D | {"depth_scale": 0.1}), 'ambiguous: add "depth_unit_m"'),
        ("a.json", json.dumps(OPEN3D | {"intrinsic_matrix": [1, 2]}), "must have 9 numbers"),
        ("a.json", json.dumps(asdict(SMALL) | {"fx": 0.82, "fy": 1.09}), "not calibrated"),
        ("a.yaml", ROS_YAML.replace("image_width", "breadth"), 'no "width"'),
        ("a.yaml", "- a list", "not a YAML mapping"),
    ],
)
def test_a_wrong_camera_file_is_refused_for_its_cause(name, text, cause, tmp_path):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read(tmp_path, name, text)
