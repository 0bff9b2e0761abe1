"""Shotton et al.'s features (2011): the difference of two depths, at offsets that shrink with distance."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import cv2
import numpy as np
from numba import njit

REACH_PX = 75  # the largest offset: the paper's search area is 150 x 150 pixels
FAR_MM = 10000  # beyond the range of a Kinect
_POOL = 200_000  # pairs of offsets, of which a pixel uses consecutive ones


@dataclass(frozen=True)
class PixelComparison:
    """Called with depth, rows and columns, it gives float32 (pixels, count)."""

    full_reach_mm: float = 1000  # offsets are at their largest at this depth and nearer
    hole_mm: int = FAR_MM  # what a probe reads in a hole or off the image
    count: int = 2000
    centred: bool = True  # every other feature has one probe on the pixel itself
    probe_px: int = 1  # a probe reads the mean of a square of this side
    drawn: Literal["once", "per image", "per pixel"] = "once"  # when the random offsets are chosen

    def __call__(self, depth_mm: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        filled = np.where(depth_mm > 0, depth_mm, np.uint16(self.hole_mm))
        scales = self.full_reach_mm / np.maximum(filled[rows, columns], self.full_reach_mm)
        if self.probe_px > 1:
            filled = cv2.blur(filled, (self.probe_px, self.probe_px))
        padded = np.pad(filled, REACH_PX, constant_values=self.hole_mm)
        centres = (rows + REACH_PX) * padded.shape[1] + columns + REACH_PX
        firsts = self._first_offsets(depth_mm, len(rows))
        out = np.empty((len(rows), self.count), np.float32)
        _compare(padded, centres, scales.astype(np.float32), offsets(self.centred), firsts, out)
        return out

    def _first_offsets(self, depth_mm: np.ndarray, pixels: int) -> np.ndarray:
        """Where in the pool each pixel's offsets begin: at an even place, so that the same features stay centred."""
        if self.drawn == "once":
            return np.zeros(pixels, np.int64)
        rng = np.random.default_rng(int(depth_mm.sum()))
        firsts = 2 * rng.integers((_POOL - self.count) // 2, size=pixels)
        return firsts if self.drawn == "per pixel" else np.full(pixels, firsts[0])


@cache
def offsets(centred: bool) -> np.ndarray:
    """float32 (probe, axis, pool) in pixels at full reach; the axes are down and across."""
    pool = np.random.default_rng(0).uniform(-REACH_PX, REACH_PX, (2, 2, _POOL)).astype(np.float32)
    if centred:
        pool[1, :, ::2] = 0
    return pool


@njit(cache=True, nogil=True)
def _compare(
    padded: np.ndarray, centres: np.ndarray, scales: np.ndarray, pool: np.ndarray, firsts: np.ndarray, out: np.ndarray
) -> None:
    """A pixel's addresses are worked out in loops of their own, which the compiler vectorises."""
    depths, width, count = padded.ravel(), np.int32(padded.shape[1]), out.shape[1]
    addresses = np.empty((2, count), np.uint32)
    for i in range(len(centres)):
        centre, scale = np.int32(centres[i]), scales[i]
        for probe in range(2):
            down, across = pool[probe, 0, firsts[i] :], pool[probe, 1, firsts[i] :]
            for k in range(count):
                addresses[probe, k] = centre + np.int32(scale * down[k]) * width + np.int32(scale * across[k])
        for k in range(count):
            out[i, k] = np.int32(depths[addresses[0, k]]) - np.int32(depths[addresses[1, k]])
