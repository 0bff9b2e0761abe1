"""Sets of axis-parallel voxels. A set is a float32 array (n, 2, 3) of lower and upper corners in metres."""

import itertools
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import ArrayLike

BOUNDS = ((-0.3, -0.3, 0.0), (0.3, 0.3, 1.8))
SCALES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
PROPORTIONS = (*((1, 1, long) for long in (1, 1.25, 2, 2.5, 3, 4, 5, 6, 8, 10)), (2, 2, 3), (4, 4, 2), (4, 4, 3))
PROTRUSION_M = 0.25
_ROUNDING = 1e-6


def tessellations(
    bounds: ArrayLike = BOUNDS,
    scales: Iterable[float] = SCALES,
    proportions: Iterable[tuple[float, float, float]] = PROPORTIONS,
    protrusion_m: float = PROTRUSION_M,
) -> Iterator[np.ndarray]:
    """The paper's Algorithm 1: a grid, and the same shifted by half a voxel, for each voxel size that fits."""
    extent = np.ptp(np.asarray(bounds), axis=0)
    shapes = sorted({shape for proportion in proportions for shape in itertools.permutations(proportion)})
    sizes = {tuple(np.round(np.multiply(scale, shape), 6)) for scale in scales for shape in shapes}
    for size in np.array(sorted(sizes)):
        if np.all(_cells(extent, size) * size - extent < protrusion_m - _ROUNDING):
            yield regular_grid(size, bounds)
            yield regular_grid(size, bounds, shifted=True)


def regular_grid(size: ArrayLike, bounds: ArrayLike = BOUNDS, shifted: bool = False) -> np.ndarray:
    """Face-to-face voxels that stand on the bottom of `bounds` and are centred on it in x and y.

    The shifted grid has its voxels' centres on the inner corners of the other. Along an axis with one voxel it stays.
    """
    lower, upper = np.asarray(bounds, float)
    size = np.broadcast_to(np.asarray(size, float), 3)
    cells = _cells(upper - lower, size)
    origin = np.append(((lower + upper - cells * size) / 2)[:2], lower[2])
    if shifted:
        origin, cells = origin + (cells > 1) * size / 2, np.maximum(cells - 1, 1)
    corners = origin + np.indices(cells.tolist()).reshape(3, -1).T * size
    return np.round(np.stack([corners, corners + size], axis=1), 6).astype(np.float32)


def blocks(*axes: tuple[ArrayLike, Iterable[int]]) -> np.ndarray:
    """Every box of whole cells in an uneven grid. Each axis gives its faces, and how many cells a box may span."""
    intervals = []
    for faces, spans in axes:
        along = np.round(np.asarray(faces, float), 6)
        intervals.append([pair for span in spans for pair in zip(along[:-span], along[span:], strict=True)])
    return np.array(list(itertools.product(*intervals)), np.float32).transpose(0, 2, 1)


def distinct_voxels(sets: Iterable[np.ndarray]) -> np.ndarray:
    """The union of voxel sets."""
    return np.unique(np.concatenate(list(sets)), axis=0)


def _cells(extent: np.ndarray, size: np.ndarray) -> np.ndarray:
    return np.ceil(extent / size - _ROUNDING).astype(int)
