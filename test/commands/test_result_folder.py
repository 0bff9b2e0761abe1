"""`run` loses nothing: not somebody's files, and not its own results when it is stopped or the disk is full."""

import json
import os
import resource
import signal
import subprocess
import sys
import time
from contextlib import closing, contextmanager

import av
import cv2
import forms
import numpy as np
import pytest
import stored_results
import walk
from recordings import write_scene
from rosbags.highlevel import AnyReader

from depth_people.cli.main import main
from depth_people.writing.pictures import encode_png
from depth_people.writing.result_folder import SIGNATURE, locked_folder
from depth_people.writing.results import Results
from depth_people.writing.video import Video


@pytest.fixture
def scene(tmp_path):
    depth, camera, _ = walk.still()
    return write_scene(tmp_path / "in", [depth, depth], camera, fps=30)


@pytest.fixture
def long_scene(scene):
    for index in range(2, 1000):
        (scene / "depth" / f"{index:04d}.png").symlink_to("0000.png")
    return scene


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def run(source, out, *options):
    return main(["run", *map(str, (source, "--out", out, *options))])


def contents(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def whole_frames(out):
    """How many lines there are, each of which must be whole and have its mask."""
    text = (out / "people.jsonl").read_text()
    names = [json.loads(line)["frame"] for line in text.splitlines()]
    assert text.endswith("\n") and all(cv2.imread(str(out / "mask" / name)) is not None for name in names)
    return len(names)


def video_frames(file):
    with av.open(str(file)) as video:
        return sum(1 for _ in video.decode(video=0))


@contextmanager
def files_limited_to(size):
    """As on a full disk, a write is cut short and the next one fails."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_results_are_not_replaced_unasked_or_by_a_failed_run(scene, out, tmp_path, capsys):
    assert run(scene, out, "--bag") == 0
    (out / "notes.txt").write_text("mine")
    (out / "mask" / "notes.txt").write_text("mine")
    before = contents(out)
    (tmp_path / "bad.npz").write_bytes(b"not a model")
    (tmp_path / "8bit.png").write_bytes(forms.encoded(np.ones((48, 64), np.uint8)))
    capsys.readouterr()
    for words, cause in [
        ([scene, out], "add --overwrite"),
        ([scene, scene, "--overwrite"], "a scene's own files"),
        ([out / "mask" / "0000.png", out, "--overwrite"], "a scene's own files"),
        ([tmp_path / "8bit.png", out, "--overwrite"], "8bit.png: not a depth image"),
        ([tmp_path / "none", out, "--overwrite"], "none: no such file"),
        ([scene, out, "--overwrite", "--mask-model", tmp_path / "bad.npz"], "bad.npz"),
        ([scene, out, "--overwrite", "--min-score", "2"], "min_score must be between"),
    ]:
        assert run(*words) == 1
        (complaint,) = capsys.readouterr().err.splitlines()
        assert cause in complaint
    assert contents(out) == before
    assert run(scene / "depth" / "0001.png", out, "--no-video", "--overwrite") == 0
    assert set(contents(out)) == {"mask/0001.png", "mask/notes.txt", "notes.txt", "people.jsonl", "surroundings.json"}


def test_a_refused_input_leaves_no_folder(out, tmp_path):
    assert run(tmp_path / "none", out) == 1 and not out.exists()


@pytest.mark.parametrize("after_a_run", [False, True])
@pytest.mark.parametrize(
    "own", ["mask/0000.png", "mask/other.PNG", "people.jsonl", "annotated.mp4", "surroundings.json", "people_bag/a.db3"]
)
def test_somebodys_own_file_is_never_replaced(own, after_a_run, scene, out, capsys):
    if after_a_run:
        assert run(scene, out) == 0
    (out / own).parent.mkdir(parents=True, exist_ok=True)
    (out / own).write_bytes(forms.encoded(np.ones((48, 64), np.uint8)))
    before = contents(out)
    assert run(scene, out, "--overwrite", "--bag") == 1
    assert f"{own}: no run wrote this" in capsys.readouterr().err and contents(out) == before


def test_a_data_set_keeps_its_labels_when_it_is_also_the_folder_for_results(scene):
    (scene / "camera.json").unlink()
    (scene / "mask").mkdir()
    (scene / "mask" / "0000.png").write_bytes(forms.encoded(np.ones((48, 64), np.uint8)))
    before = contents(scene)
    assert run(scene, scene, "--overwrite", "--fx", 525) == 1 and contents(scene) == before


def test_a_corrected_mask_is_kept_even_if_the_editor_kept_its_signature(scene, out):
    assert run(scene, out) == 0
    mask = out / "mask" / "0000.png"
    signed = mask.read_bytes()
    corrected = encode_png(np.ones((48, 64), np.uint8), SIGNATURE)
    mask.write_bytes(corrected[: corrected.rindex(b"tEXt")] + signed[signed.rindex(b"tEXt") :])
    assert cv2.imread(str(mask)).all() and run(scene, out, "--overwrite") == 1


def test_results_of_format_1_are_replaced_but_not_what_was_added_or_edited(scene, out):
    stored_results.write_lines(out, [stored_results.line_of_format_1(index, []) for index in (7, 8)])
    (out / "mask").mkdir()
    (out / "annotated.mp4").write_bytes(b"unsigned")
    for name in ("0007.png", "0008.png", "0009.png"):
        (out / "mask" / name).write_bytes(forms.encoded(np.zeros((48, 64), np.uint8)))
    assert run(scene, out, "--overwrite") == 1
    (out / "mask" / "0009.png").unlink()
    os.utime(out / "mask" / "0008.png", (time.time(), time.time() + 3600))
    assert run(scene, out, "--overwrite") == 1
    os.utime(out / "mask" / "0008.png")
    assert run(scene, out) == 1 and run(scene, out, "--overwrite") == 0
    assert sorted(file.name for file in (out / "mask").iterdir()) == ["0000.png", "0001.png"]
    assert video_frames(out / "annotated.mp4") == 2


def test_a_second_run_into_one_folder_is_refused(scene, out, capsys):
    with locked_folder(out):
        assert run(scene, out, "--overwrite") == 1
    assert "another run is writing there" in capsys.readouterr().err and run(scene, out) == 0


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_in_the_middle_of_a_frame_leaves_whole_results(number, long_scene, out, monkeypatch, capsys):
    add = Results.add

    def add_and_signal(results, observation):
        if observation.frame.name == "0012.png":
            signal.raise_signal(number)
        add(results, observation)

    monkeypatch.setattr(Results, "add", add_and_signal)
    before = signal.signal(number, signal.default_int_handler)  # a shell's background jobs inherit "ignore"
    try:
        assert run(long_scene, out, "--bag") == 128 + number
    finally:
        signal.signal(number, before)
    assert capsys.readouterr().err == "depth-people: interrupted\n"
    with AnyReader([out / "people_bag"]) as bag:
        recorded = bag.topics["/people/detections"].msgcount
    assert whole_frames(out) == video_frames(out / "annotated.mp4") == recorded == 13


def test_a_killed_run_leaves_a_video_that_plays_and_a_folder_that_can_be_used_again(long_scene, out):
    video = out / "annotated.mp4"
    with subprocess.Popen([sys.executable, "-m", "depth_people", "run", long_scene, "--out", out]) as process:
        while process.poll() is None and not (out / "mask" / "0100.png").exists():
            time.sleep(0.02)
        process.kill()
    with av.open(str(video)) as opened:
        assert next(opened.decode(video=0)).width == walk.still()[1].width
    assert run(long_scene / "depth" / "0000.png", out, "--overwrite") == 0 and not video.exists()


def test_a_full_disk_leaves_whole_lines_and_names_the_file(long_scene, out, capsys):
    with files_limited_to(20_000):
        status = run(long_scene, out, "--no-video")
    (complaint,) = capsys.readouterr().err.splitlines()
    assert status == 1 and "File too large" in complaint and str(out) in complaint
    assert 3 < whole_frames(out) < 100


@pytest.mark.parametrize("frames", [3, 200])
def test_a_failed_video_write_is_an_error(frames, tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (frames, 96, 128, 3), np.uint8)
    refusal = pytest.raises(OSError, match=r"a\.mp4: the video can't be written")
    with refusal, files_limited_to(5000), closing(Video(tmp_path / "a.mp4", "")) as video:
        for index, picture in enumerate(noise):
            video.add(picture, index / 30)
