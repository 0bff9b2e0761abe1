"""The sum of a model's trees."""

import numpy as np
from numba import njit


@njit(cache=True, nogil=True)
def sum_trees(
    values: np.ndarray, splits: np.ndarray, thresholds: np.ndarray, missing_right: np.ndarray, leaves: np.ndarray
) -> float:
    """The score of one cloud's column `values`; the other arrays are those of `Model`."""
    score = 0.0
    for tree in range(len(splits)):
        leaf = 0
        for level in range(splits.shape[1]):
            value = values[np.uint32(splits[tree, level])]
            leaf |= ((value > thresholds[tree, level]) | (np.isnan(value) & missing_right[tree, level])) << level
        score += leaves[tree, leaf]
    return score
