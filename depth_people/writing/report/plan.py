"""plan.png: paths, lines and zones, on the room as seen from above."""

import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from depth_people.reading.people_file import FLOOR_FRAME
from depth_people.writing.drawing import colour_of
from depth_people.writing.report.census import MOST_PATHS_DRAWN, LineTotals, Summary, ZoneTotals
from depth_people.writing.report.places import CountingLine, Places, Point, Zone
from depth_people.writing.surroundings import Cell, Surroundings

_SIZE_INCHES = 9, 7
_DPI = 110
_MOST_IDS_SHOWN = 30
_DARKER = 0.8  # the video's colours are for a dark ground
_ARROW_M = 0.45
_PLACE_COLOUR = 0.1, 0.1, 0.15
_MOST_LEGEND_ROWS = 14  # more would cover the plan; summary.json has every total
_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


def write_plan(
    path: Path, summary: Summary, paths: Mapping[int, list[Point]], places: Places, surroundings: Surroundings | None
) -> None:
    """The axes are those of the report's frame, so that lines and zones can be read off them."""
    figure = Figure(figsize=_SIZE_INCHES, dpi=_DPI, constrained_layout=True)
    axes = figure.add_subplot()
    if surroundings and surroundings.ground_frame == summary.ground_frame:
        _draw_cells(axes, surroundings.floor, surroundings.cell_m, "#eceff2")
        _draw_cells(axes, surroundings.obstacles, surroundings.cell_m, "#9aa1aa")
        if summary.ground_frame != FLOOR_FRAME and surroundings.camera:
            cameras = (np.array(surroundings.camera) + 0.5) * surroundings.cell_m
            axes.plot(*cameras.T, "ks", markersize=4, label="camera")
    if summary.ground_frame == FLOOR_FRAME:
        axes.plot(0, 0, "k<", markersize=11, label="camera, looking along x")
    axes.plot([], [], "o-", color="#555555", label="a path, which ends at its dot")
    for zone in places.zones:
        _draw_zone(axes, zone, summary.zones[zone.name])
    for line in places.lines:
        _draw_line(axes, line, summary.lines[line.name])
    for person_id, points in paths.items():
        _draw_path(axes, person_id, points, with_id=len(paths) <= _MOST_IDS_SHOWN)
    _finish(axes, summary, paths_drawn=len(paths), caption=surroundings.caption if surroundings else "")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")  # such letters show as boxes
        figure.savefig(path)


def _draw_cells(axes: Axes, cells: list[Cell], cell_m: float, colour: str) -> None:
    if cells:
        squares = (np.array(cells)[:, None] + _SQUARE) * cell_m
        axes.add_collection(PolyCollection(squares, facecolors=colour, linewidths=0, antialiaseds=False, zorder=0))


def _draw_path(axes: Axes, person_id: int, points: list[Point], with_id: bool) -> None:
    red, green, blue = (_DARKER * value for value in colour_of(person_id))
    colour = red, green, blue
    width = 1.8 if with_id else 0.7
    axes.plot(*np.transpose(points), "o-", color=colour, linewidth=width, markevery=[-1], markersize=3 * width)
    if with_id:
        axes.annotate(str(person_id), points[-1], (4, 4), textcoords="offset points", color=colour, weight="bold")


def _draw_zone(axes: Axes, zone: Zone, totals: ZoneTotals) -> None:
    corners = np.array(zone.corners)
    label = _literal(f"zone {zone.name}: {_people(totals.people)}, {totals.total_s:.1f} s in all")
    axes.fill(*corners.T, facecolor=(*_PLACE_COLOUR, 0.1), edgecolor=_PLACE_COLOUR, linestyle="--", label=label)
    _write_above(axes, zone.name, (corners[:, 0].mean(), corners[:, 1].max()))


def _draw_line(axes: Axes, line: CountingLine, totals: LineTotals) -> None:
    """With an arrow to its left."""
    ends = np.array([line.start, line.end])
    label = _literal(f"line {line.name}: {totals.to_left} with its arrow (to_left), {totals.to_right} against it")
    axes.plot(*ends.T, color=_PLACE_COLOUR, linewidth=2.5, label=label)
    x, y = ends.mean(axis=0)
    ahead_x, ahead_y = line.direction
    tip = x - _ARROW_M * ahead_y, y + _ARROW_M * ahead_x
    axes.annotate("", tip, (x, y), arrowprops={"arrowstyle": "-|>", "color": _PLACE_COLOUR, "shrinkA": 0})
    axes.update_datalim([tip])
    _write_above(axes, line.name, max(line.start, line.end, key=lambda end: end[1]))


def _write_above(axes: Axes, text: str, point: Point) -> None:
    axes.annotate(_literal(text), point, (0, 4), textcoords="offset points", color=_PLACE_COLOUR, ha="center")


def _finish(axes: Axes, summary: Summary, paths_drawn: int, caption: str) -> None:
    title = f"{_people(summary.people)} in {summary.duration_s:.0f} s"
    if paths_drawn == MOST_PATHS_DRAWN < summary.people:
        title += f"; the {paths_drawn} longest paths"
    if summary.frames_without_place == summary.frames:
        title += "; no paths, because no frame had a floor"
    axes.set_title(_literal(f"{caption}: {title}" if caption else title))
    axes.set_xlabel(_literal(f"x in {summary.ground_frame}, metres"))
    axes.set_ylabel("y, metres")
    axes.set_aspect("equal", adjustable="datalim")
    axes.autoscale_view()
    axes.grid(color="black", alpha=0.12)
    handles, labels = axes.get_legend_handles_labels()
    axes.legend(handles[:_MOST_LEGEND_ROWS], labels[:_MOST_LEGEND_ROWS], loc="upper left", fontsize="small")


def _people(count: int) -> str:
    return "1 person" if count == 1 else f"{count} people"


def _literal(text: str) -> str:
    """Matplotlib takes what stands between dollar signs for a formula."""
    return text.replace("$", r"\$")
