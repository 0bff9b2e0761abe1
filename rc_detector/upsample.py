"""From a label for each cell to a label for each pixel, with outlines as sharp as the depth's."""

import numpy as np
from numba import njit

from rc_detector.grid import Grid, tolerance_mm


def upsample(labels: np.ndarray, grid: Grid, depth_mm: np.ndarray) -> np.ndarray:
    """uint8 like `depth_mm`, from uint8 labels like `grid.depth`. A pixel with no reading is 0."""
    out = np.zeros(depth_mm.shape, np.uint8)
    _upsample(labels, grid.depth, grid.links, grid.stride, depth_mm, out)
    return out


@njit(cache=True, nogil=True)
def _upsample(
    labels: np.ndarray, depth: np.ndarray, links: np.ndarray, stride: int, depth_mm: np.ndarray, out: np.ndarray
) -> None:
    """Visit the tiles between four cells. Those with one label and surface are filled, the rest go pixel by pixel."""
    rows, columns = labels.shape
    height, width = depth_mm.shape
    start = stride // 2
    for row in range(-1, rows):
        v0, v1 = np.uint64(max(row, 0)), np.uint64(min(row + 1, rows - 1))
        top, bottom = max(row * stride + start, 0), (row + 1) * stride + start if row + 1 < rows else height
        for column in range(-1, columns):
            u0, u1 = np.uint64(max(column, 0)), np.uint64(min(column + 1, columns - 1))
            a, b, c, d = labels[v0, u0], labels[v0, u1], labels[v1, u0], labels[v1, u1]
            if not a | b | c | d:
                continue
            left = max(column * stride + start, 0)
            right = (column + 1) * stride + start if column + 1 < columns else width
            plain = a == b == c == d and links[0, v0, u0] & links[0, v1, u0] & links[1, v0, u0]
            corners = (_key(depth[v0, u0], a), _key(depth[v0, u1], b), _key(depth[v1, u0], c), _key(depth[v1, u1], d))
            limit = np.int64(
                2
                * tolerance_mm(
                    max(
                        depth[v0, u0] * (a > 0),
                        depth[v0, u1] * (b > 0),
                        depth[v1, u0] * (c > 0),
                        depth[v1, u1] * (d > 0),
                    )
                )
            )
            for v in range(np.uint64(top), np.uint64(bottom)):
                for u in range(np.uint64(left), np.uint64(right)):
                    z = depth_mm[v, u]
                    out[v, u] = (a if plain else _nearest_label(z, corners, limit)) * (z > 0)


@njit(inline="always")
def _key(depth_mm: int, label: int) -> tuple[int, int]:
    return np.int64(depth_mm) if depth_mm else np.int64(1 << 20), np.int64(label)


@njit(inline="always")
def _nearest_label(z: int, corners: tuple[tuple[int, int], ...], limit: int) -> int:
    """The label of the corner that is nearest in depth, or 0 if none is within the limit."""
    best = limit << 8
    for depth_mm, label in corners:
        best = min(best, abs(depth_mm - np.int64(z)) << 8 | label)
    return np.uint8(best & 255)
