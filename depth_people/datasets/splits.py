"""Splits that keep each person on one side."""

import numpy as np

from depth_people.datasets.dataset import Dataset
from depth_people.datasets.source_srl import FEWEST_POINTS, NEAREST_M, WIDEST_DEG, is_poor
from depth_people.errors import InputError


def split_by_subject(data: Dataset, test_share: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Training and test rows. Each side gets its share of the subjects of each class, and at least one."""
    rng = np.random.default_rng(seed)
    subject, labels = np.unique(data.column("subject"), return_inverse=True)[1], data.labels
    share_of_second = np.bincount(subject, labels) / np.bincount(subject)
    kinds = np.where(share_of_second == 0, 0, np.where(share_of_second == 1, 1, 2))  # 2: seen in both classes
    held_out = []
    for kind in range(3):
        members = rng.permutation(np.flatnonzero(kinds == kind))
        held_out += list(members[: min(max(round(test_share * len(members)), 1), max(len(members) - 1, 0))])
    in_test = np.isin(subject, held_out)
    for index, name in enumerate(data.classes):
        if len(set(in_test[labels == index])) < 2:
            count = len(set(subject[labels == index]))
            raise InputError(f"'{name}' has {count} subject(s) with usable clouds; it needs one to learn, one to test")
    return fit_to_learn(data, np.flatnonzero(~in_test)), np.flatnonzero(in_test)


def fit_to_learn(data: Dataset, rows: np.ndarray) -> np.ndarray:
    """These rows, less the clouds that the SRL authors' filter keeps out of training."""
    kept = rows[[not is_poor(data.samples[row]) for row in rows]]
    if len(set(data.labels[kept])) < len(set(data.labels[rows])):
        limits = f"nearer than {NEAREST_M} m, over {WIDEST_DEG:.0f} degrees off axis, or under {FEWEST_POINTS} points"
        raise InputError(f"a class has nothing to learn from: all of its clouds are {limits}")
    return kept


def check_disjoint(train: Dataset, test: Dataset) -> None:
    """Refuse a test on people who were trained on."""
    trained = {sample.subject for sample in train.samples}
    for sample in test.samples:
        if sample.subject in trained:
            raise InputError(
                f"{sample.where}: the subject '{sample.subject}' is in both the training and the test data"
            )
