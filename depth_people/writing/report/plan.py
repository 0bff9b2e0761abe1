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
_PLACE_COLOUR = "#1b3a6b"
_TEXT_PLATE = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 1.5}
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
    for zone in places.zones:
        _draw_zone(axes, zone, summary.zones[zone.name])
    for line in places.lines:
        _draw_line(axes, line, summary.lines[line.name])
    for person_id, points in paths.items():
        _draw_path(axes, person_id, points, with_id=len(paths) <= _MOST_IDS_SHOWN)
    axes.plot([], [], "o-", color="#555555", markevery=[], label="a path, which ends at its dot")
    _finish(axes, summary, paths_drawn=len(paths))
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
    axes.fill(*corners.T, color=_PLACE_COLOUR, alpha=0.1)
    axes.fill(*corners.T, edgecolor=_PLACE_COLOUR, fill=False, linestyle="--")
    top = corners[:, 0].mean(), corners[:, 1].max()
    _write(axes, f"{zone.name}: {_people(totals.people)}, {totals.total_s:.0f} s", top, "bottom")


def _draw_line(axes: Axes, line: CountingLine, totals: LineTotals) -> None:
    """Each direction has an arrow, with its count at the tip."""
    start = np.array(line.start)
    end = np.array(line.end)
    ahead = np.array(line.direction)
    left = np.array([-ahead[1], ahead[0]])
    axes.plot(*np.transpose([start, end]), color=_PLACE_COLOUR, linewidth=2.5)
    _write(axes, line.name, start - 0.15 * ahead, "center")
    for name, count, step in (("to_left", totals.to_left, left), ("to_right", totals.to_right, -left)):
        tip = end + _ARROW_M * step
        axes.annotate("", tuple(tip), tuple(end), arrowprops={"arrowstyle": "->", "color": _PLACE_COLOUR})
        _write(axes, f"{name}\n{count}", tip + 0.7 * _ARROW_M * step, "center")


def _write(axes: Axes, text: str, point: Point | np.ndarray, vertical: str) -> None:
    x, y = point
    axes.text(x, y, _literal(text), color=_PLACE_COLOUR, ha="center", va=vertical, bbox=_TEXT_PLATE, zorder=5)
    axes.update_datalim([(x, y)])


def _finish(axes: Axes, summary: Summary, paths_drawn: int) -> None:
    title = f"{_people(summary.people)} in {summary.duration_s:.0f} s"
    if paths_drawn == MOST_PATHS_DRAWN < summary.people:
        title += f"; the {paths_drawn} longest paths"
    if summary.frames_without_place == summary.frames:
        title += "; no paths, because no frame had a floor"
    axes.set_title(title)
    axes.set_xlabel(_literal(f"x in {summary.ground_frame}, metres"))
    axes.set_ylabel("y, metres")
    axes.set_aspect("equal", adjustable="datalim")
    axes.autoscale_view()
    axes.grid(color="black", alpha=0.12)
    axes.legend(loc="upper left")


def _people(count: int) -> str:
    return "1 person" if count == 1 else f"{count} people"


def _literal(text: str) -> str:
    """Matplotlib takes what stands between dollar signs for a formula."""
    return text.replace("$", r"\$")
