"""Cloth that hangs from a body."""

import numpy as np
from scipy.ndimage import gaussian_filter

from depth_people.simulation.mesh import Mesh, loft, vertex_normals, waves

_SIDES, _ROW_M = 32, 0.025


def drape(points: np.ndarray, top: float, hem: float, ease: float, taper: float, rng: np.random.Generator) -> Mesh:
    """A tube of cloth round `points`, from `top` down to `hem`.

    It spans hollows, stands `ease` off the body, and below a bulge comes in by at most `taper` metres a metre.
    """
    rows = max(int((top - hem) / _ROW_M), 2) + 1
    heights = np.linspace(top, hem, rows)
    inside = points[(points[:, 2] <= top) & (points[:, 2] >= hem)]
    row_of = np.rint((top - inside[:, 2]) / (top - hem) * (rows - 1)).astype(int)
    angles = np.arange(_SIDES) * 2 * np.pi / _SIDES
    outward = np.c_[np.cos(angles), np.sin(angles)]
    reach, along = np.full((rows, _SIDES), -np.inf), inside[:, :2] @ outward.T  # each slice's support function
    for row in np.unique(row_of):
        reach[row:] = np.maximum(
            reach[row:], along[row_of == row].max(0) - taper * (heights[row] - heights[row:, None])
        )
    reach[: row_of.min()] = reach[row_of.min()]
    reach = gaussian_filter(reach, 0.7, mode=("nearest", "wrap")) + ease * np.minimum(np.arange(rows) / 3, 1)[:, None]
    turning = (np.roll(reach, -1, axis=1) - np.roll(reach, 1, axis=1)) * _SIDES / (4 * np.pi)
    outline = reach[..., None] * outward + turning[..., None] * np.c_[-outward[:, 1], outward[:, 0]]
    tube = loft(np.dstack([outline, np.repeat(heights[:, None], _SIDES, axis=1)])[::-1])
    folds = waves(tube.vertices, (0.12, 0.12, rng.uniform(0.12, 0.6)), rng) * (0.001 + 0.2 * ease)
    return Mesh(tube.vertices + folds[:, None] * vertex_normals(tube), tube.faces)
