"""The study's tables and plots."""

from collections.abc import Mapping
from typing import Any

from matplotlib.figure import Figure

from depth_people.evaluation.reports import markdown_table, plot_curves
from experiments.masks.study import Runs

_COLOURS = {"RC": "C0", "PC": "C1"}


def largest_forest(sizes: Mapping[str, Any]) -> dict[str, float]:
    return sizes[max(sizes, key=int)]


def tasks_table(tasks: Mapping[str, Runs]) -> str:
    return markdown_table(
        {"task": task, "features": kind} | {key.replace("_", " "): v for key, v in largest_forest(sizes).items()}
        for task, runs in tasks.items()
        for kind, sizes in runs.items()
    )


def tasks_plots(tasks: Mapping[str, Runs], data: str) -> Figure:
    """F1 and AUC against the size of the forest, with a column for each task."""
    panels = {
        (f"trees ({task})", label): {
            kind: {size: found[key] for size, found in sizes.items()} for kind, sizes in runs.items()
        }
        for key, label in (("f1", "F1"), ("auc", "AUC"))
        for task, runs in tasks.items()
    }
    figure = plot_curves(panels, columns=len(tasks))
    figure.suptitle(f"Our rerun, on {data}")
    return figure


def changes_table(changes: Mapping[str, Mapping[str, Runs]]) -> str:
    rows = []
    for task, trials in changes.items():
        for change, runs in trials.items():
            row: dict[str, Any] = {"task": task, "change": change}
            for key in ("f1", "auc", "leaves"):
                row |= {f"{kind} {key}": largest_forest(sizes)[key] for kind, sizes in runs.items()}
            rows.append(row)
    return markdown_table(rows)


def changes_plot(changes: Mapping[str, Mapping[str, Runs]]) -> Figure:
    """A row for each change, with a dot at the F1 of each kind of feature and a line at its F1 without a change."""
    names = list(dict.fromkeys(name for trials in changes.values() for name in trials))
    figure = Figure(figsize=(11, 0.27 * len(names) + 1.2), constrained_layout=True)
    panels = figure.subplots(1, len(changes), sharey=True, squeeze=False)[0]
    for axes, (task, trials) in zip(panels, changes.items(), strict=True):
        for kind, colour in _COLOURS.items():
            scores = [largest_forest(runs[kind])["f1"] for runs in trials.values()]
            axes.axvline(scores[0], color=colour, alpha=0.4)
            axes.plot(scores, [names.index(name) for name in trials], "o", color=colour, label=kind)
        axes.set(title=task, xlabel="F1", xlim=(0, 1), yticks=range(len(names)), yticklabels=names)
        axes.grid(alpha=0.3)
    panels[0].invert_yaxis()
    panels[-1].legend(loc="upper left")
    figure.suptitle("Our rerun on simulated frames, with one thing changed at a time")
    return figure
