"""The figures that the bundled models are held to, beside what was measured."""

from collections.abc import Iterator
from typing import Any

from matplotlib.figure import Figure

from depth_people.evaluation.reports import markdown_table, plot_curves

_GROUP_TARGETS = {"equal_height": 0.85}


def _rows(results: dict[str, Any]) -> Iterator[tuple[str, float | None, float]]:
    """The measure, its value, and its target: negative for an upper limit."""
    if found := results.get("detection"):
        for name in ("recall", "precision"):
            yield f"people: {name}", found.get("people", {}).get(name), 0.95
        yield "person pixels: F1", found.get("person_pixels", {}).get("f1"), 0.92
        yield "head pixels: F1", found.get("head_pixels", {}).get("f1"), 0.85
    for name, floor in results.get("floor", {}).items():
        yield f"floor within 3 cm and 2 degrees, {name} frames", floor["right"], 0.95
    if found := results.get("portraits"):
        for group, accuracy in found["by_group"].items():
            yield f"gender, balanced accuracy: {group}", accuracy, _GROUP_TARGETS.get(group, 0.92)
        yield "gender: calibration error", found["calibration_error"], -0.05
        yield "gender: gap between recalls", max(found["recall"].values()) - min(found["recall"].values()), -0.05
    for scene, found in results.get("agreement", {}).items():
        yield f"gender: agreement with the reference on {scene} ({found['verdict']})", found["agreement"], 0.85
    if found := results.get("sequences"):
        yield "simulated tracks: right label after 2 s (unknown is wrong)", found["label_right"], 0.96
        yield "simulated tracks: id switches a crossing", found["switches_per_crossing"], -0.02


def target_table(results: dict[str, Any]) -> str:
    return markdown_table(
        {
            "measure": name,
            "measured": value,
            "target": f"{target:g} or more" if target > 0 else f"{-target:g} or less",
            "met": "yes" if (value >= target if target > 0 else value <= -target) else "no",
        }
        for name, value, target in _rows(results)
        if value is not None
    )


def target_plots(results: dict[str, Any]) -> Figure:
    bins, gender = results.get("detection", {}).get("by_distance_m", {}), results.get("portraits", {})
    detection = {
        name: {x: found[name] for x, found in bins.items() if found["true"] and name in found}
        for name in ("recall", "precision")
    }
    figure = plot_curves(
        {
            ("distance (m)", "gender: balanced accuracy"): {"recall": gender.get("by_distance_m", {})},
            ("heading (degrees; 0 faces the camera)", "gender: balanced accuracy"): {
                "recall": gender.get("by_heading_deg", {})
            },
            ("p_male", "share who are male"): {"recall": gender.get("calibration", {})},
            ("distance (m)", "people"): detection,
        }
    )
    figure.axes[2].axline((0, 0), (1, 1), color="grey", linewidth=0.5)
    for axes in (*figure.axes[:2], figure.axes[3]):
        axes.set_ylim(0.5, 1.01)
    return figure
