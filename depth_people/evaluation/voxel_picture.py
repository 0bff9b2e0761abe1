"""A model's voxels drawn over a body."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse, Rectangle

from tessellation_gender import Model

_AWAY, _LEFT, _UP = 0, 1, 2  # the axes of a person's cloud
_HALF_WIDTH_M = 0.45
_HEIGHT_M = 2.0
_DENSITY_STEP_M = 0.005
_OUTLINED = 40


class _Ellipsoid(NamedTuple):
    centre: tuple[float, float, float]
    diameters: tuple[float, float, float]


# Of a mannequin 1.7 m tall, with only the left limbs.
_MANNEQUIN = {
    "head": _Ellipsoid((0.05, 0.0, 1.585), (0.19, 0.15, 0.23)),
    "neck": _Ellipsoid((0.06, 0.0, 1.46), (0.11, 0.11, 0.14)),
    "shoulders": _Ellipsoid((0.06, 0.0, 1.37), (0.17, 0.43, 0.15)),
    "trunk": _Ellipsoid((0.05, 0.0, 1.2), (0.23, 0.33, 0.52)),
    "hips": _Ellipsoid((0.06, 0.0, 0.93), (0.23, 0.35, 0.32)),
    "upper arm": _Ellipsoid((0.06, 0.21, 1.23), (0.1, 0.09, 0.38)),
    "forearm": _Ellipsoid((0.04, 0.24, 0.92), (0.08, 0.07, 0.38)),
    "thigh": _Ellipsoid((0.05, 0.09, 0.69), (0.16, 0.16, 0.54)),
    "shin": _Ellipsoid((0.08, 0.1, 0.26), (0.11, 0.11, 0.5)),
    "foot": _Ellipsoid((0.02, 0.1, 0.03), (0.25, 0.09, 0.06)),
}


def voxel_weights(model: Model) -> np.ndarray:
    """Each voxel's share of the spread of the trees' leaves."""
    spread_of_split = np.repeat(np.ptp(model.leaves, axis=1), model.splits.shape[1])
    voxel_of_split = model.columns[model.splits.ravel(), 0]
    weights = np.bincount(voxel_of_split, spread_of_split, len(model.voxels))
    return weights / (weights.sum() or 1)


def draw_voxels(model: Model) -> Figure:
    """From the sensor and from the side: the weightiest voxels, and how densely all the weight lies."""
    weights = voxel_weights(model)
    figure = Figure(figsize=(10, 5.9), constrained_layout=True)
    front_outlines, side_outlines, front_density, side_density = figure.subplots(1, 4, sharey=True)
    front_outlines.set_ylabel("z (m)")
    for across, outlines, density in ((_LEFT, front_outlines, front_density), (_AWAY, side_outlines, side_density)):
        lower = model.voxels[:, 0, [across, _UP]]
        upper = model.voxels[:, 1, [across, _UP]]
        _draw_mannequin(outlines, across, color="0.8")
        _draw_weightiest(outlines, lower, upper, weights)
        _draw_mannequin(density, across, color="0.4", fill=False, zorder=2)
        _draw_density(density, lower, upper, weights)
    return figure


def _draw_mannequin(axes: Axes, across: int, **style: Any) -> None:
    """`across` is the cloud's axis that runs across the panel."""
    for centre, diameters in _MANNEQUIN.values():
        places = {centre[across], -centre[across]} if across == _LEFT else {centre[across]}
        for place in places:
            axes.add_patch(Ellipse((place, centre[_UP]), diameters[across], diameters[_UP], linewidth=0.5, **style))
    if across == _LEFT:
        axes.set(xlim=(_HALF_WIDTH_M, -_HALF_WIDTH_M), xlabel="y, left (m)")
    else:
        axes.set(xlim=(-_HALF_WIDTH_M, _HALF_WIDTH_M), xlabel="x, away (m)")
    axes.set(ylim=(0, _HEIGHT_M), aspect=1)


def _draw_weightiest(axes: Axes, lower: np.ndarray, upper: np.ndarray, weights: np.ndarray) -> None:
    """`lower` and `upper` (voxels, 2) are the corners, across and up. The weightier, the thicker the line."""
    weightiest = np.argsort(-weights)[:_OUTLINED]
    for voxel in weightiest:
        width, height = upper[voxel] - lower[voxel]
        thickness = 0.3 + 1.5 * weights[voxel] / (weights.max() or 1)
        axes.add_patch(Rectangle(lower[voxel], width, height, fill=False, color="C0", linewidth=thickness, zorder=2))
    axes.set_title(f"{len(weightiest)} weightiest voxels", fontsize="medium")


def _draw_density(axes: Axes, lower: np.ndarray, upper: np.ndarray, weights: np.ndarray) -> None:
    """Each voxel's weight, spread evenly over its outline."""
    across = np.linspace(-_HALF_WIDTH_M, _HALF_WIDTH_M, round(2 * _HALF_WIDTH_M / _DENSITY_STEP_M) + 1)
    up = np.linspace(0, _HEIGHT_M, round(_HEIGHT_M / _DENSITY_STEP_M) + 1)
    left, bottom = lower.T
    right, top = upper.T
    covers_column = (left[:, None] <= across) & (across < right[:, None])
    covers_row = (bottom[:, None] <= up) & (up < top[:, None])
    weight_per_area = weights / ((right - left) * (top - bottom))
    density = (covers_row.T * weight_per_area) @ covers_column
    axes.pcolormesh(across, up, density, cmap="Blues", rasterized=True)
    axes.set_title(f"weight of all {len(weights)}", fontsize="medium")
