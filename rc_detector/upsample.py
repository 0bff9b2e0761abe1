"""From a label for each cell to a label for each pixel, with outlines as sharp as the depth's."""

import numpy as np
from numpy import int32, uint64

from rc_detector.compiling import inlined, kernel
from rc_detector.grid import Grid, tolerance_mm

# A cell's key holds its depth above its label, so that one comparison finds the label of the nearest cell.
_LABEL_BITS, _LABEL = 8, 255
_HOLE_MM = 1 << 20
_WIDEST_GAP = 6  # unlabelled cells within a run: to start another takes as long as to cross these
_VECTOR = 8  # pixels


def upsample(labels: np.ndarray, grid: Grid, depth_mm: np.ndarray) -> np.ndarray:
    """uint8 like `depth_mm`, from uint8 labels like `grid.depth`.

    A pixel takes the label of whichever of the four cells round it is nearest in depth; 0 if none is near.
    """
    out = np.zeros(depth_mm.shape, np.uint8)
    keys = np.empty((2, depth_mm.shape[1] + 3 * grid.stride), np.int32)
    _upsample(labels, grid.depth, grid.stride, depth_mm, keys, out)
    return out


@kernel
def _upsample(
    labels: np.ndarray, depth: np.ndarray, stride: int, depth_mm: np.ndarray, keys: np.ndarray, out: np.ndarray
) -> None:
    """Between two rows of cells, their keys are repeated for every pixel, so that a run is one loop over vectors."""
    rows, columns = labels.shape
    height, width = depth_mm.shape
    start = stride // 2
    for row in range(-1, rows):
        above, below = max(row, 0), min(row + 1, rows - 1)
        end = 0
        while True:
            first, end = _next_run(labels, above, below, end)
            if first == columns:
                break
            left = max((first - 1) * stride + start, 0)
            right = end * stride + start if end < columns else width
            right = min(right + (left - right) % _VECTOR, width)
            for side in range(2):
                _repeat_keys(labels, depth, below if side else above, stride, first, right, keys[side])
            before, after = left + stride - start, left + 2 * stride - start
            corners = keys[0, before:], keys[0, after:], keys[1, before:], keys[1, after:]
            for v in range(max(row * stride + start, 0), (row + 1) * stride + start if row + 1 < rows else height):
                _label_run(depth_mm[v, left:right], corners, out[v, left:right])


@inlined
def _next_run(labels: np.ndarray, above: int, below: int, column: int) -> tuple[int, int]:
    """From this column on, the first and the end of some that have a label in either row; the width if none has."""
    first = end = labels.shape[1]
    while column < labels.shape[1] and column - end < _WIDEST_GAP:
        if labels[uint64(above), uint64(column)] | labels[uint64(below), uint64(column)]:
            first, end = min(first, column), column + 1
        column += 1
    return first, end


@inlined
def _repeat_keys(
    labels: np.ndarray, depth: np.ndarray, row: int, stride: int, first: int, right: int, keys: np.ndarray
) -> None:
    """From the cell before column `first` to past the pixel `right`. The keys begin with column -1, a copy of 0."""
    end = (right - 1) // stride + 3
    for place in range(first, end):
        cell = uint64(row), uint64(min(max(place - 1, 0), labels.shape[1] - 1))
        keys[uint64(place * stride)] = (depth[cell] or _HOLE_MM) << _LABEL_BITS | labels[cell]
    for copy in range(1, stride):
        for at in range(first * stride, end * stride, stride):
            keys[uint64(at + copy)] = keys[uint64(at)]


@inlined
def _label_run(readings: np.ndarray, corners: tuple[np.ndarray, ...], out: np.ndarray) -> None:
    """`corners` are the keys of each pixel's four cells."""
    a, b, c, d = corners
    for u in range(len(readings)):
        z = int32(readings[u])
        limit = int32(int32(np.float32(2) * tolerance_mm(readings[u])) << _LABEL_BITS)
        best = _nearer(_nearer(_nearer(_nearer(limit, z, a[u]), z, b[u]), z, c[u]), z, d[u])
        out[u] = best & _LABEL if z else 0


@inlined
def _nearer(best: int32, z: int32, key: int32) -> int32:
    """The lesser of `best` and this cell's rank, which is a key with the distance to `z` in place of the depth."""
    apart = int32(int32(key & ~_LABEL) - int32(z << _LABEL_BITS))
    rank = int32(int32(-apart if apart < 0 else apart) | key & _LABEL)
    return rank if rank < best else best
