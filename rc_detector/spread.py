"""Spreading the samples' probabilities over the grid, along continuous depth and never across an edge."""

import numpy as np
from numba import njit

from rc_detector.cues import FULL
from rc_detector.grid import DOWN, RIGHT, Grid

# The maps that `Spreader.spread` makes. The wide ones tell a later forest what the rest of the surface looks like.
PERSON, HEAD, WIDE_PERSON, WIDE_HEAD = range(4)
MAPS = 4
REACH_MM, WIDE_REACH_MM = 30, 250


class Spreader:
    """A normalised recursive filter for one grid: each cell hears its neighbours less with every link between them."""

    def __init__(self, grid: Grid, owner: np.ndarray) -> None:
        self._owner = owner
        self._links = grid.links()
        self._decay, self._gain = _weights(grid.depth, self._links, np.float32(grid.focal))

    def spread(self, probabilities: np.ndarray, count: int = MAPS) -> np.ndarray:
        """The first `count` maps, int16 (count, rows, columns) from 0 to FULL, of probabilities (samples + 1, 2)."""
        return _spread(probabilities, self._owner, self._links, self._decay, self._gain, count)


@njit(cache=True, nogil=True, fastmath=True)
def _filter(
    first: np.ndarray, second: np.ndarray, links: np.ndarray, first_decay: np.ndarray, second_decay: np.ndarray
) -> None:
    """Run two images in place right, left, down and up. Two at once, because each step waits for the last."""
    rows, columns = first.shape
    for v in range(rows):
        a, b, linked, decay_a, decay_b = first[v], second[v], links[RIGHT, v], first_decay[v], second_decay[v]
        carried_a = carried_b = np.float32(0)
        for u in range(columns):
            a[u] = carried_a = a[u] + carried_a
            b[u] = carried_b = b[u] + carried_b
            carried_a *= decay_a[u] * np.float32(linked[u])
            carried_b *= decay_b[u] * np.float32(linked[u])
        for step in range(columns):
            back = np.uint64(columns - 1 - step)
            a[back] = carried_a = a[back] + carried_a * (decay_a[back] * np.float32(linked[back]))
            b[back] = carried_b = b[back] + carried_b * (decay_b[back] * np.float32(linked[back]))
    for image, decay in ((first, first_decay), (second, second_decay)):
        for step in range(2 * rows - 2):
            v = step if step < rows - 1 else 2 * rows - 3 - step
            source, target = (image[v], image[v + 1]) if step < rows - 1 else (image[v + 1], image[v])
            linked, kept = links[DOWN, v], decay[v]
            for u in range(columns):
                target[u] += source[u] * kept[u] * np.float32(linked[u])


@njit(cache=True, nogil=True, error_model="numpy")
def _weights(depth: np.ndarray, links: np.ndarray, focal: np.float32) -> tuple[np.ndarray, np.ndarray]:
    """For the narrow and the wide filter: what a link passes on, and what normalises the result to FULL."""
    decay, gain = np.empty((2, *depth.shape), np.float32), np.ones((2, *depth.shape), np.float32)
    flat = depth.ravel()
    for k, reach in enumerate((REACH_MM, WIDE_REACH_MM)):
        span, out = np.float32(reach) * focal, decay[k].ravel()
        for cell in range(len(flat)):
            out[cell] = span / (span + np.float32(flat[cell]))
    _filter(gain[0], gain[1], links, decay[0], decay[1])
    out = gain.ravel()
    for cell in range(len(out)):
        out[cell] = np.float32(FULL) / out[cell]
    return decay, gain


@njit(cache=True, nogil=True)
def _spread(
    probabilities: np.ndarray, owner: np.ndarray, links: np.ndarray, decay: np.ndarray, gain: np.ndarray, count: int
) -> np.ndarray:
    maps, work = np.empty((count, *owner.shape), np.int16), np.empty((2, *owner.shape), np.float32)
    owners, person, head = owner.ravel(), work[0].ravel(), work[1].ravel()
    for k in range(count // 2):
        for cell in range(len(owners)):  # the offset keeps the filter's tails from becoming denormal, which is slow
            person[cell] = probabilities[owners[cell], 0] + np.float32(1e-6)
            head[cell] = probabilities[owners[cell], 1] + np.float32(1e-6)
        _filter(work[0], work[1], links, decay[k], decay[k])
        for source, out in ((person, maps[2 * k].ravel()), (head, maps[2 * k + 1].ravel())):
            scale = gain[k].ravel()
            for cell in range(len(owners)):
                out[cell] = np.int32(source[cell] * scale[cell] + np.float32(0.5))
    return maps
