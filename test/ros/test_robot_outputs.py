"""The topics for planners, mappers and ROS4HRI, from the running node."""

from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("rclpy", reason="needs ROS 2, or the wheels that `make test` installs")

import forms
import walk
from probe import PATIENCE_S, position

from depth_people.ros.convert import fill, message_class
from depth_people.ros.subscriptions import LATCHED
from depth_people.sensor.feed import SensorPipeline
from depth_people.settings import Settings
from depth_people.writing.hri_bodies import BODY_TOPICS, TRACKED
from depth_people.writing.topics import outputs


def listen_to_outputs(probe, *topics):
    return [probe.listen(topic, outputs("", "")[topic].kind) for topic in topics]


def test_people_are_placed_in_the_fixed_frame_and_cut_from_the_scene(probe):
    pytest.importorskip("people_msgs")
    depth, camera, result = walk.still()
    mount = forms.rigid(translation=(10, 0, 0)) @ result.floor.level_from_optical
    probe.publish("tf_static", forms.transform("odom", "camera", mount), LATCHED)
    topics = "people/poses", "people/motion", "people/tracks", "people/obstacles", "scene/depth", "scene/camera_info"
    heard = poses, motions, tracks, obstacles, scenes, infos = listen_to_outputs(probe, *topics)
    probe.start(stills=True)
    probe.until(
        lambda: all(heard) and {one[-1].header.frame_id for one in (poses, motions, tracks)} == {"odom"},
        again=lambda: probe.send(forms.image(depth), camera),
    )
    expected = [np.add(person.ground, (10, 0)) for person in result.people]
    for points in (
        [pose.position for pose in poses[-1].poses],
        [transform.translation for transform in motions[-1].transforms],
        [person.position for person in tracks[-1].people],
    ):
        walk.assert_same_places([(point.x, point.y) for point in points], expected, 0.01)
    assert len(motions[-1].twist) == len(motions[-1].joint_names) == len(result.people)
    assert obstacles[-1].width > 0 and obstacles[-1].header.frame_id == "camera"
    scene = np.frombuffer(scenes[-1].data, np.uint16).reshape(depth.shape)
    assert scene.any() and not scene[result.instances > 0].any()
    assert list(infos[-1].k) == forms.info(camera)["k"]


def test_bodies_have_their_topics_and_frames_for_as_long_as_they_are_tracked(probe):
    pytest.importorskip("hri_msgs")
    depth, camera, result = walk.still()
    lists = probe.listen(*TRACKED)
    transforms = probe.listen("/tf", forms.TF)
    probe.start(hri=True, track_timeout_s=0.3)

    def send():
        probe.send(forms.image(depth), camera)

    names = probe.until(lambda: lists and len(lists[-1].ids) == len(result.people) and lists[-1].ids, again=send)
    base = f"{probe.namespace}/humans/bodies/{names[0]}"
    heard = {name: probe.listen(f"{base}/{name}", topic.kind) for name, topic in BODY_TOPICS.items()}
    probe.until(lambda: all(heard.values()), again=send)
    detections = probe.ask(forms.image(depth), camera).detections
    (detection,) = [one for one in detections if names[0].endswith(f"person{one.id}")]
    point, region, cropped = heard["position"][-1].point, heard["roi"][-1], heard["cropped"][-1]
    assert (point.x, point.y, point.z) == pytest.approx(position(detection), abs=0.05)
    left, right = round(region.xmin * camera.width), round(region.xmax * camera.width)
    top, bottom = round(region.ymin * camera.height), round(region.ymax * camera.height)
    assert bytes(cropped.data) == depth[top:bottom, left:right].tobytes()
    assert heard["posture"][-1].posture == 1
    children = {link.child_frame_id for message in transforms for link in message.transforms}
    assert {f"body_{name}" for name in names} <= children

    probe.until(lambda: not lists[-1].ids, again=lambda: probe.send(forms.image(np.zeros_like(depth)), camera))
    probe.until(lambda: not any(probe.node.count_publishers(f"{base}/{name}") for name in BODY_TOPICS))
    assert probe.set("hri", False).successful
    probe.until(lambda: not probe.node.count_publishers(f"{probe.namespace}/{TRACKED[0]}"))


def test_asking_for_a_missing_package_says_how_to_install_it(probe, tmp_path, monkeypatch):
    pytest.importorskip("people_msgs")
    for package in ("hri_msgs", "people_msgs"):
        (tmp_path / f"{package}.py").write_text("")  # hides the package, and has no messages
    listen_to_outputs(probe, "people/tracks")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    probe.start()
    probe.ask(forms.image(forms.room()), forms.SMALL)
    assert probe.status("github.com/wg-perception/people")["level"] == 1
    answer = probe.set("hri", True)
    assert not answer.successful and "apt install" in answer.reason
    assert probe.spawn(hri=True).wait(PATIENCE_S) == 1
    assert "apt install" in probe.log and "Traceback" not in probe.log


def test_a_message_that_is_used_again_keeps_nothing_of_earlier_frames():
    pytest.importorskip("people_msgs")
    sensor = SensorPipeline(Settings())
    frames = [*walk.frames()[38:46], replace(walk.frames()[46], depth=np.zeros_like(walk.frames()[46].depth))]
    observations = [sensor.process(frame) for frame in [*frames, *walk.frames()[47:50]]]
    for topic, output in outputs("caption", "floor").items():
        kept = message_class(output.kind)()
        for seen in observations:
            values = output.make(seen)
            assert fill(kept, values) == fill(message_class(output.kind)(), values), topic
