"""people.jsonl for tests to read, with people whose places are known exactly."""

import json

from depth_people.geometry.floor import Floor
from depth_people.geometry.rigid import invert, transform_points

FLOOR = Floor.below(2.0, pitch_down_deg=30)


def person_of_format_1(person_id, x, y, **changes):
    """Every field that format 1 had, for somebody who stands at this place of the floor."""
    position = transform_points(invert(FLOOR.level_from_optical), (x, y, 0.9)).round(4).tolist()
    return {
        "id": person_id,
        "score": 0.9,
        "position": position,
        "size": [0.4, 0.5, 1.8],
        "velocity": [0.6, 0.0, 0.8],
        "height_m": 1.8,
        "head": position,
        "head_px": [25, 30],
        "box_px": [10, 20, 40, 100],
        "gender": "unknown",
        "p_male": None,
        "reason": "cut off or hidden",
    } | changes


def line_of_format_1(index, people, stamp=None):
    floor = {"plane": FLOOR.plane, "source": "estimated"}
    return {"frame": f"{index:04d}.png", "stamp": stamp or 500 + index / 10, "floor": floor, "people": people}


def person(person_id, x, y, **changes):
    return person_of_format_1(person_id, x, y) | {"ground": [x, y], "posture": "standing", "confirmed": True} | changes


def line(index, people, **changes):
    """At ten frames a second."""
    return line_of_format_1(index, people) | {"ground_frame": "people_floor", "hidden": []} | changes


def write_lines(folder, lines):
    folder.mkdir(exist_ok=True)
    (folder / "people.jsonl").write_text("".join(json.dumps(one) + "\n" for one in lines))
    return folder
