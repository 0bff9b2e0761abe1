"""Integral images with a margin, from which the sum over any square takes four reads."""

import numpy as np
from numba import njit


def allocate(channels: int, shape: tuple[int, ...], margin: int) -> np.ndarray:
    """Room for the integrals of images of this shape: int32 (channels, rows + 2 margin + 1, columns + 2 margin + 1)."""
    return np.empty((channels, shape[0] + 2 * margin + 1, shape[1] + 2 * margin + 1), np.int32)


@njit(cache=True, nogil=True)
def integrate(images: np.ndarray, out: np.ndarray) -> None:
    """Fill `out` from int16 images (channels, rows, columns), which count as 0 in the margin.

    Sums may wrap round: the difference that gives a square's sum is right all the same.
    """
    channels, rows, columns = images.shape
    margin = (out.shape[1] - rows - 1) // 2
    for channel in range(channels):
        out[channel, : margin + 1] = 0
        for v in range(rows + margin):
            above, here = out[channel, margin + v], out[channel, margin + v + 1]
            if v >= rows:
                for u in range(len(here)):
                    here[u] = above[u]
                continue
            values, inner_above, inner = images[channel, v], above[margin + 1 :], here[margin + 1 :]
            total = np.int32(0)
            for u in range(columns):
                total += values[u]
                inner[u] = inner_above[u] + total
            here[: margin + 1] = 0
            inner[columns:] = inner[columns - 1]
