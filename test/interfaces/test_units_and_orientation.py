"""Streams that come turned or in another unit. The first half has a scripted judge, the second the real one."""

import cv2
import forms
import numpy as np
import pytest
import walk
from recordings import write_scene

from depth_people import InputError, process_recording, read_camera_file
from depth_people.sensor import depth_units
from depth_people.sensor.examiner import Examiner
from depth_people.sensor.frame import Frame
from depth_people.sensor.judge import Correction, Judge, Ruling
from depth_people.sensor.lens import Lens
from depth_people.sensor.view import View

LENS = Lens(forms.SMALL)
UPRIGHT = Ruling((Correction(),), is_sure=True)
UPSIDE_DOWN = Ruling((Correction(turns=2),), is_sure=True)


class ScriptedJudge:
    def __init__(self, *rulings):
        self.rulings, self.calls = rulings, 0

    def ruling(self, *_):
        self.calls += 1
        return self.rulings[self.calls - 1] if self.calls <= len(self.rulings) else None


def examine(judge, count, may_change=True, moving=True, **known):
    """The last frame, and its turns."""
    examiner, room, view = Examiner(judge, may_change), forms.room(), View(LENS)
    for index in range(count):
        depth = np.roll(room, moving * 37 * index, axis=1)
        frame = Frame(depth, LENS, **{"unit_known": False, "upright_known": False} | known)
        found = examiner.corrected(frame, view, may_turn=True)
    return found


@pytest.mark.parametrize(
    ("rulings", "stream", "most_checks"),
    [
        ([], {}, 15),
        ([], {"moving": False}, 1),
        ([UPRIGHT], {}, 1),
        ([], {"unit_known": True, "upright_known": True}, 0),
    ],
    ids=["nobody comes", "nothing moves", "settled", "all is known"],
)
def test_few_of_a_thousand_frames_are_checked(rulings, stream, most_checks):
    judge = ScriptedJudge(*rulings)
    frame, turns = examine(judge, 1000, **stream)
    assert most_checks / 2 <= judge.calls <= most_checks
    assert (turns, frame.notes, frame.warnings) == (0, (), ())


def test_a_late_finding_needs_three_checks_and_corrects_only_a_live_stream():
    assert examine(ScriptedJudge(None, UPSIDE_DOWN, UPSIDE_DOWN), 99)[1] == 0
    frame, turns = examine(ScriptedJudge(None, *[UPSIDE_DOWN] * 3), 99)
    assert turns == 2 and "upside down" in frame.notes[0] and not frame.warnings
    frame, turns = examine(ScriptedJudge(None, *[UPSIDE_DOWN] * 3), 99, may_change=False)
    assert turns == 0 and "(--rotation-deg) to 180" in frame.warnings[0]


def test_a_doubt_stays_until_somebody_upright_is_seen():
    doubt = Ruling((Correction(scale=0.2), Correction(scale=0.25)), is_sure=False)
    frame, _ = examine(ScriptedJudge(doubt), 99)
    assert "--depth-unit-m" in frame.warnings[0] and frame.depth.max() == forms.room().max()
    assert examine(ScriptedJudge(doubt, None, UPRIGHT), 99)[0].warnings == ()


def stepped(steps_m):
    """Millimetres from 1 to 6 m, as a sensor with these disparity steps gives them."""
    return np.rint(1000 * steps_m / np.arange(steps_m // 6, steps_m)).astype(np.uint16)


def test_a_kinects_steps_and_the_ranges_narrow_the_unit_down():
    kinect, realsense = stepped(340), stepped(610)
    assert [depth_units.kinect_scale(values) for values in (kinect, kinect * 5, realsense)] == [1, 0.2, None]
    assert [depth_units.multiplied_scale(values) for values in (kinect, kinect * 5)] == [None, 0.2]
    possible = [depth_units.possible_scales(values) for values in (kinect, realsense, realsense * 4, realsense // 10)]
    assert possible == [[], [], [0.2, 0.25], [10]]


def heights(folder, depth, camera, **options):
    (frame,) = process_recording(write_scene(folder, [depth], camera), gender=False, **options)
    return sorted(person.height_m for person in frame.result.people)


@pytest.fixture(scope="module")
def still(tmp_path_factory):
    frame = walk.frames()[43]
    return frame.depth, frame.lens.camera, heights(tmp_path_factory.mktemp("plain"), frame.depth, frame.lens.camera)


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_turned_camera_gives_the_same_people(turns, still, tmp_path):
    depth, camera, expected = still
    view = View(Lens(camera), 4 - turns)
    with pytest.warns(UserWarning, match=f"rotation_deg is taken as {90 * turns}"):
        assert heights(tmp_path, view.apply(depth), view.camera) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("unit_mm", [0.2, 0.25, 10])
def test_another_unit_gives_the_same_people(unit_mm, still, tmp_path):
    depth, camera, expected = still
    with pytest.warns(UserWarning, match=f"a unit of {unit_mm} mm"):
        found = heights(tmp_path, np.rint(depth / unit_mm).clip(0, 65535).astype(np.uint16), camera)
    assert len(found) == 3 and found == pytest.approx(expected, abs=0.03)


def test_a_fine_unit_that_the_steps_do_not_show_is_refused_until_it_is_given(still, tmp_path):
    depth, camera, expected = still
    noise = np.random.default_rng(0).integers(0, 30, depth.shape)
    quarters = ((4.0 * depth + noise) * (depth > 0)).clip(0, 65535).astype(np.uint16)
    with pytest.raises(InputError, match=r"--depth-unit-m.*0\.00025"):
        heights(tmp_path / "unsaid", quarters, camera)
    assert heights(tmp_path / "said", quarters, camera, depth_unit_m=0.00025) == pytest.approx(expected, abs=0.03)


def test_the_first_frame_of_no_outside_scene_is_turned_rescaled_or_doubted(shared):
    scenes = [*shared.glob("real/*/camera.json"), *shared.glob("views/*/camera.json")]
    assert len(scenes) > 50
    judge = Judge(forms.KINECT)
    for scene in scenes:
        depth = cv2.imread(str(min((scene.parent / "depth").iterdir())), cv2.IMREAD_UNCHANGED)
        assert judge.ruling(depth, read_camera_file(scene).camera, True, True) in (None, UPRIGHT), scene
