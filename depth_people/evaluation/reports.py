"""Results as Markdown tables, JSON and plots, in a folder."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from depth_people.writing.atomic import atomic_path

Curves = Mapping[str, Mapping[str, float]]  # a line's name -> x, as text -> y


def average(results: Sequence[Any]) -> Any:
    """The mean of nested dictionaries of numbers, key by key, over those that have the key."""
    if not isinstance(results[0], dict):
        return float(np.mean(results))
    keys = dict.fromkeys(key for result in results for key in result)
    return {key: average([result[key] for result in results if key in result]) for key in keys}


def markdown_table(rows: Iterable[Mapping[str, Any]]) -> str:
    """A column for every key. Numbers get three decimals; text is escaped."""
    listed = list(rows)
    header = list(dict.fromkeys(key for row in listed for key in row))
    lines = [
        map(_cell, header),
        ["---"] * len(header),
        *([_cell(row.get(key, "")) for key in header] for row in listed),
    ]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}" if abs(value) < 10 else f"{value:.0f}"
    return re.sub(r"([\\`*<>\[\]|&]|\b_|_\b)", r"\\\1", " ".join(str(value).split()))


def plot_curves(panels: Mapping[tuple[str, str], Curves], columns: int = 2) -> Figure:
    """A panel for each (x label, y label)."""
    rows = -(-len(panels) // columns)
    figure = Figure(figsize=(5 * columns + 2, 3.4 * rows), constrained_layout=True)
    lines = {}
    for index, ((x_label, y_label), curves) in enumerate(panels.items()):
        axes = figure.add_subplot(rows, columns, index + 1, xlabel=x_label, ylabel=y_label)
        axes.grid(alpha=0.3)
        for number, (name, curve) in enumerate(curves.items()):
            points = sorted((float(x), y) for x, y in curve.items())
            style: dict[str, Any] = {"color": f"C{number}", "linestyle": "-" if number < 10 else "--"}
            (lines[name.replace("$", r"\$")],) = axes.plot(*np.reshape(points, (-1, 2)).T, marker=".", **style)
    axes.legend(lines.values(), lines, loc="upper left", bbox_to_anchor=(1.02, 1), fontsize="small")
    return figure


def write_report(folder: Path, name: str, results: Any, table: str, figure: Figure) -> None:
    """`name`.json, .md and .png."""
    folder.mkdir(parents=True, exist_ok=True)
    for suffix, text in ((".json", json.dumps(results, indent=1)), (".md", table)):
        with atomic_path(folder / f"{name}{suffix}") as partial:
            partial.write_text(text, encoding="utf-8")
    with atomic_path(folder / f"{name}.png") as partial:
        figure.savefig(partial, dpi=90)


def attribute_table(results: Mapping[str, Any]) -> str:
    """The table of `attributes.measures` for some methods. Columns named for a sequence are balanced accuracies."""
    first = ("accuracy", "balanced_accuracy", "sd", "beyond_0.8_m", "auc")
    return markdown_table(
        {
            "method": name,
            **{key.replace("_", " "): found[key] for key in first if key in found},
            **{f"recall {label}": value for label, value in found["recall"].items()},
            **{f"on {sequence}": value for sequence, value in found["by_sequence"].items()},
        }
        for name, found in results.items()
    )


def attribute_plots(results: Mapping[str, Any]) -> Figure:
    """Balanced accuracy by distance and by heading."""
    axes = {"by_distance_m": "distance (m)", "by_heading_deg": "heading (degrees; 0 faces the camera)"}
    return plot_curves(
        {(label, "balanced accuracy"): {name: results[name][key] for name in results} for key, label in axes.items()}
    )
