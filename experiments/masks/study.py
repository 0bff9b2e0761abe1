"""Runs the trials, each with both kinds of feature on the same pixels."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from depth_people.evaluation.mask_protocol import CrossValidation, ExactLearner, PixelFeatures, draw_images
from depth_people.evaluation.reports import average
from experiments.masks.scenes import Conditions, Studio
from experiments.masks.trials import HALL, TASKS, VARIED_TASKS, Trial, changes

CHANGE_FOLDS = 2  # every image is still tested once, for a ninth of the learning
RECORDED_TASKS = (("head", False), ("head", True), ("person", True))  # the task, and whether the background stays
Runs = dict[str, dict[str, Any]]  # "RC" or "PC" -> number of trees -> measures


class Study:
    """Remembers its runs: a change to one kind of feature leaves the other kind's run as it was."""

    def __init__(self, studio: Studio, validation: CrossValidation) -> None:
        self._studio = studio
        self._validation = validation
        self._done: dict[tuple[Conditions, PixelFeatures, CrossValidation], dict[str, Any]] = {}

    def tasks(self) -> dict[str, Runs]:
        """The paper's three experiments."""
        return {name: self._both(trial, self._validation) for name, trial in tqdm(TASKS.items(), "tasks", disable=None)}

    def changes(self) -> dict[str, dict[str, Runs]]:
        """For each varied task, each change."""
        validation = replace(self._validation, folds=CHANGE_FOLDS, tested_folds=None)
        results = {}
        for task in VARIED_TASKS:
            trials = tqdm(changes(TASKS[task]).items(), task, disable=None)
            results[task] = {name: self._both(trial, validation) for name, trial in trials}
        return results

    def learners(self) -> dict[str, Runs]:
        """The binned forest beside scikit-learn's exact one, on one fold."""
        binned = replace(self._validation, folds=CHANGE_FOLDS, tested_folds=1)
        exact = replace(binned, learner=ExactLearner)
        return {"faces, binned": self._both(TASKS["faces"], binned), "faces, exact": self._both(TASKS["faces"], exact)}

    def _both(self, trial: Trial, validation: CrossValidation) -> Runs:
        return {
            "RC": self._run(trial.conditions, trial.region, validation),
            "PC": self._run(trial.conditions, trial.pixel, validation),
        }

    def _run(self, conditions: Conditions, features: PixelFeatures, validation: CrossValidation) -> dict[str, Any]:
        key = conditions, features, validation
        if key not in self._done:
            self._done[key] = _summary(validation.run(self._studio.images(conditions), features, conditions.task))
        return self._done[key]


def recorded_tasks(scenes: Sequence[Path], count: int, pixels: int, validation: CrossValidation) -> dict[str, Runs]:
    """The three tasks on the masks of scene folders, with the features of the hall."""
    results = {}
    for task, background in RECORDED_TASKS:
        images = draw_images(scenes, count, pixels, background, validation.seed)
        results[f"{task}, {'with' if background else 'no'} background"] = {
            "RC": _summary(validation.run(images, HALL.region, task)),
            "PC": _summary(validation.run(images, HALL.pixel, task)),
        }
    return results


def _summary(folds: list[dict[str, Any]]) -> dict[str, Any]:
    """The mean over the folds, and the standard deviation of their F1."""
    sizes = average(folds)
    for size, measures in sizes.items():
        measures["f1_sd"] = float(np.std([fold[size]["f1"] for fold in folds if "f1" in fold[size]]))
    return sizes
