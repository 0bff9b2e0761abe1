"""Results as Markdown tables, JSON and plots, in a folder."""

import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from depth_people.writing.atomic import atomic_path

Curves = Mapping[str, Mapping[str, float]]  # a line's name -> x, as text -> y
_MARKDOWN_SIGNS = re.compile(r"([\\`*<>\[\]|&]|\b_|_\b)")  # an underscore inside a word means nothing
_COLOURS = 10  # in Matplotlib's cycle; further lines are dashed
_OVERALL_MEASURES = ("accuracy", "balanced_accuracy", "sd", "beyond_0.8_m", "auc")


def average(results: Sequence[Any]) -> Any:
    """The mean of nested dictionaries of numbers, key by key, over those that have the key."""
    if not isinstance(results[0], dict):
        return float(np.mean(results))
    keys = dict.fromkeys(key for result in results for key in result)
    return {key: average([result[key] for result in results if key in result]) for key in keys}


def markdown_table(rows: Iterable[Mapping[str, Any]]) -> str:
    """A column for every key. Numbers get three decimals, and fewer from 10 up; text is escaped."""
    listed = list(rows)
    columns = list(dict.fromkeys(key for row in listed for key in row))
    lines = [[_cell(column) for column in columns], ["---"] * len(columns)]
    for row in listed:
        lines.append([_cell(row.get(column, "")) for column in columns])
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def _cell(value: Any) -> str:
    if not isinstance(value, float):
        one_line = " ".join(str(value).split())
        return _MARKDOWN_SIGNS.sub(r"\\\1", one_line)
    if abs(value) < 10:
        return f"{value:.3f}"
    return f"{value:.1f}" if abs(value) < 100 else f"{value:.0f}"


def plot_curves(panels: Mapping[tuple[str, str], Curves], columns: int = 2) -> Figure:
    """A panel for each (x label, y label), and one legend: a name has the same line in all of them."""
    columns = min(columns, len(panels))
    rows = math.ceil(len(panels) / columns)
    figure = Figure(figsize=(5 * columns + 2, 3.4 * rows), constrained_layout=True)
    names = list(dict.fromkeys(name for curves in panels.values() for name in curves))
    lines = {}
    for place, ((x_label, y_label), curves) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(rows, columns, place, xlabel=x_label, ylabel=y_label)
        axes.grid(alpha=0.3)
        for name, curve in curves.items():
            number = names.index(name)
            dashes = "-" if number < _COLOURS else "--"
            xs = sorted(curve, key=float)
            ys = [curve[x] for x in xs]
            (line,) = axes.plot([float(x) for x in xs], ys, marker=".", color=f"C{number}", linestyle=dashes)
            lines[name.replace("$", r"\$")] = line  # a bare dollar sign would start a formula
    top_right = figure.axes[columns - 1]
    top_right.legend(lines.values(), lines, loc="upper left", bbox_to_anchor=(1.02, 1), fontsize="small")
    return figure


def write_report(folder: Path, name: str, results: Any, table: str, figure: Figure | None) -> None:
    """`name`.json, .md and, if there is a figure, .png."""
    folder.mkdir(parents=True, exist_ok=True)
    for suffix, text in ((".json", json.dumps(results, indent=1)), (".md", table)):
        with atomic_path(folder / f"{name}{suffix}") as partial:
            partial.write_text(text, encoding="utf-8")
    picture = folder / f"{name}.png"
    if figure is None:
        picture.unlink(missing_ok=True)  # an earlier report's would pass for this one's
        return
    with atomic_path(picture) as partial:
        figure.savefig(partial, dpi=90)


def attribute_table(results: Mapping[str, Any]) -> str:
    """The table of `gender_metrics.measures` for some methods. Columns named for a sequence are balanced accuracies."""
    rows = []
    for method, found in results.items():
        row = {"method": method}
        row |= {key.replace("_", " "): found[key] for key in _OVERALL_MEASURES if key in found}
        row |= {f"recall {label}": recall for label, recall in found["recall"].items()}
        row |= {f"on {sequence}": accuracy for sequence, accuracy in found["by_sequence"].items()}
        rows.append(row)
    return markdown_table(rows)


def attribute_plots(results: Mapping[str, Any]) -> Figure:
    """Balanced accuracy by distance and by heading."""
    x_labels = {"by_distance_m": "distance (m)", "by_heading_deg": "heading (degrees; 0 faces the camera)"}
    panels = {}
    for key, x_label in x_labels.items():
        panels[x_label, "balanced accuracy"] = {method: found[key] for method, found in results.items()}
    return plot_curves(panels)
