import csv
import json
import tracemalloc

import cv2
import numpy as np
import pytest
from stored_results import line, line_of_format_1, person, person_of_format_1, write_lines

from depth_people.cli.main import main
from depth_people.reading.people_file import read_frames
from depth_people.writing.report.census import Census
from depth_people.writing.report.places import Places
from depth_people.writing.report.tables import HEADERS, ReportTables

PLACES = "kind,name,x,y\nline,door,3,-1\nline,door,3,1\nzone,desk,4,-1\nzone,desk,5,-1\nzone,desk,5,1\nzone,desk,4,1\n"


@pytest.fixture
def report(tmp_path):
    def tables(lines, places=PLACES):
        (tmp_path / "places.csv").write_text(places, encoding="utf-8")
        words = [write_lines(tmp_path / "run", lines), "-o", tmp_path / "out", "--places", tmp_path / "places.csv"]
        if main(["report", *map(str, words), "--overwrite"]):
            return None
        texts = {file.stem: file.read_text("utf-8") for file in (tmp_path / "out").glob("*.csv")}
        found = {name: list(csv.DictReader(text.splitlines(keepends=True))) for name, text in texts.items()}
        return found | {"summary": json.loads((tmp_path / "out" / "summary.json").read_text())}

    return tables


def walking(points, **changes):
    return [line(index, [person(1, x, y, **changes)]) for index, (x, y) in enumerate(points)]


def numbers(row, *columns):
    return [float(row[column]) for column in columns]


def test_a_walk_through_a_door_and_past_a_desk(report, tmp_path):
    lines = walking([(0.95 + step / 10, 0) for step in range(51)], gender="female")
    lines[3]["people"].append(person(2, 1, 1, confirmed=False))
    lines[5]["people"][0]["height_m"] = 1.2
    found = report(lines)
    (walker,) = found["people"]
    assert numbers(walker, "id", "first_s", "last_s", "path_m", "mean_speed_m_s", "height_m") == [1, 0, 5, 5, 1, 1.8]
    assert walker["gender"] == "female" and walker["first_stamp"] == "500.000"
    assert found["crossings"] == [{"line": "door", "id": "1", "time_s": "2.050", "direction": "to_right"}]
    assert [numbers(visit, "first_s", "last_s") for visit in found["visits"]] == [[3.1, 4.0]]
    assert found["summary"]["lines"] == {"door": {"to_left": 0, "to_right": 1}}
    assert found["summary"]["zones"] == {"desk": {"people": 1, "visits": 1, "total_s": 0.9}}
    assert [numbers(row, "second", "people") for row in found["counts"]] == [[second, 1] for second in range(6)]
    assert len(found["tracks"]) == 52 and numbers(found["tracks"][1], "time_s", "x_m", "speed_m_s") == [0.1, 1.05, 1]
    assert (tmp_path / "out" / "mot.txt").read_text().splitlines()[0] == "1,1,11,21,30,80,0.9,-1,-1,-1"
    blue, green, red = cv2.split(cv2.imread(str(tmp_path / "out" / "plan.png")).astype(int))
    assert ((blue > 190) & (red < 70) & (green < 120)).any(axis=0).mean() > 0.5  # the path, in the colour of id 1


def test_swaying_on_an_edge_is_no_walk_no_crossing_and_one_visit(report):
    sway = np.random.default_rng(0).uniform(-0.07, 0.07, (300, 2))
    at_door = report(walking((sway + np.array([3, 0])).tolist()))
    assert float(at_door["people"][0]["path_m"]) < 0.2 and at_door["crossings"] == []
    (visit,) = report(walking((sway + np.array([4, 0])).tolist()))["visits"]
    assert float(visit["dwell_s"]) > 29


def test_walking_round_the_end_of_a_line_is_no_crossing(report):
    found = report(walking([(2, 0), (2, 2), (4, 2), (4, 0), (2, 0)]))
    assert [crossing["direction"] for crossing in found["crossings"]] == ["to_left"]


def test_somebody_who_crosses_while_hidden_is_counted(report):
    lines = [line(0, [person(1, 2, 0)]), line(10, [], hidden=[person(1, 3, 0)]), line(20, [person(1, 4, 0)])]
    assert [crossing["time_s"] for crossing in report(lines)["crossings"]] == ["1.000"]


def test_frames_before_the_odometry_are_not_mixed_into_the_fixed_frame(report):
    early = line(0, [person(1, 2, 0)])
    found = report([early, *(line(index, [person(1, 20 + index, 0)], ground_frame="odom") for index in (1, 2))])
    assert found["summary"]["ground_frame"] == "odom" and found["summary"]["frames_without_place"] == 1
    assert found["people"][0]["path_m"] == "1.00" and found["crossings"] == [] and found["tracks"][0]["x_m"] == ""


def test_people_without_a_floor_are_counted_and_not_placed(report):
    lines = [line(index, [person(1, 0, 0, ground=None, height_m=None)], ground_frame=None) for index in range(2)]
    (row,) = report(lines)["people"]
    assert (row["dwell_s"], row["path_m"], row["mean_speed_m_s"], row["height_m"]) == ("0.100", "", "", "")


def test_results_of_format_1_give_the_same_report(report):
    points = [(0.95 + step / 10, 0.5) for step in range(51)]
    lines = [line_of_format_1(index, [person_of_format_1(1, x, y)]) for index, (x, y) in enumerate(points)]
    lines[9]["people"].append(person_of_format_1(2, 1, 1))
    old = report(lines)
    new = report(walking(points))
    assert all(old[table] == new[table] for table in ("people", "crossings", "visits", "summary"))
    assert [row["confirmed"] for row in old["tracks"][:5]] == list("00011")


def test_users_text_stays_text(report):
    lines = walking([(2, 0), (4.5, 0)], gender="@SUM(A1)")
    lines[0]["frame"] = '=1+1,"x"\n.png'
    found = report(lines, PLACES.replace("door", "-2+3").replace("desk", r"$\nosuch$ 机"))
    assert found["tracks"][0]["frame"] == '\'=1+1,"x"\n.png' and found["people"][0]["gender"] == "'@SUM(A1)"
    assert found["crossings"][0]["line"] == "'-2+3" and found["visits"][0]["zone"] == r"$\nosuch$ 机"


def test_places_as_a_spreadsheet_saves_them(report):
    saved = (
        "\ufeffOur hall\r\nKind;Name;X;Y\r\nLine;door;3,0;-1\r\n;;3;1\r\n\r\nZONE;desk;4;-1\r\n;;5;-1\r\n;;5;1\r\n;;4;1"
    )
    lines = walking([(2, 0), (4.5, 0), (4.6, 0)])
    assert report(lines, saved) == report(lines) is not None


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("line,a,1,1", "needs two rows"),
        ("line,a,1,1\nline,a,1,1", "two different ends"),
        ("zone,a,0,0\nzone,a,2,1\nzone,a,1,0\nzone,a,0,3", "list its corners in order"),
        ("box,a,1,1", "line 2: the kind is line or zone"),
        ("line,a,1,\nline,a,2,2", "line 2: y must be a number"),
        ("", "it has 0 lines and zones"),
    ],
)
def test_places_that_make_no_sense_are_refused(rows, cause, report, capsys):
    assert report(walking([(0, 0)]), f"kind,name,x,y\n{rows}") is None and cause in capsys.readouterr().err


def test_a_cut_last_line_is_left_out_but_damage_elsewhere_is_refused(tmp_path, capsys):
    file = write_lines(tmp_path, walking([(1, 0), (2, 0), (3, 0)])) / "people.jsonl"
    file.write_bytes(file.read_bytes()[:-40])
    assert len(list(read_frames(file))) == 2
    file.write_bytes(file.read_bytes().replace(b"500.1", b'"soon"'))
    assert main(["report", str(file), "-o", str(tmp_path / "out")]) == 1
    assert "people.jsonl, line 2" in capsys.readouterr().err and not any((tmp_path / "out").iterdir())


def test_a_report_is_not_replaced_unasked(report, tmp_path, capsys):
    report(walking([(0, 0)]))
    assert main(["report", str(tmp_path / "run"), "-o", str(tmp_path / "out")]) == 1
    assert "add --overwrite" in capsys.readouterr().err


def test_memory_does_not_grow_with_the_recording(tmp_path):
    def peak_bytes(frames):
        lines = (line(index, [person(index // 2, 1, 1)], stamp=index) for index in range(frames))
        file = write_lines(tmp_path, lines) / "people.jsonl"
        with (tmp_path / "tables").open("w") as tables:
            tracemalloc.start()
            census = Census(ReportTables(dict.fromkeys(HEADERS, tables)), Places(), "people_floor")
            census.take_in(read_frames(file))
            _, peak = tracemalloc.get_traced_memory()
            tracemalloc.stop()
        assert census.summary.people == frames // 2
        return peak

    assert peak_bytes(6000) < 1.3 * peak_bytes(2000)
