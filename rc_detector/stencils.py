"""Features laid out in whole pixels for each of a few scales, so that reading one takes no arithmetic on lengths.

A probe is int32 (column, row, scale's index): the place at which features are read.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy import uint64

from rc_detector.compiling import inlined, kernel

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
_SIDES_KEPT = 16


class FlatFeatures(NamedTuple):
    """The integrals and the stencils as flat arrays, and where things are in them.

    Indices are unsigned, which spares a test for negatives.
    """

    sums: np.ndarray
    table: np.ndarray
    lefts: np.ndarray  # for a column + REACH, its offset in `sums`. One beyond the margin is moved in
    tops: np.ndarray  # the same for a row
    row_step: int  # in `sums`
    channel_step: int
    scale_step: int  # in `table`
    pair_step: int  # from a feature's first pair to its second

    @classmethod
    def of(cls, integrals: np.ndarray, stencils: np.ndarray, margin: int) -> "FlatFeatures":
        _, height, width = integrals.shape
        return cls(
            sums=integrals.ravel(),
            table=stencils.ravel(),
            lefts=_offsets(width, margin, 1),
            tops=_offsets(height, margin, width),
            row_step=width,
            channel_step=height * width,
            scale_step=stencils.shape[2],
            pair_step=stencils.size // 2,
        )


@lru_cache(_SIDES_KEPT)
def _offsets(size: int, margin: int, step: int) -> np.ndarray:
    places = np.arange(size + 2 * REACH) - REACH + margin
    return (places.clip(0, size - 1 - margin) * step).astype(np.uint32)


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


def compute(integrals: np.ndarray, stencils: np.ndarray, probes: np.ndarray, margin: int) -> np.ndarray:
    """Every feature at every probe, float32 (probes, features)."""
    out = np.empty((len(probes), stencils.shape[2]), np.float32)
    _compute(FlatFeatures.of(integrals, stencils, margin), probes, out)
    return out


@kernel
def _compute(flat: FlatFeatures, probes: np.ndarray, out: np.ndarray) -> None:
    for probe in range(len(probes)):
        for feature in range(out.shape[1]):
            out[probe, feature] = feature_value(flat, probes, uint64(probe), feature)


@inlined
def feature_value(flat: FlatFeatures, probes: np.ndarray, probe: uint64, feature: int) -> np.float32:
    sums, table, lefts, tops, row_step, channel_step, scale_step, pair_step = flat
    column, row = probes[probe, 0] + REACH, probes[probe, 1] + REACH
    index = uint64(probes[probe, 2] * scale_step + feature)
    total = np.float32(0)
    while True:
        pair = table[index]
        for k in range(2):
            left = lefts[uint64(column + pair["column"][k])]
            top = tops[uint64(row + pair["row"][k])]
            side = uint64(pair["side"][k])
            upper = pair["channel"] * uint64(channel_step) + left + top
            lower = upper + side * uint64(row_step)
            inside = np.int32(sums[upper] - sums[upper + side] - sums[lower] + sums[lower + side])
            total += pair["weight"][k] * np.float32(inside)
        if not pair["more"]:
            return total
        index += uint64(pair_step)
