"""A calibrated classifier from labelled clouds, and its report on people that it has not seen."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from depth_people.datasets.dataset import Dataset
from depth_people.datasets.gender_metrics import measures, score_all
from depth_people.datasets.splits import check_disjoint, fit_to_learn, split_by_subject
from depth_people.errors import method_refusals
from tessellation_gender import NAMES, REFERENCE_STATURE_M, Classifier, Model
from tessellation_gender.training import Progress, Recipe, Table, log_odds_per_score, stature_evidence


@dataclass(frozen=True)
class Trainer:
    """Learns with one recipe. `about` opens the provenance of what it learns, and `held_out` ends it."""

    recipe: Recipe
    seed: int
    jobs: int
    progress: Progress
    about: dict[str, Any]

    def with_test(self, train: Dataset, test: Dataset) -> Classifier:
        """Learn from `train`; calibrate and measure on `test`, which is never learned from."""
        check_disjoint(train, test)
        train = train.take(fit_to_learn(train, np.arange(len(train))))
        model = self._learn(self._measure(train), train)
        return self._finish(model, train, *_calibrate(model, train, test))

    def with_hold_out(self, data: Dataset, share: float) -> Classifier:
        """Calibrate and measure on a share of the people who are held out, and then learn again from everybody."""
        train_rows, test_rows = split_by_subject(data, share, self.seed)
        all_rows = fit_to_learn(data, np.arange(len(data)))
        everybody, train = data.take(all_rows), data.take(train_rows)
        table = self._measure(everybody)
        first = self._learn(table.take(np.searchsorted(all_rows, train_rows)), train)
        factor, held_out = _calibrate(first, train, data.take(test_rows))
        return self._finish(self._learn(table, everybody), everybody, factor, held_out)

    def _measure(self, data: Dataset) -> Table:
        return Table.measure(data, self.recipe, self.seed, self.jobs, self.progress)

    def _learn(self, table: Table, data: Dataset) -> Model:
        model = table.model(table.grow(data.labels, self.seed, self.jobs, self.progress))
        return replace(model, classes=data.classes)

    def _finish(self, model: Model, train: Dataset, factor: float, held_out: dict[str, Any]) -> Classifier:
        recipe = self.recipe
        provenance = {
            **self.about,
            "recipe": recipe.name,
            "boosting": asdict(recipe.boosting),
            "candidates": {"voxels": len(recipe.voxels), "features": [NAMES[feature] for feature in recipe.features]},
            "seed": self.seed,
            "trained_on": {"clouds": len(train), "subjects": len(set(train.column("subject")))},
            "held_out": held_out,
        }
        return Classifier(replace(calibrated(model, train, factor), provenance=provenance))


@method_refusals()
def _calibrate(model: Model, train: Dataset, test: Dataset) -> tuple[float, dict[str, Any]]:
    """The log-odds to a unit of score, and the report on `test`."""
    factor = log_odds_per_score(score_all(Classifier(model), test), test.labels)
    return factor, measures(test, factor * score_all(Classifier(calibrated(model, train, factor)), test))


def calibrated(model: Model, train: Dataset, factor: float) -> Model:
    """With this many log-odds to a unit of score. A model of shape alone also gets the evidence of stature."""
    per_metre, even_m = stature_evidence(train.column("top_m"), train.labels) if model.normalised else (0.0, 0.0)
    weight = per_metre / factor
    return replace(
        model, log_odds_per_score=factor, stature_weight=weight, bias=weight * (REFERENCE_STATURE_M - even_m)
    )
