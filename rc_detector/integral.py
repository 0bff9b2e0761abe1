"""Integral images with a margin, from which the sum over any square takes four reads."""

import numpy as np

from rc_detector.compiling import kernel


def allocate(channels: int, shape: tuple[int, ...], margin: int) -> np.ndarray:
    """Zeros for the integrals of such images: int32 (channels, rows + 2 margin + 1, columns + 2 margin + 1)."""
    return np.zeros((channels, shape[0] + 2 * margin + 1, shape[1] + 2 * margin + 1), np.int32)


@kernel
def integrate(images: np.ndarray, out: np.ndarray) -> None:
    """Fill `out`, as `allocate` gives it, from int16 images (channels, rows, columns), which count as 0 in the margin.

    Sums may wrap round: the difference that gives a square's sum is right all the same.
    """
    channels, rows, columns = images.shape
    margin = (out.shape[1] - rows - 1) // 2
    for channel in range(channels):
        for v in range(rows + margin):
            above, here = out[channel, margin + v, margin + 1 :], out[channel, margin + v + 1, margin + 1 :]
            total = np.int32(0)
            summed = columns if v < rows else 0
            for u in range(summed):
                total += images[channel, v, u]
                here[u] = above[u] + total
            for u in range(summed, len(here)):
                here[np.uint64(u)] = above[np.uint64(u)] + total
