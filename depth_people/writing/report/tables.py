"""A report's tables, written a row at a time."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import TextIO

import msgspec

from depth_people.reading.people_file import StoredPerson
from depth_people.writing.report.journeys import Journey
from depth_people.writing.report.places import Point

HEADERS = {
    "people.csv": "id,first_s,last_s,dwell_s,path_m,mean_speed_m_s,height_m,gender,frames,first_stamp",
    "tracks.csv": "frame,time_s,id,x_m,y_m,speed_m_s,height_m,score,confirmed,posture,gender",
    "counts.csv": "second,people",
    "crossings.csv": "line,id,time_s,direction",
    "visits.csv": "zone,id,first_s,last_s,dwell_s",
    "mot.txt": "",
}
_FORMULA_STARTS = "=", "+", "-", "@"


class ReportTables:
    """`files` has an open file for each name in HEADERS."""

    def __init__(self, files: Mapping[str, TextIO]) -> None:
        for name, header in HEADERS.items():
            files[name].write(header and f"{header}\n")
        self._files = files
        self._tracks = files["tracks.csv"]
        self._mot = files["mot.txt"]
        self._frame_number = 0
        self._frame_cells = ""

    def start_frame(self, name: str, time_s: float) -> None:
        self._frame_number += 1
        self._frame_cells = f"{text_cell(name)},{time_s:.3f}"

    def add_sighting(self, person: StoredPerson, point: Point | None) -> None:
        """A row of tracks.csv and of mot.txt, whose frames and pixels count from 1 as in the MOTChallenge."""
        x, y = point or (None, None)
        speed = round(100 * math.hypot(*person.velocity)) / 100
        numbers = _joined((person.id, x, y, speed, person.height_m, person.score, int(person.confirmed)))
        self._tracks.write(f"{self._frame_cells},{numbers},{text_cell(person.posture)},{text_cell(person.gender)}\n")
        left, top, right, bottom = person.box_px
        numbers = _joined((self._frame_number, person.id, left + 1, top + 1, right - left, bottom - top, person.score))
        self._mot.write(f"{numbers},-1,-1,-1\n")

    def add_count(self, second: int, people: int) -> None:
        self._add_row("counts.csv", second, people)

    def add_journey(self, journey: Journey) -> None:
        """A row of people.csv, and the track's crossings and visits."""
        self._add_row(
            "people.csv",
            journey.id,
            *_span(journey.first_s, journey.last_s),
            _number(journey.path_m),
            _number(journey.mean_speed_m_s),
            _number(journey.height_m),
            text_cell(journey.gender),
            journey.frames,
            f"{journey.first_stamp:.3f}",
        )
        for line_watch in journey.line_watches:
            for time_s, direction in line_watch.crossings:
                self._add_row("crossings.csv", text_cell(line_watch.line.name), journey.id, f"{time_s:.3f}", direction)
        for watch in journey.zone_watches:
            for visit in watch.visits:
                self._add_row("visits.csv", text_cell(watch.zone.name), journey.id, *_span(visit.first_s, visit.last_s))

    def _add_row(self, table: str, *cells: object) -> None:
        self._files[table].write(",".join(map(str, cells)) + "\n")


@lru_cache(256)
def text_cell(text: str) -> str:
    """Text that a spreadsheet won't run as a formula, nor split, whichever separator it is set to."""
    if text.lstrip().startswith(_FORMULA_STARTS):
        text = f"'{text}"
    if any(mark in text for mark in ',;"\t\r\n'):
        return '"' + text.replace('"', '""') + '"'
    return text


def _joined(numbers: tuple[float | None, ...]) -> str:
    """Cells with commas between them: the inside of a JSON array, which is made far faster than by formatting."""
    return msgspec.json.encode(numbers).decode()[1:-1].replace("null", "")


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}"


def _span(first_s: float, last_s: float) -> tuple[str, str, str]:
    return f"{first_s:.3f}", f"{last_s:.3f}", f"{last_s - first_s:.3f}"
