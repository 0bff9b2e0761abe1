"""Features laid out in whole pixels for each of a few scales, so that reading one takes no arithmetic on lengths.

A probe is int32 (column, row, scale's index): the place at which features are read.
"""

from typing import NamedTuple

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


class Steps(NamedTuple):
    row: np.uint64
    channel: np.uint64
    second_pair: np.uint64  # from a feature's first pair to its second


class Offsets(NamedTuple):
    """Where things are in the flat integrals and stencils. Indices are unsigned, which spares a test for negatives."""

    lefts: np.ndarray  # for a column + REACH, its offset in the integrals. One beyond the margin is moved in
    tops: np.ndarray  # the same for a row
    steps: Steps
    columns: np.ndarray  # for each probe, its index in `lefts`
    rows: np.ndarray  # its index in `tops`
    firsts: np.ndarray  # the index of the first stencil of its scale


def make_stencils(features: np.ndarray, scales: np.ndarray, largest_side: int) -> np.ndarray:
    """PAIR (2, scales, features). A scale is the pixels in the features' unit of length."""
    # From (features, pairs, squares, 4) to four of (pairs, 1, features, squares), where the 1 is for the scales.
    columns, rows, sides, weights = features["squares"].reshape(-1, 2, 2, 4).transpose(3, 1, 0, 2)[:, :, None]
    scales = scales[:, None, None]
    sides = np.clip(np.rint(sides * scales), 1, largest_side)
    stencils = np.zeros(sides.shape[:3], PAIR)
    stencils["side"] = sides
    stencils["weight"] = weights / sides**2  # so that a square's sum gives its mean
    for name, centres in (("column", columns), ("row", rows)):
        stencils[name] = np.clip(np.floor(centres * scales - sides / 2 + 1), -REACH, REACH)
    stencils["channel"] = features["channel"]
    stencils["more"][0] = features["count"] > 2
    return stencils


@njit(cache=True, nogil=True)
def lay_out(integrals: np.ndarray, stencils: np.ndarray, probes: np.ndarray, margin: int) -> Offsets:
    _, height, width = integrals.shape
    columns = np.empty(len(probes), np.uint32)
    rows = np.empty(len(probes), np.uint32)
    firsts = np.empty(len(probes), np.uint32)
    for i in range(len(probes)):
        columns[i] = probes[i, 0] + margin + REACH
        rows[i] = probes[i, 1] + margin + REACH
        firsts[i] = probes[i, 2] * stencils.shape[2]
    return Offsets(
        lefts=_offsets(width, margin, 1),
        tops=_offsets(height, margin, width),
        steps=Steps(np.uint64(width), np.uint64(height * width), np.uint64(stencils.size // 2)),
        columns=columns,
        rows=rows,
        firsts=firsts,
    )


@njit(inline="always")
def _offsets(size: int, margin: int, step: int) -> np.ndarray:
    offsets = np.empty(size + 2 * REACH, np.uint32)
    for k in range(len(offsets)):
        offsets[k] = min(max(k - REACH, 0), size - 1 - margin) * step
    return offsets


@njit(inline="always")
def feature_value(
    sums: np.ndarray,
    table: np.ndarray,
    lefts: np.ndarray,
    tops: np.ndarray,
    steps: Steps,
    column: np.uint32,
    row: np.uint32,
    index: np.uint64,
) -> np.float32:
    """The feature at this `index` of the flat stencils, at one probe.

    The `Offsets` come apart, because Numba counts a reference at every use of an array that is in a tuple.
    """
    total = np.float32(0)
    while True:
        pair = table[index]
        for k in range(2):
            left = lefts[np.uint64(column + pair["column"][k])]
            top = tops[np.uint64(row + pair["row"][k])]
            side = np.uint64(pair["side"][k])
            upper = pair["channel"] * steps.channel + left + top
            lower = upper + side * steps.row
            inside = np.int32(sums[upper] - sums[upper + side] - sums[lower] + sums[lower + side])
            total += pair["weight"][k] * np.float32(inside)
        if not pair["more"]:
            return total
        index += steps.second_pair


@njit(cache=True, nogil=True, error_model="numpy")
def compute(integrals: np.ndarray, stencils: np.ndarray, probes: np.ndarray, margin: int) -> np.ndarray:
    """Every feature at every probe, float32 (probes, features)."""
    sums, table = integrals.ravel(), stencils.ravel()
    lefts, tops, steps, columns, rows, firsts = lay_out(integrals, stencils, probes, margin)
    out = np.empty((len(probes), stencils.shape[2]), np.float32)
    for probe in range(len(probes)):
        for feature in range(out.shape[1]):
            index = np.uint64(firsts[probe] + feature)
            out[probe, feature] = feature_value(sums, table, lefts, tops, steps, columns[probe], rows[probe], index)
    return out
