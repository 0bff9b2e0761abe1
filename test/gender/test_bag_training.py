import pytest
from recordings import depth_messages, write_bag

from depth_people.datasets.dataset import Reading, Sample
from depth_people.datasets.scene_folder import SceneFolder
from depth_people.datasets.sources import load_dataset
from depth_people.datasets.tables import read_table


@pytest.fixture
def table(shared, tmp_path):
    """One bag of two women and two men, each turning on the spot for 0.8 s."""
    scene = SceneFolder(shared / "avatars")
    rows = [row.cells for row in read_table(scene.path / "subjects.csv", ["subject"])]
    subjects = ["Female_Adult_01", "Male_Adult_01", "Female_Adult_03", "Male_Adult_03"]
    frames = [r["frame"] for name in subjects for r in rows if (r["subject"], r["group"]) == (name, "standing")]
    write_bag(tmp_path / "turns", depth_messages(map(scene.depth, frames), scene.camera))
    lines = [f"turns;{name};{name[0]};{0.8 * k:.1f};{0.8 * k + 0.75:.2f};1,5;10" for k, name in enumerate(subjects)]
    header = "Bag;Subject;Gender;start_s;end_s;camera_height_m;camera_pitch_deg"
    (tmp_path / "labels.csv").write_text("\n".join([header, *lines]))
    return tmp_path / "labels.csv"


def test_each_row_gives_the_person_of_its_span(table):
    data = load_dataset([table], Reading(every=2))
    assert 12 <= len(data) <= 16
    assert {(sample.subject[0], sample.label) for sample in data.samples} == {("f", "female"), ("m", "male")}
    assert all(abs(sample.distance_m - 2.5) < 0.3 and 1.4 < sample.top_m < 2.0 for sample in data.samples)


def test_a_model_from_bags_runs_in_the_pipeline(table, command, tmp_path):
    table.write_text(table.read_text().replace("Gender", "team").replace(";F;", ";red;").replace(";M;", ";blue;"))
    command("train", "gender", table, "--column", "team", "--every", 1, "--trees", 10, "-o", tmp_path / "m.npz")
    mounting = "--camera-height-m", 1.5, "--camera-pitch-deg", 10
    model = "--gender-model", tmp_path / "m.npz", "--gender-confidence", 0.5
    command("run", tmp_path / "turns", "--out", tmp_path / "out", "--no-video", "--stills", *mounting, *model)
    results = (tmp_path / "out" / "people.jsonl").read_text()
    assert '"red"' in results
    assert '"blue"' in results


def test_a_missing_bag_is_named(command, tmp_path):
    (tmp_path / "labels.csv").write_text("bag,subject,gender\nabsent.mcap,a,female\n")
    printed = command("train", "gender", tmp_path / "labels.csv", "-o", tmp_path / "m.npz", fails=True)
    assert "line 2" in printed
    assert "absent.mcap is missing" in printed


@pytest.mark.parametrize(("velocity", "heading"), [((0, -1), 0), ((0, 1), 180), ((1, 0), 90), ((0.1, 0), float("nan"))])
def test_heading_follows_from_velocity(velocity, heading):
    assert Sample("", "", "").moving((0, 3), velocity).heading_deg == pytest.approx(heading, nan_ok=True)
