"""The rules of `evaluate pipeline`, on made-up people, so that nothing here depends on the models."""

import json
from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from depth_people import Camera, Floor, Result, Settings
from depth_people.cli.main import main
from depth_people.datasets.scene_folder import SceneFolder, SceneWriter
from depth_people.evaluation import playing
from depth_people.evaluation.detection import measure_detection
from depth_people.evaluation.facing import FacingErrors, yaw_of
from depth_people.evaluation.labelled_people import place_labels
from depth_people.evaluation.matching import match_people
from depth_people.evaluation.pipeline_report import pipeline_plots
from depth_people.evaluation.targets import Measure

CAMERA = Camera(64, 48, 50.0, 50.0, 32.0, 24.0)
CENTRE = [32, 24]
NEAR, FAR = [32, 24], [62, 24]  # in `wall`
LEVEL = Floor.below(1.5)


def wall():
    """3 m away, with a strip on the right at 9 m."""
    depth_mm = np.full((48, 64), 3000, np.uint16)
    depth_mm[:, 60:] = 9000
    return depth_mm


def person(x=0.0, y=0.0, z=3.0, posture="standing", facing=None):
    """What the evaluation reads of a `Person`."""
    place = (x, y, z)
    return SimpleNamespace(head=place, position=place, posture=posture, facing=facing, score=0.9, box_px=(5, 5, 15, 30))


def labels(*entries):
    return place_labels(list(entries), wall(), CAMERA)


@pytest.mark.parametrize(
    ("head", "found"),
    [((0.29, 0, 3), True), ((0.31, 0, 3), False), ((0, -0.31, 3), False), ((0, 0, 3.45), True), ((0, 0, 3.6), False)],
)
def test_a_head_must_be_near_and_at_a_like_depth(head, found):
    assert match_people(labels({"head": CENTRE}), [person(*head)]) == ({0: 0} if found else {})


def test_the_owner_of_the_labelled_pixel_is_found_wherever_their_head_is():
    instances = np.zeros((48, 64), np.uint8)
    instances[24, 32] = 2
    assert match_people(labels({"head": CENTRE}), [person(x=1), person(y=-1)], instances) == {0: 1}
    assert match_people(labels({"head": CENTRE}), [person(x=0.2), person(y=-1)], instances) == {0: 0}


def test_each_person_counts_once():
    two = labels({"head": CENTRE}, {"head": [35, 24]})
    assert match_people(two, [person()], np.ones((48, 64), np.uint8)) == {0: 0}


def test_as_many_are_paired_as_can_be():
    two = labels({"head": CENTRE}, {"head": [36, 24]})  # 0.24 m apart
    assert match_people(two, [person(x=0.01), person(x=-0.25)]) == {0: 1, 1: 0}


def test_a_label_without_a_reading_is_not_at_the_camera():
    unplaced = place_labels([{"head": CENTRE}], np.zeros((48, 64), np.uint16), CAMERA)
    assert match_people(unplaced, [person(z=0.2)]) == {}


@pytest.mark.parametrize(
    ("floor", "posture", "position", "found"),
    [
        (LEVEL, "standing", (0.39, 1, 3), True),
        (LEVEL, "standing", (0, 0, 3.41), False),
        (LEVEL, "lying", (0, 0, 3.59), True),
        (LEVEL, "lying", (0.61, 0, 3), False),
        (Floor.below(4, 90), "standing", (0, 0, 2), True),
        (Floor.below(4, 90), "standing", (0, 0.41, 3), False),
    ],
)
def test_a_position_is_compared_from_above_and_alone_decides(floor, posture, position, found):
    label = labels({"head": CENTRE, "position": [0, 0, 3], "posture": posture})
    assert bool(match_people(label, [person(*position)], np.ones((48, 64), np.uint8), floor)) == found


@pytest.mark.parametrize(
    ("floor", "facing", "yaw_deg"),
    [
        (None, (0, 0, -1), 0),
        (None, (1, 0, 0), 90),
        (LEVEL, (0, 0, 1), 180),
        (LEVEL, (-1, 0, 0), 270),
        (Floor.below(4, 90), (1, 0, 0), 90),
        (Floor.below(4, 90), (0, -1, 0), 180),
    ],
)
def test_yaw(floor, facing, yaw_deg):
    assert yaw_of(facing, floor) == pytest.approx(yaw_deg)


def test_facing_errors_wrap_round_and_leave_out_those_without():
    errors = FacingErrors()
    errors.add(350, person(facing=(0, 0, -1)), LEVEL)
    errors.add(90, person(), LEVEL)
    errors.add(90, None, LEVEL)
    assert errors.summary() == {"people": 3, "without_facing": 2, "mean_error_deg": pytest.approx(10)}


@pytest.fixture
def scripted(monkeypatch):
    """In place of the pipeline: it reports `people` in every frame, and notes its `settings` and `stamps`."""
    script = SimpleNamespace(people=[], stamps=[], settings=None)

    class ScriptedPipeline:
        def __init__(self, camera, settings):
            script.settings = settings

        def process(self, depth_mm, stamp):
            script.stamps.append(stamp)
            nothing = np.zeros(depth_mm.shape, np.uint8)
            return Result(stamp, script.people, None, nothing, nothing)

    monkeypatch.setattr(playing, "Pipeline", ScriptedPipeline)
    return script


def write_scene(path, *frames, floor=None, **notes):
    """Each frame is its list of labels, or None if it is unlabelled."""
    writer = SceneWriter(path)
    for index, entries in enumerate(frames):
        writer.add_images(f"{index}.png", depth=wall())
        if entries is not None:
            writer.add_people(f"{index}.png", entries, [])
    writer.finish(CAMERA, floor, **notes)
    return SceneFolder(path)


def evaluate(*words):
    return main(["evaluate", "pipeline", *map(str, words)])


def test_hard_people_count_and_those_out_of_range_count_neither_way(tmp_path, scripted):
    scripted.people = [person(), person(x=5.4, z=9), person(x=-1)]
    entries = [{"head": NEAR, "posture": "crouching"}, {"head": [32, 2], "hard": True}, {"head": FAR}]
    found = measure_detection([write_scene(tmp_path, entries, floor=Floor.below(0.3, 20))], Settings())
    people = found["everybody"]
    assert (people["true"], people["found"], people["false"]) == (2, 1, 1)
    assert people["not_hard"]["recall"] == 1
    assert people["posture"] == {"people": 1, "right": 0}
    assert found["by_posture"]["seated"]["found"] == 1
    assert found["by_camera_height"]["0 to 0.6 m"]["true"] == 2
    assert found["by_camera_pitch"]["15 to 40 degrees down"]["true"] == 2


@pytest.mark.parametrize("label", [{"yaw_deg": 90}, {"yaw_deg": 45, "facing": [1, 0, 0]}])
def test_facing_is_taken_from_the_axis_of_the_camera_wherever_people_stand(tmp_path, scripted, label):
    scripted.people = [person(x=1.5, facing=(1, 0, 0))]
    found = measure_detection([write_scene(tmp_path, [{"head": [57, 24], **label}])], Settings())
    assert found["everybody"]["facing"]["mean_error_deg"] == pytest.approx(0)


def test_empty_rooms_are_counted_apart_from_precision(tmp_path, scripted):
    scripted.people = [person()]
    scenes = [write_scene(tmp_path / "a", [], [], None), write_scene(tmp_path / "b", [{"head": NEAR}], [])]
    found = measure_detection(scenes, Settings())
    assert found["empty_rooms"] == {"frames": 2, "false": 2}
    assert found["everybody"]["precision"] == 0.5


@pytest.mark.parametrize(("notes", "stamps"), [({"fps": 10}, [0, 0.1, 0.2]), ({}, [0])])
def test_only_a_scene_with_a_rate_is_played_in_order(tmp_path, scripted, notes, stamps):
    measure_detection([write_scene(tmp_path, None, None, [], **notes)], Settings())
    assert scripted.stamps == stamps
    assert scripted.settings == replace(Settings(), stills=not notes, gender=False)


def test_several_folders_are_reported_apart_and_no_scene_twice(tmp_path, scripted):
    for folder in ("one/rooms", "two/rooms", "halls"):
        write_scene(tmp_path / folder / "scene", [{"head": NEAR}])
    assert evaluate("--scenes", tmp_path, tmp_path / "halls", "-o", tmp_path / "report") == 0
    data_sets = json.loads((tmp_path / "report/pipeline.json").read_text())["detection"]["by_data_set"]
    assert set(data_sets) == {"halls", str(tmp_path / "one/rooms"), str(tmp_path / "two/rooms")}
    assert [found["everybody"]["true"] for found in data_sets.values()] == [1, 1, 1]


def test_check_fails_on_a_miss_and_mistakes_are_drawn(tmp_path, scripted):
    write_scene(tmp_path / "scene", *[[{"head": NEAR}]] * 13)
    report = tmp_path / "report"
    words = ("--scenes", tmp_path / "scene", "--check", "--mistakes", "-o", report, "--overwrite")
    with pytest.raises(SystemExit, match="2 of 2 targets missed"):
        evaluate(*words)
    assert sorted(file.name for file in report.glob("mistakes*")) == ["mistakes_001.png", "mistakes_002.png"]
    blue, _, red = cv2.imread(str(report / "mistakes_002.png"))[22 + 180, 240 - 11]  # on the ring round the label
    assert red > 200 and blue < 100

    scripted.people = [person()]
    assert evaluate(*words) == 0
    assert list(report.glob("mistakes*")) == []


@pytest.mark.parametrize("value", [None, float("nan"), 13.0])
def test_a_target_without_a_figure_is_missed(value):
    assert Measure("data", "error", value, at_most=12).missed
    assert not Measure("data", "error", value).missed


def test_the_plot_has_no_empty_panel(tmp_path, scripted):
    detection = measure_detection([write_scene(tmp_path, [{"head": NEAR}])], Settings())
    assert [axes.get_ylabel() for axes in pipeline_plots({"detection": detection}).axes] == ["people: recall"]
    assert pipeline_plots({}) is None


@pytest.mark.parametrize(
    ("people", "cause"),
    [
        ({"0.png": [{"head": [64, 0]}]}, "0.png: the head at 64, 0 is outside"),
        ({"0.png": [{}]}, "`head` is a list of 2 numbers"),
        ({"0.png": [{"head": NEAR, "hard": "false"}]}, "`hard` is true or false"),
        ({"0.png": [{"head": NEAR, "posture": "flying"}]}, "`posture` is one of"),
        ({"0.png": [{"head": NEAR, "position": [0, 3]}]}, "`position` is a list of 3 numbers"),
        ({"0.png": [{"head": NEAR, "yaw_deg": "left"}]}, "`yaw_deg` is a number"),
        ({"0.png": {"head": NEAR}}, "a list of people"),
        ({"7.png": []}, "7.png, which is not in depth/"),
        ({}, "nothing to measure"),
    ],
)
def test_bad_labels_are_named(tmp_path, scripted, capsys, people, cause):
    write_scene(tmp_path, None)
    (tmp_path / "people.json").write_text(json.dumps(people))
    assert evaluate("--scenes", tmp_path, "-o", tmp_path / "report") == 1
    assert cause in capsys.readouterr().err
