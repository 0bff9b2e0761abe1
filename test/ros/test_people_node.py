"""What people_node publishes, from every kind of input."""

import cv2
import numpy as np
import pytest

pytest.importorskip("rclpy", reason="needs ROS 2, or the wheels that `make test` installs")

import forms
import walk
from probe import CONFIG, position
from rclpy.qos import qos_profile_sensor_data
from scipy.spatial.transform import Rotation

from depth_people.geometry.camera import Camera
from depth_people.geometry.rigid import BODY_FROM_OPTICAL
from depth_people.ros.subscriptions import LATCHED


def positions(message):
    return [position(detection) for detection in message.detections]


def pixels(image):
    return np.reshape(image.data, (image.height, image.width, -1)).squeeze()


def test_five_real_people_from_an_image_and_from_a_cloud(probe, shared):
    depth = cv2.imread(str(shared / "real/pcl_five_people/depth/0000.png"), cv2.IMREAD_UNCHANGED)
    probe.start(stills=True)
    from_image = positions(probe.ask(forms.image(depth), forms.KINECT))
    probe.stop_publishing("depth/image")
    from_cloud = positions(probe.ask(forms.FORMS["cloud"](depth, forms.KINECT), topic="points"))
    assert len(from_image) == 5
    walk.assert_same_places(from_cloud, from_image, 0.001)


def test_every_output_says_what_the_pipeline_found(probe):
    depth, camera, result = walk.still()
    probe.start(stills=True, caption="simulated")
    kinds = {"mask": forms.IMAGE, "instances": forms.IMAGE, "overlay": forms.IMAGE, "cloud": forms.CLOUD}
    heard = {name: probe.listen(f"people/{name}", kind) for name, kind in kinds.items()}
    heard["markers"] = probe.listen("people/markers", "visualization_msgs/msg/MarkerArray")
    heard["labels"] = probe.listen("people/label_info", "vision_msgs/msg/LabelInfo", LATCHED)
    heard["tf"] = probe.listen("/tf", forms.TF)
    probe.until(lambda: all(heard.values()), again=lambda: probe.send(forms.image(depth), camera))
    answer = probe.ask(forms.image(depth), camera)
    last = {name: messages[-1] for name, messages in heard.items()}

    assert answer.header.frame_id == last["mask"].header.frame_id == "camera"
    np.testing.assert_allclose(positions(answer), [person.position for person in result.people], atol=1e-6)
    for detection, person in zip(answer.detections, result.people, strict=True):
        scores = {found.hypothesis.class_id: found.hypothesis.score for found in detection.results}
        assert scores.pop("person") == pytest.approx(person.score)
        if person.gender != "unknown":
            assert scores.pop(person.gender) == pytest.approx(person.score * max(person.p_male, 1 - person.p_male))
        assert not scores
        q = detection.bbox.center.orientation
        np.testing.assert_allclose(
            Rotation.from_quat([q.x, q.y, q.z, q.w]).apply((0, 0, 1)), result.floor.plane[:3], atol=1e-4
        )
        assert detection.bbox.size.z == pytest.approx(person.size[2])
    np.testing.assert_array_equal(pixels(last["mask"]), result.mask)
    np.testing.assert_array_equal(pixels(last["instances"]), result.instances)
    assert (last["overlay"].encoding, pixels(last["overlay"]).shape) == ("rgb8", (*depth.shape, 3))
    assert {entry.class_id: entry.class_name for entry in last["labels"].class_map} == {
        0: "background",
        1: "body",
        2: "head",
    }

    own = (result.instances > 0) & (depth > 0)
    records = np.reshape(last["cloud"].data, (-1, last["cloud"].point_step))
    offsets = {field.name: field.offset for field in last["cloud"].fields}
    np.testing.assert_allclose(records[:, :12].copy().view("<f4"), forms.points_of(depth, camera)[own], atol=1e-5)
    np.testing.assert_array_equal(records[:, offsets["part"]], result.mask[own])
    assert len(set(records[:, offsets["id"]])) == len(result.people)

    markers = last["markers"].markers
    assert markers[0].action == markers[0].DELETEALL
    assert [marker.ns for marker in markers].count("boxes") == len(result.people)
    assert "simulated" in [marker.text for marker in markers]
    (floor,) = last["tf"].transforms
    assert floor.child_frame_id == f"{probe.namespace[1:]}/people_floor"
    offset = floor.transform.translation
    assert np.dot(result.floor.plane, (offset.x, offset.y, offset.z, 1)) == pytest.approx(0, abs=1e-6)


def test_it_finds_each_transport_and_follows_a_drivers_restarts(probe):
    depth, camera, result = walk.still()
    expected = np.array([person.position for person in result.people])
    probe.start(stills=True)
    for topic, form in [
        ("depth/image/compressedDepth", "compressedDepth rvl"),
        ("depth/image/compressed", "compressed tiff"),
        ("points", "unorganised cloud, body axes"),
        ("depth/image", "32FC1 with infinities"),
    ]:
        found = positions(probe.ask(forms.FORMS[form](depth, camera), camera, topic))
        walk.assert_same_places(found, expected @ BODY_FROM_OPTICAL[:3, :3].T if "body" in form else expected, 0.1)
        probe.stop_publishing(topic)
    for qos, reliability in [(qos_profile_sensor_data, "best effort"), (5, "reliable")]:
        probe.stop_publishing("depth/camera_info")
        assert probe.ask(forms.image(forms.room()), forms.SMALL, qos=qos).detections == []
        probe.until(lambda: probe.status()["reliability"] == reliability)  # noqa: B023
        probe.stop_publishing("depth/image")


def test_it_recovers_from_any_stamps_and_a_new_resolution_while_simulated_time_stands_still(probe):
    depth, camera, result = walk.still()
    probe.start(use_sim_time=True)
    for stamp_s in (500, 500, 3, 0, 9000):
        assert len(probe.ask(forms.image(depth), camera, stamp_s=stamp_s).detections) == len(result.people)
    double = Camera(2 * camera.width, 2 * camera.height, *(2 * value for value in camera.intrinsics))
    found = positions(probe.ask(forms.image(depth.repeat(2, axis=0).repeat(2, axis=1)), double))
    walk.assert_same_places(found, [person.position for person in result.people], 0.15)
    assert probe.status("processing")["level"] == 0


def test_the_floor_and_tracking_frame_come_from_tf_even_when_it_lags(probe):
    depth, camera, result = walk.still()
    probe.start()
    probe.publish("/tf_static", forms.transform("base_footprint", "camera", result.floor.level_from_optical), LATCHED)

    def send(lag_s):
        probe.publish("/tf", forms.transform("odom", "base_footprint", forms.rigid(), 50))
        probe.send(forms.image(depth), camera, stamp_s=50 + lag_s)

    status = probe.status("TF is over a second behind", again=lambda: send(5))
    assert (status["floor"], status["tracking frame"], status["people"]) == ("tf", "odom", str(len(result.people)))
    assert probe.status("processing", again=lambda: send(0.035))["TF lag (ms)"] == "35"


def test_two_cameras_run_in_two_namespaces_from_a_preset_and_a_remapping(make_probe):
    depth, camera, result = walk.still()
    front, rear = make_probe(), make_probe()
    front.start("people_node", "--params-file", str(CONFIG / "sensors/kinect_v2.yaml"))
    rear.start("people_node", "-r", "depth/image:=own/raw")
    found = front.ask(forms.image(depth), camera, "kinect2/sd/image_depth_rect", info_topic="kinect2/sd/camera_info")
    empty = rear.ask(
        forms.compressed_depth(forms.room()), forms.SMALL, "own/raw/compressedDepth", info_topic="own/camera_info"
    )
    assert (len(found.detections), len(empty.detections)) == (len(result.people), 0)


def test_a_namespaced_robots_own_tf_is_read_and_written(probe):
    depth, camera, result = walk.still()
    mount = result.floor.level_from_optical
    probe.publish("/tf_static", forms.transform("base_footprint", "camera", forms.rigid((0, 1, 0)) @ mount), LATCHED)
    probe.publish("tf_static", forms.transform("base_footprint", "camera", mount), LATCHED)
    own, shared = probe.listen("tf", forms.TF), probe.listen("/tf", forms.TF)
    probe.start()
    probe.status()

    def send():
        probe.send(forms.image(depth), camera)

    probe.until(lambda: own and shared, again=send)
    status = probe.status("processing", again=send)
    assert (status["TF topic"], status["floor"]) == (f"{probe.namespace}/tf", "tf")
    assert own[0].transforms[0].child_frame_id == f"{probe.namespace[1:]}/people_floor"


def test_it_takes_the_only_depth_stream_in_its_namespace_until_the_default_one_appears(probe):
    depth, camera, result = walk.still()
    colour = forms.image(np.zeros((8, 8), np.uint8), "mono8")
    probe.start()

    def send():
        probe.send(colour, topic="oak/left/image_raw")
        probe.send(forms.image(depth), topic="another_node/scene/depth")
        probe.send(forms.image(depth), topic=f"{probe.namespace}_neighbour/depth/image")
        probe.send(forms.image(depth), camera, "oak/stereo/image_raw", info_topic="oak/stereo/camera_info")

    probe.until(lambda: probe.detections, again=send)
    assert len(probe.detections[0].detections) == len(result.people)
    assert f"taking {probe.namespace}/oak/stereo/image_raw" in probe.log
    assert probe.ask(forms.image(forms.room()), forms.SMALL).detections == []


def test_it_does_not_choose_between_two_cameras(probe):
    def send():
        for name in ("front", "rear"):
            probe.send(forms.image(forms.room()), forms.SMALL, f"{name}/depth/raw", info_topic=f"{name}/camera_info")

    send()
    probe.start()
    summary = probe.status("nobody publishes", again=send)["summary"]
    assert "front/depth/raw" in summary and "rear/depth/raw" in summary
    assert probe.status(again=send)["frames received"] == "0"


def test_a_wrong_floor_is_logged_once_and_stays_in_the_diagnostics(probe):
    depth, camera, result = walk.still()
    too_low = forms.rigid(translation=(0, 0, -0.3)) @ result.floor.level_from_optical
    probe.publish("tf_static", forms.transform("base_footprint", "camera", too_low), LATCHED)
    probe.start()

    def send():
        probe.send(forms.image(depth), camera)

    probe.until(lambda: probe.status(again=send)["level"] == 1)
    first, second = probe.status(again=send), probe.status(again=send)
    assert (second["level"], second["floor"], second["summary"]) == (1, "estimated", first["summary"])
    assert probe.log.count(first["summary"]) == 1


def test_a_unit_that_the_data_settles_is_logged_once_and_stays_in_the_diagnostics(probe):
    depth, camera, _ = walk.still()
    probe.start()

    def send():
        probe.send(forms.image((depth.astype(int) * 5).clip(0, 65535).astype(np.uint16)), camera)

    note = probe.until(lambda: probe.status(again=send).get("notes"))
    assert "depth_unit_m" in note and probe.status(again=send)["notes"] == note
    assert probe.log.count(note) == 1
