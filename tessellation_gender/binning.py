"""The features of all training clouds at one byte a value, which is what bounds training's memory."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from tessellation_gender.errors import GenderInputError

BINS = 64  # code 0 is a missing value; code c > 0 is one that exceeds c - 1 of its column's edges
LANES = 64  # columns are stored in blocks, so that a cloud's part of a block is one cache line
_MIN_PRESENT = 0.02


@dataclass(frozen=True)
class Bins:
    """Quantile bins of the columns that are worth keeping."""

    kept: np.ndarray  # (blocks * LANES,) indices of columns, shuffled, the last block filled up with repeats
    edges: np.ndarray  # float32 (blocks * LANES, BINS - 2)

    @classmethod
    def fit(cls, values: np.ndarray, rng: np.random.Generator) -> "Bins":
        """From a sample of `values` (clouds, columns). Columns that are nearly always missing are dropped."""
        present = len(values) - np.isnan(values).sum(axis=0)
        useful = np.flatnonzero(present > _MIN_PRESENT * len(values))
        if not len(useful):
            raise GenderInputError("no voxel holds points: the clouds must be in metres, in the person frame")
        kept = np.resize(rng.permutation(useful), -(-len(useful) // LANES) * LANES)
        edges = np.empty((len(kept), BINS - 2), np.float32)
        for start in range(0, len(kept), 4096):
            columns = kept[start : start + 4096]
            ordered = np.sort(np.ascontiguousarray(values[:, columns].T), axis=1)  # NaN sorts last
            ranks = (present[columns, None] * np.arange(1, BINS - 1)) // (BINS - 1)
            below, above = (np.take_along_axis(ordered, at, axis=1) for at in (np.maximum(ranks - 1, 0), ranks))
            edges[start : start + 4096] = (below + above) / 2
        return cls(kept, edges)

    def allocate(self, rows: int) -> np.ndarray:
        """Room for the codes of this many clouds: uint8 (blocks, rows, LANES)."""
        return np.empty((len(self.kept) // LANES, rows, LANES), np.uint8)

    def encode(self, values: np.ndarray, codes: np.ndarray, first_row: int) -> None:
        """Store `values` (clouds, columns) in `codes`, from `first_row` on."""
        _encode(np.ascontiguousarray(values[:, self.kept].T), self.edges, codes, first_row)


@njit(cache=True, nogil=True)
def _encode(columns: np.ndarray, edges: np.ndarray, codes: np.ndarray, first_row: int) -> None:
    """Count the edges under each value; the loop over clouds vectorises, as a binary search would not."""
    counts = np.empty(columns.shape[1], np.int32)
    for column in range(len(columns)):
        for row in range(len(counts)):
            counts[row] = not np.isnan(columns[column, row])
        for edge in edges[column]:
            for row in range(len(counts)):
                counts[row] += columns[column, row] > edge
        for row in range(len(counts)):
            codes[column // LANES, first_row + row, column % LANES] = counts[row]
