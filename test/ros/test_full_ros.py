"""Against the parts of ROS that have no wheels. These run under `colcon test`."""

import os
import signal
import subprocess

import forms
import numpy as np
import pytest
import walk
from recordings import depth_messages, write_bag

from depth_people.sensor.frame import Frame
from depth_people.sensor.lens import Lens
from depth_people.sensor.observation import Observation
from depth_people.sensor.transforms import TransformTree
from depth_people.sensor.view import View
from depth_people.writing.point_topics import cloud

FULL_ROS = "needs a full ROS 2 install, as under `colcon test`"


@pytest.mark.parametrize("file", ["demo.launch.py", "people.launch.py"])
def test_the_launch_files_find_people_and_stop_cleanly(file, request, tmp_path):
    pytest.importorskip("launch_ros", reason=FULL_ROS)
    probe, (depth, camera, _) = request.getfixturevalue("probe"), walk.still()
    arguments = ["rviz:=false", "gender:=false", f"namespace:={probe.namespace}"]
    if file == "people.launch.py":
        arguments += [
            "sensor:=kinect_v2",
            f"bag:={write_bag(tmp_path / 'a: [bag] $(x)', depth_messages([depth] * 3, camera))}",
        ]
    command = ["ros2", "launch", "depth_people", file, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as launch:
        try:
            found = probe.until(lambda: probe.detections and probe.detections[-1].detections, 180)
        finally:
            os.killpg(launch.pid, signal.SIGINT)
            output = launch.communicate()[0]
    assert {result.hypothesis.class_id for detection in found for result in detection.results} == {"person"}
    assert output.count("process has finished cleanly") == 2 and "Traceback" not in output


def test_sensor_msgs_py_reads_the_cloud():
    point_cloud2 = pytest.importorskip("sensor_msgs_py.point_cloud2", reason=FULL_ROS)
    from probe import ros_message

    depth, camera, result = walk.still()
    points = point_cloud2.read_points(
        ros_message(cloud(Observation(Frame(depth, Lens(camera)), View(Lens(camera)), depth, result)))
    )
    own = (result.instances > 0) & (depth > 0)
    np.testing.assert_allclose(points["z"], depth[own] / 1000, rtol=1e-6)
    assert set(points["id"]) == {person.id for person in result.people} and set(points["part"]) == {1, 2}


def test_the_transform_tree_agrees_with_tf2():
    tf2_ros = pytest.importorskip("tf2_ros", reason=FULL_ROS)
    from probe import ros_message
    from rclpy.time import Time
    from scipy.spatial.transform import Rotation

    rng, buffer, tree = np.random.default_rng(0), tf2_ros.Buffer(), TransformTree()
    for parent, child in [("odom", "base"), ("base", "head"), ("head", "camera"), ("odom", "door")]:
        start = rng.normal(size=(2, 3))
        for step in range(5):
            message = ros_message(forms.transform(parent, child, forms.rigid(*(start + 0.05 * step)), 1 + step / 10))
            tree.add(message, static=False)
            buffer.set_transform(message.transforms[0], "test")
    for stamp in rng.integers(1.0e9, 1.4e9, 10).tolist():
        found = buffer.lookup_transform("door", "camera", Time(nanoseconds=stamp)).transform
        t, q = found.translation, found.rotation
        expected = forms.rigid(Rotation.from_quat([q.x, q.y, q.z, q.w]).as_rotvec(), (t.x, t.y, t.z))
        np.testing.assert_allclose(tree.lookup("door", "camera", stamp), expected, atol=1e-3)
