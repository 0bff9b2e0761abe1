"""Features laid out in whole pixels for each of a few scales, so that reading one takes no arithmetic on lengths.

A probe is int32 (column, row, scale's index): the place at which features are read.
"""

import numpy as np
from numba import njit

# Two squares, by their upper left corners. A feature is two such pairs; `more` says whether the second counts.
PAIR = np.dtype(
    [
        ("column", np.int16, 2),
        ("row", np.int16, 2),
        ("side", np.uint8, 2),
        ("channel", np.uint8),
        ("more", np.uint8),
        ("weight", np.float32, 2),
    ]
)
REACH = 512  # pixels: the furthest that a square is placed from its probe


def make_stencils(features: np.ndarray, scales: np.ndarray, largest_side: int) -> np.ndarray:
    """PAIR (2, scales, features). A scale is the pixels in the features' unit of length."""
    squares = features["squares"].reshape(-1, 2, 2, 4).transpose(3, 1, 0, 2)[:, :, None]
    columns, rows, sides = squares[:3] * scales[:, None, None]
    sides = np.clip(np.rint(sides), 1, largest_side)
    stencils = np.zeros(sides.shape[:3], PAIR)
    stencils["side"], stencils["weight"] = sides, squares[3] / sides**2
    for name, centres in (("column", columns), ("row", rows)):
        stencils[name] = np.clip(np.floor(centres - sides / 2 + 1), -REACH, REACH)
    stencils["channel"], stencils["more"][0] = features["channel"], features["count"] > 2
    return stencils


@njit(cache=True, nogil=True)
def layout(
    integrals: np.ndarray, stencils: np.ndarray, probes: np.ndarray, margin: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, tuple[np.uint64, np.uint64, np.uint64]]:
    """What `value` needs. Two tables turn a corner into a flat offset, and move in one that lies beyond the margin."""
    _, height, width = integrals.shape
    lefts, tops = np.empty(width + 2 * REACH, np.uint32), np.empty(height + 2 * REACH, np.uint32)
    for table, size, step in ((lefts, width, 1), (tops, height, width)):
        for k in range(len(table)):
            table[k] = min(max(k - REACH, 0), size - 1 - margin) * step
    places = np.empty((len(probes), 3), np.uint32)
    for i in range(len(probes)):
        places[i, 0], places[i, 1] = probes[i, 0] + margin + REACH, probes[i, 1] + margin + REACH
        places[i, 2] = probes[i, 2] * stencils.shape[2]
    return lefts, tops, places, (np.uint64(width), np.uint64(height * width), np.uint64(stencils.size // 2))


@njit(inline="always")
def value(
    sums: np.ndarray,
    lefts: np.ndarray,
    tops: np.ndarray,
    sizes: tuple[np.uint64, np.uint64, np.uint64],
    table: np.ndarray,
    u: np.uint32,
    v: np.uint32,
    index: np.uint64,
) -> np.float32:
    """One feature at one probe."""
    width, plane, second = sizes
    total = np.float32(0)
    while True:
        pair = table[index]
        for k in range(2):
            side = np.uint64(pair["side"][k])
            top = (
                pair["channel"] * plane + lefts[np.uint64(u + pair["column"][k])] + tops[np.uint64(v + pair["row"][k])]
            )
            bottom = top + side * width
            inside = np.int32(sums[top] - sums[top + side] - sums[bottom] + sums[bottom + side])
            total += pair["weight"][k] * np.float32(inside)
        if not pair["more"]:
            return total
        index += second


@njit(cache=True, nogil=True, error_model="numpy")
def compute(integrals: np.ndarray, stencils: np.ndarray, probes: np.ndarray, margin: int) -> np.ndarray:
    """Every feature at every probe, float32 (probes, features)."""
    sums, table = integrals.ravel(), stencils.ravel()
    lefts, tops, places, sizes = layout(integrals, stencils, probes, margin)
    out = np.empty((len(probes), stencils.shape[2]), np.float32)
    for i in range(len(probes)):
        for k in range(out.shape[1]):
            out[i, k] = value(sums, lefts, tops, sizes, table, places[i, 0], places[i, 1], places[i, 2] + np.uint64(k))
    return out
