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
    labels = data.labels
    right = (scores > 0) == labels
    distances_m = data.column("distance_m")
    found: dict[str, Any] = {
        "clouds": len(data),
        "subjects": len(set(data.column("subject"))),
        "accuracy": float(right.mean()),
        "balanced_accuracy": balanced_accuracy(right, labels),
    }
    beyond = distances_m > NEAREST_M
    if beyond.any():
        found[f"beyond_{NEAREST_M}_m"] = balanced_accuracy(right[beyond], labels[beyond])
    if len(set(labels)) == 2:
        found["auc"] = float(roc_auc_score(labels, scores))
    found["recall"] = {data.classes[int(label)]: float(right[labels == label].mean()) for label in np.unique(labels)}

    distance_groups = (np.floor(distances_m / DISTANCE_STEP_M) + 0.5) * DISTANCE_STEP_M
    turned_deg = np.abs((data.column("heading_deg") + 180) % 360 - 180)  # left and right alike
    heading_groups = np.round(turned_deg / HEADING_STEP_DEG) * HEADING_STEP_DEG
    found["by_sequence"] = balanced_accuracy_by(data.column("sequence"), right, labels)
    found["by_distance_m"] = balanced_accuracy_by(distance_groups, right, labels)
    found["by_heading_deg"] = balanced_accuracy_by(heading_groups, right, labels)
    return found


def balanced_accuracy(right: np.ndarray, labels: np.ndarray) -> float:
    """The mean recall of the classes that occur in `labels`. `right` says which verdicts were right."""
    return float(np.mean([right[labels == label].mean() for label in np.unique(labels)]))


def balanced_accuracy_by(groups: np.ndarray, right: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    """For each value of `groups`, as text. Rows whose group is NaN or empty are left out."""
    accuracies = {}
    for group in np.unique(groups):
        name = f"{group:g}" if isinstance(group, float) else str(group)
        members = groups == group  # none for NaN, which equals nothing
        if name and members.any():
            accuracies[name] = balanced_accuracy(right[members], labels[members])
    return accuracies
