"""From a label for each cell to a label for each pixel, with outlines as sharp as the depth's."""

from typing import Any

import numpy as np
from numba import njit

from rc_detector.grid import DOWN, RIGHT, Grid, tolerance_mm


def upsample(labels: np.ndarray, grid: Grid, depth_mm: np.ndarray) -> np.ndarray:
    """uint8 like `depth_mm`, from uint8 labels like `grid.depth`. A pixel with no reading is 0."""
    out = np.zeros(depth_mm.shape, np.uint8)
    _upsample(labels, grid.depth, grid.links, grid.stride, depth_mm, out)
    return out


@njit(cache=True, nogil=True)
def _upsample(
    labels: np.ndarray, depth: np.ndarray, links: np.ndarray, stride: int, depth_mm: np.ndarray, out: np.ndarray
) -> None:
    """Visit the tiles between four cells. Runs with one label and surface are filled; the rest go pixel by pixel."""
    rows, columns = labels.shape
    height, width = depth_mm.shape
    start, plain = stride // 2, np.empty(width, np.uint8)
    for row in range(-1, rows):
        v0, v1 = np.uint64(max(row, 0)), np.uint64(min(row + 1, rows - 1))
        top, bottom = max(row * stride + start, 0), (row + 1) * stride + start if row + 1 < rows else height
        plain[:] = 0
        any_plain = False
        for column in range(-1, columns):
            u0, u1 = np.uint64(max(column, 0)), np.uint64(min(column + 1, columns - 1))
            a, b, c, d = labels[v0, u0], labels[v0, u1], labels[v1, u0], labels[v1, u1]
            if not a | b | c | d:
                continue
            left = np.uint64(max(column * stride + start, 0))
            right = np.uint64((column + 1) * stride + start if column + 1 < columns else width)
            if (a == b) & (b == c) & (c == d) & links[RIGHT, v0, u0] & links[RIGHT, v1, u0] & links[DOWN, v0, u0]:
                for u in range(left, right):
                    plain[u] = a
                any_plain = True
                continue
            za, zb, zc, zd = depth[v0, u0], depth[v0, u1], depth[v1, u0], depth[v1, u1]
            limit = np.int64(2 * tolerance_mm(max(za * (a > 0), zb * (b > 0), zc * (c > 0), zd * (d > 0)))) << 8
            for v in range(np.uint64(top), np.uint64(bottom)):
                for u in range(left, right):
                    z = depth_mm[v, u]
                    best = min(limit, _rank(z, za, a), _rank(z, zb, b), _rank(z, zc, c), _rank(z, zd, d))
                    out[v, u] = (best & 255) * (z > 0)
        for v in range(top, bottom if any_plain else top):
            readings, painted = depth_mm[v], out[v]
            for u in range(width):
                painted[u] |= plain[u] if readings[u] else np.uint8(0)


@njit(inline="always")
def _rank(z: int, corner_z: int, label: int) -> Any:
    """A corner's distance in depth, with its label in the low byte: the least rank names the nearest corner's label."""
    return abs(np.int64(corner_z if corner_z else 1 << 20) - np.int64(z)) << 8 | np.int64(label)
