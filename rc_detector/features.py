"""Region Comparison features: signed sums of the means of up to four squares near a pixel."""

import numpy as np
from numba import njit

# A square is (column offset, row offset, side, weight); offsets are those of its centre.
FEATURE = np.dtype([("channel", np.int32), ("count", np.int32), ("squares", np.float32, (4, 4))])
PAPER_LARGEST_SIDE = 38

_PAIRS = [(1, 0), (0, 1), (1, 1), (1, -1)]  # horizontal, vertical, diagonal, anti-diagonal
# The paper's 11 types, as (column, row, sign) of each square's centre in units of its side. The last three are this
# project's reading: a chequer, and the two edges that pairs side by side make.
TYPES = (
    *(((-u / 2, -v / 2, 1), (u / 2, v / 2, -1)) for u, v in _PAIRS),
    *(tuple((k * u, k * v, sign) for k, sign in ((-1.5, 1), (-0.5, -1), (0.5, -1), (1.5, 1))) for u, v in _PAIRS),
    *(
        tuple(
            (u, v, sign)
            for (u, v), sign in zip(((-0.5, -0.5), (0.5, -0.5), (-0.5, 0.5), (0.5, 0.5)), signs, strict=True)
        )
        for signs in ((1, -1, -1, 1), (1, -1, 1, -1), (1, 1, -1, -1))
    ),
)


def feature(channel: int, squares: list[tuple[float, float, float, float]]) -> np.ndarray:
    made = np.zeros(1, FEATURE)
    made["channel"], made["count"], made["squares"][0, : len(squares)] = channel, len(squares), squares
    return made


def typed_feature(channel: int, kind: int, side: float, column: float = 0.0, row: float = 0.0) -> np.ndarray:
    """One of the 11 types, centred this far from the pixel."""
    return feature(channel, [(column + u * side, row + v * side, side, sign) for u, v, sign in TYPES[kind]])


def paper_features() -> np.ndarray:
    """The paper's 418: every type at every side from 1 to 38 pixels."""
    sides = range(1, PAPER_LARGEST_SIDE + 1)
    return np.concatenate([typed_feature(0, kind, side) for side in sides for kind in range(len(TYPES))])


@njit(inline="always")
def _square(integrals: np.ndarray, margin: int, made: np.void, k: int, u: float, v: float, scale: float) -> float:
    """The weighted mean of square `k`, shrunk to the margin's width at most, and moved in if it lies beyond that."""
    _, height, width = integrals.shape
    side = min(max(np.int32(made["squares"][k, 2] * scale + np.float32(0.5)), 1), margin)
    back = np.float32(side) * np.float32(0.5)
    left = np.uint64(min(max(np.int32(u + made["squares"][k, 0] * scale - back), 0), width - 1 - margin))
    top = np.uint64(min(max(np.int32(v + made["squares"][k, 1] * scale - back), 0), height - 1 - margin))
    right, bottom, channel = left + np.uint64(side), top + np.uint64(side), np.uint64(made["channel"])
    total = integrals[channel, bottom, right] - integrals[channel, bottom, left]
    total += integrals[channel, top, left] - integrals[channel, top, right]
    return made["squares"][k, 3] * np.float32(np.int32(total)) / np.float32(side * side)


@njit(inline="always")
def value(integrals: np.ndarray, margin: int, made: np.void, column: float, row: float, scale: float) -> float:
    """One feature at one pixel. `scale` is the pixels in the feature's unit of length."""
    u, v = column + np.float32(margin + 1), row + np.float32(margin + 1)
    total = _square(integrals, margin, made, 0, u, v, scale) + _square(integrals, margin, made, 1, u, v, scale)
    if made["count"] > 2:
        total += _square(integrals, margin, made, 2, u, v, scale) + _square(integrals, margin, made, 3, u, v, scale)
    return total


@njit(cache=True, nogil=True, error_model="numpy")
def compute(integrals: np.ndarray, margin: int, features: np.ndarray, probes: np.ndarray) -> np.ndarray:
    """Every feature at every probe, float32 (probes, features). A probe is float32 (column, row, scale)."""
    out = np.empty((len(probes), len(features)), np.float32)
    for i in range(len(probes)):
        for k in range(len(features)):
            out[i, k] = value(integrals, margin, features[k], probes[i, 0], probes[i, 1], probes[i, 2])
    return out
