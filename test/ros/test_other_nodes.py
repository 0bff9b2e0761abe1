"""mask_node, play_node, and the demo that joins play_node to people_node."""

import subprocess
import sys

import numpy as np
import pytest

pytest.importorskip("rclpy", reason="needs ROS 2, or the wheels that `make test` installs")

import forms
import walk
from probe import CONFIG, PATIENCE_S
from recordings import depth_messages, write_bag

from depth_people.geometry.rigid import BODY_FROM_OPTICAL
from depth_people.sensor.frame import stamp_ns
from depth_people.sensor.transforms import TransformTree
from rc_detector import Segmenter


def test_mask_node_publishes_the_forests_labels_the_way_up_that_it_got_them(probe):
    depth, camera, _ = walk.still()
    probe.start("mask_node", rotation_deg=180)
    mask = probe.ask(forms.image(np.rot90(depth, 2)), camera, heard=probe.listen("people/mask", forms.IMAGE))
    expected = Segmenter.load().predict(depth, camera.fx)
    assert mask.encoding == "mono8" and set(np.unique(expected)) == {0, 1, 2}
    np.testing.assert_array_equal(np.reshape(mask.data, depth.shape), np.rot90(expected, 2))


def test_play_node_loops_a_bag_of_clouds_forwards_in_time_with_its_tf(probe, tmp_path):
    depths, mount = [forms.room(seed=seed) for seed in range(3)], forms.rigid(translation=(0, 0, 1.2))
    written = depth_messages(depths, forms.SMALL, form="cloud, body axes")
    bag = write_bag(
        tmp_path / "a bag: 1", [*written, ("/tf_static", forms.transform("base_footprint", "camera", mount))]
    )
    images, infos = probe.listen("depth/image", forms.IMAGE), probe.listen("depth/camera_info", forms.INFO)
    transforms, tree = probe.listen("depth/tf", forms.TF), TransformTree()
    live_transforms = probe.listen("/tf", forms.TF)
    probe.spawn("play_node", path=str(bag), loop=True)
    probe.until(lambda: len(images) >= 7 and infos and transforms, PATIENCE_S)
    assert {bytes(image.data) for image in images} == {depth.tobytes() for depth in depths}
    assert np.all(np.diff([stamp_ns(image.header) for image in images]) > 0)
    assert list(infos[0].k) == forms.info(forms.SMALL)["k"]
    assert not live_transforms
    tree.add(transforms[0], static=False)
    np.testing.assert_allclose(
        tree.lookup("base_footprint", images[0].header.frame_id, 0), mount @ BODY_FROM_OPTICAL, atol=1e-9
    )


def test_a_recording_waits_for_a_listener_and_reaches_people_node_with_its_own_tf(make_probe, tmp_path):
    depth, camera, result = walk.still()
    mount = forms.transform("base_footprint", "camera", result.floor.level_from_optical)
    odometry = forms.transform("recorded_odom", "base_footprint", forms.rigid(), 10)
    written = [("/tf_static", mount), ("/tf", odometry), *depth_messages([depth] * 3, camera, period_s=0.5)]
    probe = make_probe(listening=False)
    probe.start(fixed_frame="recorded_odom", stills=True)
    player = probe.spawn("play_node", path=str(write_bag(tmp_path / "bag", written)))
    probe.until(lambda: "playing" in probe.log, PATIENCE_S)
    for _ in range(2):
        assert probe.status("idle")["frames received"] == "0" and player.poll() is None
    poses = probe.listen("people/poses", "geometry_msgs/msg/PoseArray")
    probe.until(lambda: player.poll() == 0 and len(poses) == 3)
    assert {(message.header.frame_id, len(message.poses)) for message in poses} == {("recorded_odom", 3)}


def test_the_ros_demo_prints_people_and_exits(ros):
    command = [sys.executable, "-m", "depth_people.ros.demo", CONFIG]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S, check=False)
    assert done.returncode == 0, done.stderr
    assert "Simulated recording, frame 10: #" in done.stdout and "(person 0." in done.stdout.replace("1.00", "0.")
    assert "Traceback" not in done.stderr and "XMLPARSER" not in done.stderr + done.stdout
