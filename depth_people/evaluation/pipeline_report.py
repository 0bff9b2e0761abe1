"""The results of `evaluate pipeline` as tables and plots."""

from typing import Any

from matplotlib.figure import Figure

from depth_people.evaluation.reports import Curves, markdown_table, plot_curves
from depth_people.evaluation.targets import Measure

_GROUPING_TITLES = {
    "by_posture": "posture",
    "by_distance_m": "distance (m, ± 0.5)",
    "by_camera_height": "camera height",
    "by_camera_pitch": "camera pitch",
}
_CALIBRATION_AXES = ("p_male", "share who are male")


def target_table(measures: list[Measure]) -> str:
    return markdown_table(_target_row(measure) for measure in measures)


def _target_row(measure: Measure) -> dict[str, Any]:
    target = ""
    if measure.at_least is not None:
        target = f"{measure.at_least:g} or more"
    elif measure.at_most is not None:
        target = f"{measure.at_most:g} or less"
    met = "no" if measure.missed else "yes"
    return {
        "data": measure.data,
        "measure": measure.name,
        "measured": "none" if measure.value is None else measure.value,
        "target": target,
        "met": met if measure.has_target else "",
        "note": measure.note,
    }


def group_tables(results: dict[str, Any]) -> list[str]:
    """The people by posture, distance and mounting. A false person is under the posture that was reported."""
    tables = []
    for grouping, title in _GROUPING_TITLES.items():
        rows = [
            {"data": data, title: group, **_group_cells(people)}
            for data, found in _data_sets(results).items()
            for group, people in found[grouping].items()
        ]
        if rows:
            tables.append(markdown_table(rows))
    return tables


def _group_cells(people: dict[str, Any]) -> dict[str, Any]:
    cells = {
        "people": people["true"],
        "found": people["found"],
        "recall": people.get("recall"),
        "false": people["false"],
        "posture right": people["posture"]["right"],
        "facing error (degrees)": people["facing"]["mean_error_deg"],
    }
    return {column: "" if value is None else value for column, value in cells.items()}


def pipeline_plots(results: dict[str, Any]) -> Figure | None:
    """A panel for each kind of curve that was measured; None if there is none."""
    gender = results.get("portraits", {})
    accuracy = "gender: balanced accuracy"
    all_panels: dict[tuple[str, str], Curves] = {
        ("distance (m)", "people: recall"): _by_distance(results, "recall"),
        ("distance (m)", "people: precision"): _by_distance(results, "precision"),
        ("distance (m)", accuracy): {"portraits": gender.get("by_distance_m", {})},
        ("heading (degrees; 0 faces the camera)", accuracy): {"portraits": gender.get("by_heading_deg", {})},
        _CALIBRATION_AXES: {"portraits": gender.get("calibration", {})},
    }
    panels = {labels: curves for labels, curves in all_panels.items() if any(curves.values())}
    if not panels:
        return None
    figure = plot_curves(panels)
    for labels, axes in zip(panels, figure.axes, strict=True):
        axes.set_ylim(min(axes.get_ylim()[0], 0.5), 1.02)  # so that small differences look small
        if labels == _CALIBRATION_AXES:
            axes.axline((0, 0), (1, 1), color="grey", linewidth=0.5)
    return figure


def _by_distance(results: dict[str, Any], share: str) -> Curves:
    return {
        data: {distance: people[share] for distance, people in found["by_distance_m"].items() if share in people}
        for data, found in _data_sets(results).items()
    }


def _data_sets(results: dict[str, Any]) -> dict[str, Any]:
    return dict(results.get("detection", {}).get("by_data_set", {}))
