"""A person's points in, a score out."""

import math
from collections.abc import Callable
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from tessellation_gender.errors import GenderInputError
from tessellation_gender.features import Features
from tessellation_gender.model import Model
from tessellation_gender.normalise import REFERENCE_STATURE_M, estimate_top, normalise
from tessellation_gender.sheet import Sheet, fits_sheet
from tessellation_gender.trees import TreeSum

BUNDLED = Path(__file__).with_name("models") / "default.npz"
_BODY_CENTRE_M, _BODY_REACH_M = (0.0, 0.0, 1.0), (0.6, 0.6, 1.0)
_STATURE_SD_M = 0.075  # among the adults of one gender


class Classifier:
    """Scores clouds in the person frame: metres, x away from the sensor, y left, z up from the floor, median x, y at 0.

    It computes only the features that its model asks about. One instance may be used from several threads.
    """

    def __init__(self, model: Model) -> None:
        self.model = model
        self._features: Callable[[np.ndarray], np.ndarray]
        if model.normalised and fits_sheet(model.voxels, model.columns):
            sheet = Sheet(model.voxels, model.columns)
            self._features = sheet.all_values
            splits = sheet.places[model.splits]
        else:
            self._features = Features(model.voxels, model.columns)
            splits = model.splits
        self._trees = TreeSum(splits, model.thresholds, model.missing_right, model.leaves)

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

    @property
    def judges_shape_alone(self) -> bool:
        """Whether stature is a term of its own, so that a person whose stature is unknown can be judged without it."""
        return self.model.normalised

    def score(self, points: ArrayLike, top_m: float | None = None) -> float:
        """Positive for `classes[1]`. `points` is (n, 3); `top_m`, the top of the head, is found if not given."""
        return self.evidence(points, top_m) / self.model.log_odds_per_score

    def evidence(self, points: ArrayLike, top_m: float | None = None) -> float:
        """The calibrated log-odds of `classes[1]`, were both classes equally common."""
        cloud = np.require(points, np.float32, ["C", "W"])
        if cloud.ndim != 2 or cloud.shape[1] != 3:
            raise GenderInputError(f"points must have the shape (n, 3), not {cloud.shape}")
        if top_m is None:
            top_m = estimate_top(cloud) if self.model.normalised else REFERENCE_STATURE_M
        log_odds = self.shape_evidence(cloud, top_m)
        if math.isnan(log_odds):
            raise GenderInputError("no points lie where a body should: a cloud must be in the person frame (metres)")
        return log_odds + self.stature_evidence(top_m)

    def shape_evidence(self, cloud: np.ndarray, top_m: float) -> float:
        """The part of `evidence` that the voxels give, for contiguous float32 points; NaN if none is near a body."""
        model = self.model
        score = self._trees(self._features(normalise(cloud, top_m) if model.normalised else cloud))
        # A small model's few voxels can all miss a real body, and its trees have learned what that means.
        if score == self._trees.of_nothing and not (np.abs(cloud - _BODY_CENTRE_M) < _BODY_REACH_M).all(axis=1).any():
            return math.nan
        return model.log_odds_per_score * (score if model.normalised else score + model.bias)

    def stature_evidence(self, top_m: float, sd_m: float = 0.0) -> float:
        """The other part. An uncertain stature says less, as if people varied that much more."""
        model = self.model
        if not model.normalised:
            return 0.0
        trust = _STATURE_SD_M**2 / (_STATURE_SD_M**2 + sd_m**2)
        return trust * model.log_odds_per_score * (model.bias + model.stature_weight * (top_m - REFERENCE_STATURE_M))
