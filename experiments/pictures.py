"""A person's cloud as the pictures that the image methods take."""

from typing import NamedTuple

import cv2
import numpy as np

WIDTH, HEIGHT, PIXEL_M = 64, 128, 0.016
_BEHIND_M = 0.5


class Picture(NamedTuple):
    depth: np.ndarray  # float32 (HEIGHT, WIDTH): metres in front of a plane behind the person; 0 off the person
    colour: np.ndarray | None  # float32 (HEIGHT, WIDTH, 3)


def picture(cloud: np.ndarray) -> Picture:
    """The view along x of points (n, 3), or (n, 6) with colours. One scale serves all, so that stature shows."""
    cloud = cloud[np.isfinite(cloud).all(axis=1)]
    rows, columns = (HEIGHT - cloud[:, 2] / PIXEL_M).astype(int), (WIDTH / 2 - cloud[:, 1] / PIXEL_M).astype(int)
    shown = (rows >= 0) & (rows < HEIGHT) & (columns >= 0) & (columns < WIDTH) & (np.abs(cloud[:, 0]) < _BEHIND_M)
    values = np.column_stack([np.ones(len(cloud)), _BEHIND_M - cloud[:, 0], cloud[:, 3:]])
    sums = np.zeros((HEIGHT, WIDTH, values.shape[1]), np.float32)
    np.add.at(sums, (rows[shown], columns[shown]), values[shown])
    seen = sums[..., :1] > 0
    gaps = cv2.morphologyEx(seen.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))[..., None] > seen
    sums = np.where(gaps, cv2.blur(sums, (3, 3)), sums)
    means = sums[..., 1:] / np.maximum(sums[..., :1], 1e-6)
    return Picture(means[..., 0], means[..., 1:] if means.shape[2] == 4 else None)


def normals(depth: np.ndarray) -> np.ndarray:
    """Unit surface normals (HEIGHT, WIDTH, 3), zero off the person."""
    vectors = np.dstack([*np.gradient(depth, PIXEL_M), np.ones_like(depth)])
    return vectors / np.linalg.norm(vectors, axis=2, keepdims=True) * (depth > 0)[..., None]


def patches(image: np.ndarray, side: int, step: int = 1) -> np.ndarray:
    """Every square of an image, flattened: (rows, columns, side * side * channels)."""
    windows = np.lib.stride_tricks.sliding_window_view(image, (side, side), axis=(0, 1))[::step, ::step]
    return windows.reshape(*windows.shape[:2], -1)


def sample_patches(grids: list[np.ndarray], count: int, rng: np.random.Generator) -> np.ndarray:
    """Up to `count` of these grids' vectors that are not flat."""
    vectors = np.concatenate([grid.reshape(-1, grid.shape[-1]) for grid in grids])
    return rng.permutation(vectors[vectors.std(axis=1) > 1e-4])[:count]
