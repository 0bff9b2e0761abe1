"""A model's voxels drawn over a body."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse, Rectangle

from tessellation_gender import Model

# A 1.7 m mannequin's left half, as ellipsoids: centre x, y, z, and diameters.
_MANNEQUIN = (
    (0.05, 0.0, 1.585, 0.19, 0.15, 0.23),
    (0.06, 0.0, 1.46, 0.11, 0.11, 0.14),
    (0.06, 0.0, 1.37, 0.17, 0.43, 0.15),
    (0.05, 0.0, 1.2, 0.23, 0.33, 0.52),
    (0.06, 0.0, 0.93, 0.23, 0.35, 0.32),
    (0.06, 0.21, 1.23, 0.1, 0.09, 0.38),
    (0.04, 0.24, 0.92, 0.08, 0.07, 0.38),
    (0.05, 0.09, 0.69, 0.16, 0.16, 0.54),
    (0.08, 0.1, 0.26, 0.11, 0.11, 0.5),
    (0.02, 0.1, 0.03, 0.25, 0.09, 0.06),
)
_OUTLINED = 40


def voxel_weights(model: Model) -> np.ndarray:
    """Each voxel's share of the spread of the trees' leaves."""
    spreads = np.repeat(np.ptp(model.leaves, axis=1), model.splits.shape[1])
    weights = np.bincount(model.columns[model.splits.ravel(), 0], spreads, len(model.voxels))
    return weights / (weights.sum() or 1)


def draw_voxels(model: Model) -> Figure:
    """From the sensor and from the side: the weightiest voxels, and how densely all the weight lies."""
    figure, weights = Figure(figsize=(10, 5.9), constrained_layout=True), voxel_weights(model)
    panels = figure.subplots(1, 4, sharey=True)
    across, up = np.linspace(-0.45, 0.45, 181), np.linspace(0, 2, 401)
    for axis, label in ((1, "y, left (m)"), (0, "x, away (m)")):
        outlines, density = panels[1 - axis :: 2]
        lower, upper = model.voxels[:, 0, [axis, 2]], model.voxels[:, 1, [axis, 2]]
        for axes, style in ((outlines, {"color": "0.8"}), (density, {"fill": False, "color": "0.4", "zorder": 2})):
            for part in _MANNEQUIN:
                for centre in {part[axis], part[axis] * (1 - 2 * axis)}:
                    axes.add_patch(Ellipse((centre, part[2]), part[3 + axis], part[5], linewidth=0.5, **style))
            axes.set(xlim=(0.45, -0.45) if axis else (-0.45, 0.45), ylim=(0, 2), aspect=1, xlabel=label)
        for voxel in np.argsort(-weights)[:_OUTLINED]:
            size, width = upper[voxel] - lower[voxel], 0.3 + 1.5 * weights[voxel] / (weights.max() or 1)
            outlines.add_patch(Rectangle(lower[voxel], *size, fill=False, color="C0", linewidth=width, zorder=2))
        columns, rows = ((lower[:, k, None] <= at) & (at < upper[:, k, None]) for k, at in enumerate((across, up)))
        image = (rows.T * weights / (upper - lower).prod(axis=1)) @ columns
        density.pcolormesh(across, up, image, cmap="Blues", rasterized=True)
        outlines.set_title(f"{min(_OUTLINED, len(weights))} weightiest voxels", fontsize="medium")
        density.set_title(f"weight of all {len(weights)}", fontsize="medium")
    panels[0].set_ylabel("z (m)")
    return figure
