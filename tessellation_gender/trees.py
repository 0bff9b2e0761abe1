"""The sum of a model's trees."""

import math
from functools import cached_property

import numpy as np
from numpy import uint64

from tessellation_gender.compiling import kernel


class TreeSum:
    """The arrays are those of `Model`. They are kept level by level, so that many trees take each step at once."""

    def __init__(
        self, splits: np.ndarray, thresholds: np.ndarray, missing_right: np.ndarray, leaves: np.ndarray
    ) -> None:
        self._splits = np.ascontiguousarray(splits.T, np.uint32)
        self._thresholds = np.ascontiguousarray(thresholds.T)
        self._missing_right = np.ascontiguousarray(missing_right.T)
        self._leaves = leaves.astype(np.float32)  # half as much to fetch from memory

    def __call__(self, values: np.ndarray) -> float:
        """The score of one cloud's float32 `values`."""
        asked = np.empty(len(self._leaves), np.float32)
        reached = np.zeros(len(self._leaves), np.uint8)
        return _sum_trees(values, self._splits, self._thresholds, self._missing_right, self._leaves, asked, reached)

    @cached_property
    def of_nothing(self) -> float:
        """The score when every value is missing."""
        return self(np.full(int(self._splits.max()) + 1, np.nan, np.float32))


@kernel
def _sum_trees(
    values: np.ndarray,
    splits: np.ndarray,
    thresholds: np.ndarray,
    missing_right: np.ndarray,
    leaves: np.ndarray,
    asked: np.ndarray,
    reached: np.ndarray,
) -> float:
    depth, trees = splits.shape
    for level in range(depth):
        for tree in range(trees):
            asked[tree] = values[splits[level, tree]]
        for tree in range(trees):
            value = asked[tree]
            right = (value > thresholds[level, tree]) | (math.isnan(value) & missing_right[level, tree])
            reached[tree] |= np.uint8(right) << np.uint8(level)
    score = 0.0
    for tree in range(trees):
        score += leaves[tree, uint64(reached[tree])]
    return score
