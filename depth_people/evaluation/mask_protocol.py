"""The Region Comparison paper's protocol: random pixels, ten folds by image, and forests of one to ten trees."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from joblib import Parallel, delayed
from matplotlib.figure import Figure
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier
from tqdm import tqdm

from depth_people.datasets.scene_folder import find_scenes
from depth_people.errors import InputError
from depth_people.evaluation.reports import markdown_table, plot_curves

PixelFeatures = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]  # depth, rows, columns -> (pixels, n)
TASKS = {"head": 2, "person": 1}  # the least mask value that counts
Fold = dict[str, dict[str, float]]  # number of trees -> name of a measure -> its value
_TIMED_IMAGES = 11


@dataclass(frozen=True)
class Image:
    """A depth image, and the pixels that were drawn from it."""

    depth_mm: np.ndarray
    rows: np.ndarray
    columns: np.ndarray
    parts: np.ndarray  # 0 background, 1 body, 2 head

    @classmethod
    def draw(cls, depth_mm: np.ndarray, mask: np.ndarray, pixels: int, rng: np.random.Generator) -> "Image":
        """Pixels are drawn from the whole image, holes included, as in the paper."""
        chosen = rng.choice(depth_mm.size, min(pixels, depth_mm.size), replace=False)
        rows, columns = np.unravel_index(chosen, depth_mm.shape)
        return cls(depth_mm, rows, columns, mask[rows, columns])


def draw_images(roots: Sequence[Path], count: int, pixels: int, background: bool, seed: int) -> list[Image]:
    """Up to `count` of the masked frames. A hole counts as background."""
    rng = np.random.default_rng(seed)
    scenes = [scene for root in roots for scene in find_scenes(root)]
    masked = [(scene, frame) for scene in scenes for frame in scene.frames if (scene.path / "mask" / frame).exists()]
    images = []
    for index in rng.permutation(len(masked))[:count]:
        scene, frame = masked[index]
        depth, mask = scene.depth(frame), scene.labels(frame)
        if mask is None or mask.max() > 2:
            raise InputError(f"{scene.path / 'mask' / frame}: must hold 0, 1 or 2")
        images.append(Image.draw(depth if background else depth * (mask > 0), mask * (depth > 0), pixels, rng))
    return images


class TreeVerdict(NamedTuple):
    """What one tree says of the test pixels, and how large it is."""

    shares: np.ndarray  # of positive pixels, in the leaf of each test pixel
    depth: int
    leaves: int
    seconds: float  # of CPU time, to walk it


class Learner(Protocol):
    """Holds the features of all drawn pixels, and grows unpruned trees on some of them."""

    def __init__(self, images: Sequence[Image], features: PixelFeatures, labels: np.ndarray) -> None: ...

    def forest(self, test: np.ndarray, trees: int, seed: int) -> Iterator[TreeVerdict]:
        """Learn from the pixels at which `test` is false, and judge the others."""


class ExactLearner:
    """scikit-learn's forest, whose defaults are the paper's."""

    def __init__(self, images: Sequence[Image], features: PixelFeatures, labels: np.ndarray) -> None:
        tables = [features(image.depth_mm, image.rows, image.columns) for image in images]
        self._values = np.asfortranarray(np.concatenate(tables, dtype=np.float32))  # a tree reads a column at a time
        self._labels = labels

    def forest(self, test: np.ndarray, trees: int, seed: int) -> Iterator[TreeVerdict]:
        forest = RandomForestClassifier(trees, max_features="sqrt", random_state=seed)
        forest.fit(self._values.T.compress(~test, axis=1).T, self._labels[~test])
        held_out = np.ascontiguousarray(self._values[test])
        for tree in forest.estimators_:
            start = time.thread_time()
            shares = tree.predict_proba(held_out, check_input=False)[:, 1]
            yield TreeVerdict(shares, tree.get_depth(), tree.get_n_leaves(), time.thread_time() - start)


@dataclass(frozen=True)
class CrossValidation:
    """The defaults are the paper's."""

    folds: int = 10
    trees: int = 10
    seed: int = 0
    jobs: int = 1
    tested_folds: int | None = None  # only the first so many take their turn as the test
    learner: type[Learner] = ExactLearner

    def run(self, images: Sequence[Image], features: PixelFeatures, task: str) -> list[Fold]:
        """The measures of each fold. Times are for the drawn pixels of one image."""
        if len(images) < self.folds:
            raise InputError(f"{self.folds} folds need as many frames with a mask, and there are {len(images)}")
        labels = np.concatenate([image.parts >= TASKS[task] for image in images])
        fold_of = np.repeat(np.arange(len(images)) % self.folds, [len(image.parts) for image in images])
        if len(set(fold_of[labels])) < 2 or labels.all():
            raise InputError(f"the masks need both {task} pixels and others, in several frames")
        learner = self.learner(images, features, labels)
        feature_ms = time_features(images[:_TIMED_IMAGES], features)

        def measure_fold(test: np.ndarray) -> Fold:
            test_images = len(images) * test.mean()
            return _by_size(list(learner.forest(test, self.trees, self.seed)), labels[test], test_images, feature_ms)

        tests = [fold_of == index for index in range(self.folds)][: self.tested_folds]
        jobs = (delayed(measure_fold)(test) for test in tqdm(tests, f"{task} folds", disable=None, leave=False))
        return Parallel(self.jobs, prefer="threads")(jobs)


def time_features(images: Sequence[Image], features: PixelFeatures) -> float:
    """The median milliseconds of CPU time for all features at the drawn pixels of an image."""
    seconds = []
    for image in images:
        start = time.thread_time()
        features(image.depth_mm, image.rows, image.columns)
        seconds.append(time.thread_time() - start)
    return 1000 * float(np.median(seconds))


def _by_size(verdicts: list[TreeVerdict], labels: np.ndarray, test_images: float, feature_ms: float) -> Fold:
    found = {}
    for size in range(1, len(verdicts) + 1):
        forest = verdicts[:size]
        found[str(size)] = {
            **_measures(labels, np.mean([tree.shares for tree in forest], axis=0)),
            "depth": float(np.mean([tree.depth for tree in forest])),
            "leaves": float(np.mean([tree.leaves for tree in forest])),
            "ms_per_image": feature_ms + 1000 * sum(tree.seconds for tree in forest) / test_images,
        }
    return found


def _measures(labels: np.ndarray, shares: np.ndarray) -> dict[str, float]:
    if len(set(labels)) < 2:
        return {}
    said = shares > 0.5
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(labels, said, average="binary", zero_division=0)
    balanced, auc = metrics.balanced_accuracy_score(labels, said), metrics.roc_auc_score(labels, shares)
    return {"balanced_accuracy": balanced, "precision": precision, "recall": recall, "f1": f1, "auc": auc}


def mask_table(results: Mapping[str, Any]) -> str:
    """A row for each run and size of forest."""
    return markdown_table(
        {"run": name, "trees": size, **{key.replace("_", " "): value for key, value in found.items()}}
        for name, sizes in results.items()
        for size, found in sizes.items()
    )


def mask_plots(results: Mapping[str, Any]) -> Figure:
    """Each measure against the size of the forest."""
    return plot_curves(
        {
            ("trees", key.replace("_", " ")): {
                name: {size: found[key] for size, found in sizes.items()} for name, sizes in results.items()
            }
            for key in ("balanced_accuracy", "f1", "precision", "recall", "auc", "ms_per_image")
        }
    )
