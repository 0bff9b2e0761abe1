"""`depth-people report RESULTS -o DIR`."""

import argparse
import json
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from depth_people.cli.arguments import add_output, check_new
from depth_people.errors import InputError
from depth_people.runtime import quiet_and_single_threaded

if TYPE_CHECKING:
    from depth_people.writing.report.census import Summary


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "results", type=Path, metavar="RESULTS", help="the folder that `run` wrote, or its people.jsonl"
    )
    add_output(parser, "the folder for the tables and the plan")
    parser.add_argument(
        "--places",
        type=Path,
        metavar="TABLE",
        help="lines and zones to count at: CSV with the columns kind, name, x, y",
    )


def run(args: argparse.Namespace) -> None:
    """The report's files appear together, and only if all of them could be made."""
    quiet_and_single_threaded()
    from depth_people.datasets.place_table import read_places
    from depth_people.reading.people_file import best_ground_frame, read_frames
    from depth_people.writing.atomic import atomic_path
    from depth_people.writing.report.census import Census
    from depth_people.writing.report.places import Places
    from depth_people.writing.report.plan import write_plan
    from depth_people.writing.report.tables import HEADERS, ReportTables
    from depth_people.writing.result_folder import LINES, SURROUNDINGS
    from depth_people.writing.surroundings import read_surroundings

    lines = args.results / LINES if args.results.is_dir() else args.results
    if not lines.is_file():
        raise InputError(f"{lines}: no such file; `depth-people run` makes the results that a report is about")
    room = lines.with_name(SURROUNDINGS)
    surroundings = read_surroundings(room) if room.exists() and room.stat().st_size else None
    places = read_places(args.places) if args.places else Places()
    names = [*HEADERS, "summary.json", "plan.png"]
    for name in names:
        check_new(args.out / name, args.overwrite)

    with ExitStack() as stack:
        partial = {name: stack.enter_context(atomic_path(args.out / name)) for name in names}
        files = {name: stack.enter_context(partial[name].open("w", encoding="utf-8")) for name in HEADERS}
        census = Census(ReportTables(files), places, best_ground_frame(lines))
        census.take_in(read_frames(lines))
        if not census.summary.frames:
            raise InputError(f"{lines}: it holds no frame")
        partial["summary.json"].write_text(json.dumps(asdict(census.summary), indent=1))
        write_plan(partial["plan.png"], census.summary, census.paths, places, surroundings)
    _show(census.summary)
    print(f"The report is in {args.out}")


def _show(summary: "Summary") -> None:
    print(f"People: {summary.people} in {summary.duration_s:.1f} s, up to {summary.most_at_once} at once")
    if summary.people:
        print(f"Mean time in view: {summary.total_dwell_s / summary.people:.1f} s")
    for name, line in summary.lines.items():
        print(f"Line {name}: {line.to_left} crossed to its left, {line.to_right} to its right")
    for name, zone in summary.zones.items():
        print(f"Zone {name}: {zone.people} came, for {zone.total_s:.1f} s in all")
    print(f"Places are in the frame {summary.ground_frame}")
    if summary.frames_without_place:
        lacking = f"{summary.frames_without_place} of {summary.frames} frames"
        print(f"{lacking} had no floor or no transform to it; their people have no place")
