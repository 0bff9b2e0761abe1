"""The messages for a robot, from people whose places are known exactly."""

import math
from dataclasses import replace

import forms
import numpy as np
import pytest
import walk
from rosbags.highlevel import AnyReader
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation

from depth_people.geometry.floor import Floor
from depth_people.geometry.rigid import BODY_FROM_OPTICAL, as_vector, invert, rotate_vectors, transform_points
from depth_people.sensor.frame import Frame
from depth_people.sensor.lens import Lens
from depth_people.sensor.observation import Observation
from depth_people.sensor.view import View
from depth_people.writing.bag_writer import ResultBag
from depth_people.writing.hri_bodies import BODY_FRAME, BODY_TOPICS, body_frames, body_id
from depth_people.writing.topics import outputs

FLOOR = Floor.below(1.2, 15, 4)
OPTICAL_FROM_LEVEL = invert(FLOOR.level_from_optical)
ODOM_FROM_LEVEL = forms.rigid((0, 0, math.pi / 2), (10, 20, -0.1))


def person(number, x, y, velocity=(0, 0, 0), facing=None, **changes):
    """Somebody who is described in the level frame."""
    return replace(
        walk.still()[2].people[0],
        id=number,
        position=as_vector(transform_points(OPTICAL_FROM_LEVEL, (x, y, 0.9))),
        velocity=as_vector(rotate_vectors(OPTICAL_FROM_LEVEL, velocity)),
        facing=facing and as_vector(rotate_vectors(OPTICAL_FROM_LEVEL, facing)),
        **{"confirmed": True, "position_sd_m": 0.07, "posture": "standing", **changes},
    )


def observation(turns=0, body_axes=False, odom=False):
    """One who faces left, one who walks right, one who stands, a newcomer and a hidden one."""
    depth, camera, result = walk.still()
    people = [
        person(1, 2, 0, facing=(0, 1, 0), score=0.8, gender="female", p_male=0.1),
        person(2, 3, 1, velocity=(0, -1, 0)),
        person(3, 2, -2, posture="seated"),
        person(4, 5, 0, confirmed=False),
    ]
    view = View(Lens(camera), turns)
    pose = ODOM_FROM_LEVEL @ FLOOR.level_from_optical @ invert(view.optical_from_upright) if odom else None
    frame = Frame(depth, Lens(camera), 7 * 10**9, "camera", body_axes=body_axes, pose=pose)
    return Observation(frame, view, depth, replace(result, people=people, hidden=[person(5, 4, 0)], floor=FLOOR))


def real_observation(body_axes=False):
    depth, camera, result = walk.still()
    return Observation(Frame(depth, Lens(camera), body_axes=body_axes), View(Lens(camera)), depth, result)


def made(topic, seen, floor_frame="floor"):
    return outputs("", floor_frame)[topic].make(seen)


def xyz(vector):
    return [vector[axis] for axis in "xyz"]


def axes(quaternion):
    """Columns: forward, left, up."""
    return Rotation.from_quat([quaternion[axis] for axis in "xyzw"]).as_matrix()


def cloud_points(message):
    return message["data"].reshape(-1, message["point_step"])[:, :12].copy().view("<f4")


@pytest.mark.parametrize(("turns", "body_axes"), [(0, False), (1, True), (2, False)])
@pytest.mark.parametrize("frame_id", ["odom", "floor", "camera"])
def test_confirmed_people_stand_on_the_floor_of_the_best_frame_there_is(frame_id, turns, body_axes):
    seen = observation(turns, body_axes, odom=frame_id == "odom")
    target = {"odom": ODOM_FROM_LEVEL, "floor": np.eye(4), "camera": seen.frame_from_level}[frame_id]
    floor_frame = "" if frame_id == "camera" else "floor"
    poses, motion, tracks = (made(f"people/{name}", seen, floor_frame) for name in ("poses", "motion", "tracks"))
    feet = transform_points(target, [(2, 0, 0), (3, 1, 0), (2, -2, 0), (4, 0, 0)])
    headings = rotate_vectors(target, [(0, 1, 0), (0, -1, 0), (-(0.5**0.5), 0.5**0.5, 0)])
    velocities = rotate_vectors(target, [(0, 0, 0), (0, -1, 0), (0, 0, 0), (0, 0, 0)])

    assert {message["header"]["frame_id"] for message in (poses, motion, tracks)} == {frame_id}
    np.testing.assert_allclose([xyz(pose["position"]) for pose in poses["poses"]], feet[:3], atol=1e-6)
    np.testing.assert_allclose([axes(pose["orientation"])[:, 0] for pose in poses["poses"]], headings, atol=1e-6)
    assert motion["joint_names"] == ["1", "2", "3"]
    assert [list(one.values()) for one in motion["transforms"]] == [list(one.values()) for one in poses["poses"]]
    np.testing.assert_allclose([xyz(twist["linear"]) for twist in motion["twist"]], velocities[:3], atol=1e-6)
    np.testing.assert_allclose([xyz(track["position"]) for track in tracks["people"]], feet, atol=1e-6)
    np.testing.assert_allclose([xyz(track["velocity"]) for track in tracks["people"]], velocities, atol=1e-6)


def test_tracks_are_tagged():
    tracks = made("people/tracks", observation())["people"]
    tags = {track["name"]: dict(zip(track["tagnames"], track["tags"], strict=True)) for track in tracks}
    assert tags["1"] == {"gender": "female", "posture": "standing", "hidden": "false"}
    assert (tags["3"]["posture"], tags["5"]["hidden"]) == ("seated", "true")


def test_a_detection_has_facing_and_covariance_and_person_on_top():
    facing, walking, *_ = made("people/detections", observation())["detections"]
    scores = {result["hypothesis"]["class_id"]: result["hypothesis"]["score"] for result in facing["results"]}
    assert scores == {"person": 0.8, "female": pytest.approx(0.8 * 0.9)}
    level_axes = OPTICAL_FROM_LEVEL[:3, :3]
    np.testing.assert_allclose(axes(facing["bbox"]["center"]["orientation"]), level_axes, atol=1e-6)
    forward = axes(facing["results"][0]["pose"]["pose"]["orientation"])[:, 0]
    np.testing.assert_allclose(forward, level_axes[:, 1], atol=1e-6)
    for detection, yaw_sd_deg in [(facing, 30), (walking, 104)]:
        covariance = detection["results"][0]["pose"]["covariance"].reshape(6, 6)
        np.testing.assert_allclose(covariance[:3, :3], 0.07**2 * np.eye(3))
        np.testing.assert_array_equal(covariance, covariance.T)
        turns = np.diag(level_axes.T @ covariance[3:, 3:] @ level_axes)
        np.testing.assert_allclose(np.degrees(np.sqrt(turns)), (5, 5, yaw_sd_deg), atol=0.1)


def test_the_obstacles_are_few_of_the_peoples_points_and_cover_them():
    seen = real_observation()
    dense, thin = (cloud_points(made(f"people/{name}", seen)) for name in ("cloud", "obstacles"))
    assert 0 < len(thin) < len(dense) / 5
    assert cKDTree(dense).query(thin)[0].max() < 1e-5
    dense_plan, thin_plan = (rotate_vectors(seen.upright.floor.level_from_optical, one)[:, :2] for one in (dense, thin))
    assert np.percentile(cKDTree(thin_plan).query(dense_plan)[0], 99) < 0.05


def test_a_mask_that_strays_onto_the_background_makes_no_obstacle():
    seen = real_observation()
    instances, depth = seen.upright.instances.copy(), seen.upright_depth.copy()
    instances[:8, :8], depth[:8, :8] = 1, 9000
    strayed = replace(seen, upright_depth=depth, upright=replace(seen.upright, instances=instances))
    assert made("people/obstacles", strayed)["width"] == made("people/obstacles", seen)["width"]


def test_the_scene_is_the_depth_without_the_people_in_an_optical_frame():
    seen = real_observation(body_axes=True)
    image, info = made("scene/depth", seen), made("scene/camera_info", seen)
    scene = image["data"].view(np.uint16).reshape(seen.frame.depth.shape)
    people = seen.upright.instances > 0
    assert not scene[people].any()
    assert people.sum() < (scene != seen.frame.depth).sum() < 2 * people.sum()
    np.testing.assert_array_equal(scene[scene > 0], seen.frame.depth[scene > 0])
    _, link = made("/tf", seen)["transforms"]
    assert image["header"]["frame_id"] == info["header"]["frame_id"] == link["child_frame_id"]
    np.testing.assert_allclose(axes(link["transform"]["rotation"]), BODY_FROM_OPTICAL[:3, :3], atol=1e-6)


def test_the_markers_show_facing_velocity_and_hidden_tracks():
    markers = made("people/markers", observation())["markers"][1:]
    named = {(marker["ns"], marker["id"]): marker for marker in markers}
    assert len(named) == len(markers)
    assert {key for key in named if key[0] in ("facing", "velocity", "hidden")} == {
        ("facing", 1),
        ("velocity", 2),
        ("hidden", 5),
    }
    for key, ends in [(("facing", 1), [(2, 0, 0.9), (2, 0.5, 0.9)]), (("velocity", 2), [(3, 1, 0), (3, 0, 0)])]:
        np.testing.assert_allclose([xyz(point) for point in named[key]["points"]], ends, atol=1e-6)
    assert len(named["boxes", 1]["points"]) == 24
    assert all(0 < marker["scale"]["x"] < marker["scale"]["z"] for marker in markers if marker["text"])


def test_a_body_is_in_the_inputs_frame_with_x_forward_and_z_up():
    seen = observation(turns=2, body_axes=True)
    name = body_id("/robot/front", 1)
    (link,) = body_frames(seen, {1: name})["transforms"]
    assert link["child_frame_id"] == "body_robot_front_person1" and BODY_FRAME.fullmatch(link["child_frame_id"])
    centre = transform_points(seen.frame_from_level, (2, 0, 0.9))
    np.testing.assert_allclose(xyz(link["transform"]["translation"]), centre)
    np.testing.assert_allclose(
        axes(link["transform"]["rotation"])[:, [0, 2]], seen.frame_from_level[:3, 1:3], atol=1e-6
    )
    facing, walking, seated, _ = seen.result.people
    np.testing.assert_allclose(xyz(BODY_TOPICS["position"].make(seen, facing)["point"]), centre)
    velocity = BODY_TOPICS["velocity"].make(seen, walking)["twist"]["linear"]
    np.testing.assert_allclose(xyz(velocity), -seen.frame_from_level[:3, 1], atol=1e-9)
    assert BODY_TOPICS["posture"].make(seen, seated)["posture"] == 2


def test_body_ids_come_round_again_but_never_to_one_in_use():
    assert (body_id("/", 1007), body_id("/", 1007, taken=["person7"])) == ("person7", "person8")


def test_a_bag_of_results_has_every_topic(tmp_path):
    bag = ResultBag(tmp_path / "bag", "", fixed_frame="map")
    bag.add(observation(odom=True))
    bag.close()
    with AnyReader([tmp_path / "bag"]) as reader:
        read = {found.topic: reader.deserialize(data, found.msgtype) for found, _, data in reader.messages()}
    assert read.keys() == {"/people/label_info", *("/" + topic.lstrip("/") for topic in outputs("", ""))}
    assert (read["/people/poses"].header.frame_id, len(read["/people/tracks"].people)) == ("map", 4)
    assert read["/people/detections"].detections[0].results[0].pose.covariance[0] == pytest.approx(0.07**2)
