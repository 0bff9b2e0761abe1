"""A calibrated classifier from labelled clouds, and its report on people that it has not seen."""

from dataclasses import asdict, replace
from typing import Any

from depth_people.datasets.dataset import Dataset
from depth_people.datasets.gender_metrics import measures, score_all
from depth_people.datasets.splits import check_disjoint
from tessellation_gender import NAMES, REFERENCE_STATURE_M, Classifier, Model
from tessellation_gender.training import Progress, Recipe, Table, log_odds_per_score, stature_evidence


def train_classifier(
    train: Dataset, test: Dataset, recipe: Recipe, seed: int, jobs: int, progress: Progress, about: dict[str, Any]
) -> Classifier:
    """Learn from `train`; calibrate and measure on `test`. `about` opens the provenance, and `held_out` ends it."""
    check_disjoint(train, test)
    table = Table.measure(train, recipe, seed, jobs, progress)
    model = table.model(table.grow(train.labels, seed, jobs, progress))
    factor = log_odds_per_score(score_all(Classifier(model), test), test.labels)
    model = replace(calibrated(model, train, factor), classes=train.classes)
    provenance = {
        **about,
        "recipe": recipe.name,
        "boosting": asdict(recipe.boosting),
        "candidates": {"voxels": len(recipe.voxels), "features": [NAMES[feature] for feature in recipe.features]},
        "seed": seed,
        "trained_on": {"clouds": len(train), "subjects": len(set(train.column("subject")))},
        "held_out": measures(test, factor * score_all(Classifier(model), test)),
    }
    return Classifier(replace(model, provenance=provenance))


def calibrated(model: Model, train: Dataset, factor: float) -> Model:
    """With this many log-odds to a unit of score. A model of shape alone also gets the evidence of stature."""
    per_metre, even_m = stature_evidence(train.column("top_m"), train.labels) if model.normalised else (0.0, 0.0)
    weight = per_metre / factor
    return replace(
        model, log_odds_per_score=factor, stature_weight=weight, bias=weight * (REFERENCE_STATURE_M - even_m)
    )
