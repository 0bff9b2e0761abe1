"""How well ids follow people: IDF1 (Ristani et al. 2016) and HOTA (Luiten et al. 2021)."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

ALPHAS = np.arange(1, 20) / 20  # HOTA is a mean over these thresholds of likeness
_SAME = 0.5  # the threshold of IDF1


class Pairing(NamedTuple):
    """One frame: who is there, which ids are reported, and how alike (true, found) each pair is, from 0 to 1."""

    true_ids: list[int]
    found_ids: list[int]
    likeness: np.ndarray


def count_identities(frames: list[Pairing]) -> Counter[str]:
    """One sequence's sums. Those of several may be added, and `identity_scores` turns them into scores."""
    true_counts = Counter(id for frame in frames for id in frame.true_ids)
    found_counts = Counter(id for frame in frames for id in frame.found_ids)
    rows = {id: row for row, id in enumerate(true_counts)}
    columns = {id: column for column, id in enumerate(found_counts)}
    blocks = [np.ix_([rows[id] for id in frame.true_ids], [columns[id] for id in frame.found_ids]) for frame in frames]
    either = np.add.outer(list(true_counts.values()), list(found_counts.values()))

    together = np.zeros(either.shape)
    shares = np.zeros(either.shape)
    for block, (_, _, likeness) in zip(blocks, frames, strict=True):
        together[block] += likeness >= _SAME
        rivals = likeness.sum(axis=0) + likeness.sum(axis=1)[:, None] - likeness
        shares[block] += likeness / np.maximum(rivals, np.finfo(float).eps)
    alignment = shares / (either - shares)

    matched = np.zeros((len(ALPHAS), *either.shape))
    for block, (_, _, likeness) in zip(blocks, frames, strict=True):
        for true, found in zip(*linear_sum_assignment(alignment[block] * likeness, maximize=True), strict=True):
            matched[:, block[0][true, 0], block[1][0, found]] += likeness[true, found] >= ALPHAS

    sums = {
        "sightings": true_counts.total() + found_counts.total(),
        "same_id": together[linear_sum_assignment(together, maximize=True)].sum(),
    }
    for level, pairs in enumerate(matched):
        sums[f"matched_{level}"] = pairs.sum()
        sums[f"associated_{level}"] = (pairs**2 / (either - pairs)).sum()
    return Counter(sums)


def identity_scores(sums: Counter[str]) -> dict[str, float]:
    sightings = max(sums["sightings"], 1)
    hotas = [np.sqrt(sums[f"associated_{k}"] / (sightings - sums[f"matched_{k}"])) for k in range(len(ALPHAS))]
    return {"idf1": float(2 * sums["same_id"] / sightings), "hota": float(np.mean(hotas))}
