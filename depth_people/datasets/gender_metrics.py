"""How well scores tell a data set's two classes apart: in all, and by sequence, distance and heading."""

from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from depth_people.datasets.dataset import Dataset
from tessellation_gender import Classifier

NEAREST_M = 0.8
DISTANCE_STEP_M = 0.4
HEADING_STEP_DEG = 45


def score_all(classifier: Classifier, data: Dataset) -> np.ndarray:
    """The score of every cloud."""
    return np.array([classifier.score(points, top_m) for points, top_m in data])


def measures(data: Dataset, scores: np.ndarray) -> dict[str, Any]:
    """Plain data for a report. Every figure under a `by_` key is a balanced accuracy."""
    labels, distances = data.labels, data.column("distance_m")
    right = (scores > 0) == labels
    headings = np.degrees(np.arccos(np.cos(np.radians(data.column("heading_deg")))))  # left and right alike

    def by(keys: np.ndarray) -> dict[str, float]:
        known = keys[keys == keys]  # not NaN
        groups = {f"{key:g}" if isinstance(key, float) else str(key): keys == key for key in np.unique(known)}
        return {name: _balanced(right[rows], labels[rows]) for name, rows in groups.items() if name}

    beyond = distances > NEAREST_M
    return {
        "clouds": len(data),
        "subjects": len(set(data.column("subject"))),
        "accuracy": float(right.mean()),
        "balanced_accuracy": _balanced(right, labels),
        **({f"beyond_{NEAREST_M}_m": _balanced(right[beyond], labels[beyond])} if beyond.any() else {}),
        **({"auc": float(roc_auc_score(labels, scores))} if len(set(labels)) == 2 else {}),
        "recall": {data.classes[int(label)]: float(right[labels == label].mean()) for label in np.unique(labels)},
        "by_sequence": by(data.column("sequence")),
        "by_distance_m": by((np.floor(distances / DISTANCE_STEP_M) + 0.5) * DISTANCE_STEP_M),
        "by_heading_deg": by(np.round(headings / HEADING_STEP_DEG) * HEADING_STEP_DEG),
    }


def _balanced(right: np.ndarray, labels: np.ndarray) -> float:
    return float(np.mean([right[labels == label].mean() for label in np.unique(labels)]))
