"""Real AdaBoost (Schapire and Singer 1999) over binned columns with missing values."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tessellation_gender.binning import LANES
from tessellation_gender.splitting import best_split


@dataclass(frozen=True)
class Boosting:
    """The defaults are the paper's."""

    trees: int = 500
    depth: int = 1
    shrinkage: float = 1.0
    logistic: bool = False  # bound a cloud's weight, so that bodies unlike their label don't take over
    smoothing: float = 1.0  # the weight, in average clouds, that each class is given in every leaf
    search_columns: int | None = None  # each question is the best of about this many columns, drawn at random,
    search_rows: int | None = None  # on about this many clouds, drawn by weight


class Tree(NamedTuple):
    """One question a level, and the leaves as in `Model`."""

    columns: list[int]
    codes: list[int]  # a greater code goes right
    missing_right: list[bool]
    leaves: np.ndarray


def boost(
    codes: np.ndarray, labels: np.ndarray, setting: Boosting, rng: np.random.Generator, jobs: int = 1
) -> Iterator[Tree]:
    """Yield trees whose sum estimates half the log-odds of `labels` (bool), both classes weighing the same.

    `codes` is as `Bins` fills it. The result does not depend on `jobs`.
    """
    prior = 1 / np.bincount(labels)[labels.astype(int)]
    margins = np.zeros(len(labels))
    blocks = np.arange(len(codes))
    searched = -(-setting.search_columns // LANES) if setting.search_columns else len(blocks)
    with ThreadPoolExecutor(jobs) as pool:
        for _ in range(setting.trees):
            losses = -np.logaddexp(0, 2 * margins) if setting.logistic else -margins
            weights = prior * np.exp(losses - losses.max())
            weights /= weights.sum()
            rows, row_weights = _draw_rows(weights, setting.search_rows, rng)
            leaf, questions = np.zeros(len(labels), np.uint8), []
            for level in range(setting.depth):
                groups = 2 * leaf[rows] + labels[rows]
                order = np.argsort(groups, kind="stable")
                starts = np.searchsorted(groups[order], np.arange(2 ** (level + 1) + 1))
                shares = np.array_split(np.sort(rng.permutation(blocks)[:searched]), jobs)
                found = [pool.submit(best_split, codes, s, rows[order], row_weights[order], starts) for s in shares]
                _, column, code, missing_right = max((f.result() for f in found), key=lambda split: split[0])
                asked = codes[column // LANES, :, column % LANES]
                leaf |= np.where(asked == 0, missing_right, asked > code).astype(np.uint8) << level
                questions.append((column, code, missing_right))
            mass = np.bincount(2 * leaf + labels, weights, 2 ** (setting.depth + 1)) + setting.smoothing / len(labels)
            leaves = setting.shrinkage * 0.5 * np.log(mass[1::2] / mass[::2])
            margins += np.where(labels, leaves[leaf], -leaves[leaf])
            columns, left_codes, missing = map(list, zip(*questions, strict=True))
            yield Tree(columns, left_codes, missing, leaves)


def _draw_rows(weights: np.ndarray, count: int | None, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Keep heavy rows, and light ones by chance with a weight that makes up for those left out."""
    least = 1 / count if count and count < len(weights) else 0.0
    rows = np.flatnonzero(weights >= least * rng.random(len(weights)))
    return rows, np.maximum(weights[rows], least).astype(np.float32)
