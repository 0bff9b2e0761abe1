"""The tessellation paper's protocol: repeated random halves of the people, one to learn from and one to test on."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from tqdm import tqdm

from depth_people.datasets.dataset import Dataset
from depth_people.datasets.gender_metrics import measures, score_all
from depth_people.datasets.splits import split_by_subject
from depth_people.evaluation.reports import average
from depth_people.training.gender import calibrated
from tessellation_gender import Classifier
from tessellation_gender.training import RECIPES, Recipe, Table, regular

Method = Callable[[np.ndarray, np.ndarray], dict[str, np.ndarray]]  # training and test rows -> named test scores
FEWER_STUMPS = 100
_LOG_ODDS_PER_SCORE = 2.0  # boosting's own, since a split holds nobody out for calibration
CUBE_SIDES_M = (0.1, 0.2, 0.3)
_TITLES = {"paper": "learned tessellation"}  # in a report, "paper" would read as the authors' own figures


def run_protocol(data: Dataset, methods: Iterable[Method], repeats: int, seed: int, jobs: int) -> dict[str, Any]:
    """Each method's `measures`, averaged over the same splits, with the spread of its balanced accuracy."""
    splits = [split_by_subject(data, 0.5, seed + repeat) for repeat in range(repeats)]
    results = {}
    for method in methods:
        runs = Parallel(jobs, prefer="threads")(
            delayed(method)(*split) for split in tqdm(splits, "splits", disable=None)
        )
        for name in runs[0]:
            found = [measures(data.take(test), run[name]) for run, (_, test) in zip(runs, splits, strict=True)]
            results[name] = {**average(found), "sd": float(np.std([one["balanced_accuracy"] for one in found]))}
    return results


def recipes_named(names: Iterable[str]) -> Iterator[Recipe]:
    """`regular` stands for the paper's three grids of cubes."""
    for name in names:
        yield from map(regular, CUBE_SIDES_M) if name == "regular" else [RECIPES[name]()]


def tessellation_methods(data: Dataset, recipes: Iterable[Recipe], seed: int, jobs: int) -> Iterator[Method]:
    """A method for each recipe. Features are measured once for all splits; binning them uses no labels."""
    for recipe in recipes:
        table = Table.measure(data, recipe, seed, jobs)

        def method(train: np.ndarray, test: np.ndarray, table: Table = table) -> dict[str, np.ndarray]:
            trees = table.take(train).grow(data.labels[train], seed)
            stumps = table.recipe.boosting.depth == 1
            sizes = sorted({min(FEWER_STUMPS, len(trees)), len(trees)}) if stumps else [len(trees)]
            title = _TITLES.get(table.recipe.name, table.recipe.name)
            return {
                f"{title}, {size} {'stumps' if stumps else 'trees'}": score_all(
                    Classifier(calibrated(table.model(trees[:size]), data.take(train), _LOG_ODDS_PER_SCORE)),
                    data.take(test),
                )
                for size in sizes
            }

        yield method
