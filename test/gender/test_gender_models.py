import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
from toy_people import toy_cloud, write_pcd

from depth_people.reading.point_files import read_points
from tessellation_gender import Classifier, importer
from tessellation_gender.classifier import BUNDLED

POINTS = toy_cloud(np.random.default_rng(0), True)


def test_the_imported_model_gives_the_authors_scores(shared, published_yaml, command, tmp_path):
    command("import-model", published_yaml, "-o", tmp_path / "m.npz")
    clouds = [shared / "spencer" / f"{name}.pcd" for name in ("person", "person_with_floor")]
    lines = [
        json.loads(line) for line in command("classify", *clouds, "--model", tmp_path / "m.npz", "--json").splitlines()
    ]
    assert [line["score"] for line in lines] == pytest.approx([18.246, 21.466], abs=0.01)
    assert all(line["gender"] == "male" and line["p_male"] > 0.9 for line in lines)
    use = json.loads(command("inspect", tmp_path / "m.npz"))["splits_by_feature"]
    assert list(use.values()) == [94, 84, 64, 64, 61, 50, 50, 20, 13]  # section V-B of the paper


def test_the_download_is_checked(published_yaml, command, tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=published_yaml.parent)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for name, printed in (("LICENSE", "SHA-256"), ("absent", "404"), (published_yaml.name, "500 stumps")):
            monkeypatch.setattr(importer, "PUBLISHED_URL", f"http://127.0.0.1:{server.server_port}/{name}")
            assert not (tmp_path / "m.npz").exists()
            assert printed in command("import-model", "-o", tmp_path / "m.npz", fails=name != published_yaml.name)
        server.shutdown()


@pytest.mark.parametrize("text", [b"", b"a: [", b"\xff\x00", b"a: 1", b"tessellation_volumes: [1]"])
def test_other_yaml_is_refused(text, command, tmp_path):
    (tmp_path / "m.yaml").write_bytes(text)
    assert "m.yaml: not a tessellation model" in command(
        "import-model", tmp_path / "m.yaml", "-o", tmp_path / "m", fails=True
    )


def test_a_model_is_not_overwritten_unasked(command, tmp_path):
    (tmp_path / "m.npz").write_text("mine")
    assert "--overwrite" in command("import-model", tmp_path / "m.yaml", "-o", tmp_path / "m.npz", fails=True)
    assert (tmp_path / "m.npz").read_text() == "mine"


def test_a_saved_model_scores_the_same_for_any_array_layout(tmp_path):
    classifier = Classifier.load()
    classifier.save(tmp_path / "model")
    frozen = np.asfortranarray(np.r_[POINTS, [[np.nan] * 3]])
    frozen.flags.writeable = False
    assert Classifier.load(tmp_path / "model").evidence(frozen) == classifier.evidence(POINTS)
    with pytest.raises(ValueError, match=r"\(n, 3\)"):
        classifier.score(POINTS[:, :2])


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("kind", lambda _: "rc_detector", "another kind"),
        ("version", lambda _: 99, "version 99"),
        ("leaves", None, "lacks the array 'leaves'"),
        ("leaves", lambda a: a[:-1], "leaves must be"),
        ("leaves", lambda a: a * np.nan, "not finite"),
        ("leaves", lambda a: a.astype(object), "allow_pickle"),
        ("splits", lambda a: a + 10**6, "column it lacks"),
        ("columns", lambda a: -a, "voxel or feature"),
        ("voxels", lambda a: a[:, ::-1], "voxels must be"),
        ("voxels", lambda a: a + np.arange(len(a), dtype="f4")[:, None, None] / 1e4, "distinct faces"),
        ("classes", lambda a: a[:1], "two different names"),
        ("log_odds_per_score", lambda a: -a, "positive"),
    ],
)
def test_a_damaged_model_is_refused_with_the_cause(name, change, cause, tmp_path):
    with np.load(BUNDLED) as file:
        arrays = dict(file)
    original = arrays.pop(name)
    np.savez(tmp_path / "m.npz", **arrays, **({name: change(original)} if change else {}))
    with pytest.raises(ValueError, match=f"m.npz: .*{cause}"):
        Classifier.load(tmp_path / "m.npz")


def test_a_cut_or_corrupted_file_is_refused(tmp_path):
    whole = BUNDLED.read_bytes()
    for damaged in (b"", whole[: len(whole) // 2], whole[:500] + bytes(100) + whole[600:]):
        (tmp_path / "m.npz").write_bytes(damaged)
        with pytest.raises(ValueError, match="not a usable gender model"):
            Classifier.load(tmp_path / "m.npz")


@pytest.mark.parametrize("points", [POINTS * 1000, POINTS[:, [1, 2, 0]] + (0, 0, 2), POINTS[:20]])
def test_classify_refuses_what_is_not_a_person_in_the_person_frame(points, command, tmp_path):
    assert "c.pcd: " in command("classify", write_pcd(tmp_path / "c.pcd", np.float32(points)), fails=True)


def test_the_bundled_model_keeps_its_verdict_on_a_real_person_at_any_density(shared):
    points, classifier = read_points(shared / "spencer" / "person.pcd").reshape(-1, 3), Classifier.load()
    assert all(classifier.evidence(points[::step]) > 1 for step in (1, 3, 5, 7))


def test_inspect_describes_both_bundled_models(command, tmp_path):
    gender = json.loads(command("inspect", BUNDLED, "-o", tmp_path / "voxels.svg"))
    assert "simulated" in gender["provenance"]["source"]
    assert sum(gender["splits_by_feature"].values()) == gender["trees"] * gender["depth"]
    assert "weightiest voxels" in (tmp_path / "voxels.svg").read_text()
    for forest in json.loads(command("inspect", "masks"))["forests"]:
        assert 2 * sum(forest["splits_by_channel"].values()) + forest["trees"] == forest["nodes"]


@pytest.mark.parametrize("points", [np.empty((0, 3)), np.full((50, 3), np.nan), np.full((50, 3), 1700.0)])
def test_an_empty_cloud_gets_no_verdict(points):
    with pytest.raises(ValueError, match="no points"):
        Classifier.load().evidence(points, top_m=1.8)


def test_an_uncertain_stature_counts_for_less():
    classifier = Classifier.load()
    sure, unsure, unknown = (classifier.stature_evidence(1.85, sd_m) for sd_m in (0.0, 0.1, 10.0))
    assert sure > 2 * unsure > 1 and unknown == pytest.approx(0, abs=0.01)
