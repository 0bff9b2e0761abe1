"""Region Comparison features: signed sums of the means of up to four squares near a pixel."""

import numpy as np

# A feature's lengths are in pixels, or in metres if its model is scaled. A square is
# (column offset, row offset, side, weight); offsets are those of its centre.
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
