"""A person's points in, a score out."""

from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from tessellation_gender.errors import GenderInputError
from tessellation_gender.features import Features
from tessellation_gender.model import Model
from tessellation_gender.normalise import REFERENCE_STATURE_M, estimate_top, normalise
from tessellation_gender.trees import sum_trees

BUNDLED = Path(__file__).with_name("models") / "default.npz"


class Classifier:
    """Scores clouds in the person frame: metres, x away from the sensor, y left, z up from the floor, median x, y at 0.

    It computes only the features that its model asks about. One instance may be used from several threads.
    """

    def __init__(self, model: Model) -> None:
        self.model = model
        self._features = Features(model.voxels, model.columns)

    @classmethod
    def load(cls, path: str | PathLike[str] | None = None) -> "Classifier":
        """The model in this file, or the bundled one."""
        return cls(Model.load(Path(path or BUNDLED)))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model to exactly this path."""
        self.model.save(Path(path))

    @property
    def classes(self) -> tuple[str, str]:
        """The names of what a negative and a positive score stand for."""
        return self.model.classes

    @property
    def spacing_m(self) -> float:
        """The distance between points that the model learned from; 0 for every pixel."""
        return self.model.spacing_m

    @property
    def voxels(self) -> np.ndarray:
        """The learned voxels (n, 2, 3): lower and upper corners in the person frame (of a 1.7 m person, if scaled)."""
        return self.model.voxels

    def score(self, points: ArrayLike, top_m: float | None = None) -> float:
        """Positive for `classes[1]`. `points` is (n, 3); `top_m`, the top of the head, is found if not given."""
        model = self.model
        cloud = np.require(points, np.float32, ["C", "W"])
        if cloud.ndim != 2 or cloud.shape[1] != 3:
            raise GenderInputError(f"points must have the shape (n, 3), not {cloud.shape}")
        score = model.bias
        if model.normalised:
            top_m = estimate_top(cloud) if top_m is None else top_m
            cloud = normalise(cloud, top_m)
            score += model.stature_weight * (top_m - REFERENCE_STATURE_M)
        return float(score) + sum_trees(
            self._features(cloud), model.splits, model.thresholds, model.missing_right, model.leaves
        )

    def evidence(self, points: ArrayLike, top_m: float | None = None) -> float:
        """The calibrated log-odds of `classes[1]`, were both classes equally common."""
        return self.model.log_odds_per_score * self.score(points, top_m)
