import json
import pickle

import cv2
import numpy as np
import pytest
import walk

from depth_people import Pipeline, Settings
from depth_people.cli.main import main
from depth_people.datasets.masked_frames import MaskedFrames
from depth_people.datasets.scene_folder import SceneFolder, SceneWriter
from rc_detector import HEAD, Segmenter
from rc_detector.segmenter import BUNDLED


def f1(found, true):
    return 2 * (found & true).sum() / (found.sum() + true.sum())


def test_the_bundled_model_labels_five_real_people(shared):
    scene = SceneFolder(shared / "real" / "pcl_five_people")
    depth, true = scene.depth(scene.frames[0]), scene.labels(scene.frames[0])
    found = Segmenter.load().predict(depth, fx=scene.camera.fx)
    assert f1(found > 0, true > 0) > 0.95 and f1(found == HEAD, true == HEAD) > 0.8
    assert not found[depth == 0].any()


def test_views_and_read_only_images_give_the_same_mask():
    depth, camera, _ = walk.still()
    segmenter, view = Segmenter.load(), np.asfortranarray(depth)
    view.flags.writeable = False
    assert np.array_equal(segmenter.predict(view, camera.fx), segmenter.predict(depth, camera.fx))


@pytest.mark.parametrize(
    ("depth", "fx", "cause"),
    [
        (np.zeros((48, 64), np.float32), 525.0, "uint16"),
        (np.zeros((48, 64, 3), np.uint16), 525.0, "uint16"),
        (np.zeros((48, 64), np.uint16), float("nan"), "fx"),
        (np.zeros((1080, 1920), np.uint16), 0.005, "in pixels"),
    ],
)
def test_bad_input_is_refused(depth, fx, cause):
    with pytest.raises(ValueError, match=cause):
        Segmenter.load().predict(depth, fx)


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("kind", lambda _: "gender", "another kind"),
        ("format_version", lambda _: 99, "version 99"),
        ("to_child_0", lambda steps: steps + 10**7, "node is out of range"),
        ("roots_0", lambda roots: roots + 10**7, "node is out of range"),
        ("feature_0", lambda features: features + 5000, "feature is out of range"),
        ("channel_0", lambda channels: channels + 7, "channel is out of range"),
        ("squares_0", lambda squares: squares * np.nan, "invalid"),
        ("votes_0", lambda votes: votes[:-1], "reshape"),
        ("wiring", lambda wiring: wiring[:-1], "network is of another kind"),
        ("weights_2", lambda weights: weights[:, :, :-2], "layer 2"),
        ("provenance", lambda _: np.array([{}], object), "pickle"),
    ],
)
def test_a_damaged_model_is_refused(tmp_path, name, damage, cause):
    arrays = dict(np.load(BUNDLED))
    np.savez(tmp_path / "m.npz", **arrays | {name: damage(arrays[name])})
    with pytest.raises(ValueError, match=f"m.npz.*{cause}"):
        Segmenter.load(tmp_path / "m.npz")


@pytest.mark.parametrize(
    "content", [b"", pickle.dumps({}), BUNDLED.read_bytes()[:5000]], ids=["empty", "pickle", "cut"]
)
def test_other_files_are_refused(tmp_path, content):
    (tmp_path / "m.npz").write_bytes(content)
    with pytest.raises(ValueError, match="not a usable mask model"):
        Segmenter.load(tmp_path / "m.npz")


def snowmen(folder, seed, boxes=False):
    """A scene of a disc on a board before a wall."""
    rng, lines = np.random.default_rng(seed), ["\ufeffFrame;Label;Left;Top;Right;Bottom", ";;;;;"]
    for part in ("depth",) if boxes else ("depth", "mask"):
        (folder / part).mkdir(parents=True)
    (folder / "camera.json").write_text(json.dumps(dict(width=80, height=60, fx=135, fy=135, cx=40, cy=30)))  # noqa: C408
    for k in range(3):
        u, v = int(rng.integers(15, 65)), int(rng.integers(8, 16))
        mask = cv2.rectangle(np.zeros((60, 80), np.uint8), (u - 10, v + 6), (u + 10, 59), 1, -1)
        cv2.circle(mask, (u, v), 5, 2, -1)
        cv2.imwrite(str(folder / "depth" / f"{k}.png"), np.where(mask > 0, 2500, 4000).astype(np.uint16))
        lines += [f"{k}.png;HEAD;{u - 5};{v - 5};{u + 6};{v + 6}", f"{k}.png;Person;{u - 10};{v + 6};{u + 11};60"]
        if not boxes:
            cv2.imwrite(str(folder / "mask" / f"{k}.png"), mask)
    if boxes:
        (folder / "boxes.csv").write_text("\n".join(lines), encoding="utf-8")
    return folder


@pytest.mark.parametrize(("recipe", "boxes"), [("scaled", False), ("paper", True)])
def test_train_masks_learns_and_holds_scenes_out(tmp_path, recipe, boxes):
    for seed in range(4):
        snowmen(tmp_path / "data" / str(seed), seed, boxes)
    command = ["train", "masks", str(tmp_path / "data"), "-o", str(tmp_path / "m.npz"), "--recipe", recipe]
    assert main([*command, "--samples", "1500", "--jobs", "1"]) == 0
    segmenter = Segmenter.load(tmp_path / "m.npz")
    assert segmenter.provenance["held_out"]["scenes"] == 1 and segmenter.provenance["images"] == 9
    depth, fx, true = MaskedFrames([SceneFolder(snowmen(tmp_path / "new", 9))])[0]
    found = segmenter.predict(depth, fx)
    assert f1(found > 0, true > 0) > 0.9 and f1(found == HEAD, true == HEAD) > 0.7
    assert main(command) == 1  # the model is not overwritten


@pytest.mark.parametrize("tuning_steps", [0, 30])
def test_a_few_frames_of_one_scene_improve_the_bundled_model(tmp_path, tuning_steps):
    """The labels are the pipeline's own, but for one change that the model must learn: nothing is head."""
    if tuning_steps:
        pytest.importorskip("torch")
    writer, camera = SceneWriter(tmp_path / "scene"), walk.still()[1]
    for index, frame in enumerate(walk.frames()[:30:6]):
        writer.add_images(f"{index}.png", depth=frame.depth, mask=Pipeline(camera).process(frame.depth).mask.clip(0, 1))
    writer.finish(camera, None)
    command = ["train", "masks", str(tmp_path / "scene"), "-o", str(tmp_path / "m.npz"), "--jobs", "1"]
    assert main([*command, "--tuning-steps", str(tuning_steps)]) == 0
    depth, _, expected = walk.still()
    result = Pipeline(camera, Settings(mask_model=str(tmp_path / "m.npz"))).process(depth)
    walk.assert_same_places([p.position for p in result.people], [p.position for p in expected.people], 0.1)
    assert f1(result.mask > 0, expected.mask > 0) > 0.97
    assert np.sum(result.mask == HEAD) < np.sum(expected.mask == HEAD)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("HEAD", "haed", "line 3.*'haed'"), ("0.png", "7.png", "no depth/7.png"), (";60", ";2", "top <")],
)
def test_a_faulty_box_is_named(tmp_path, old, new, cause):
    table = snowmen(tmp_path, 0, boxes=True) / "boxes.csv"
    table.write_text(table.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    with pytest.raises(ValueError, match=cause):
        MaskedFrames([SceneFolder(tmp_path)])
