"""The Region Comparison paper's protocol: random pixels, ten folds by image, and forests of one to ten trees."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from matplotlib.figure import Figure
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier
from tqdm import tqdm

from depth_people.datasets.scene_folder import find_scenes
from depth_people.errors import InputError
from depth_people.evaluation.reports import average, markdown_table, plot_curves

PixelFeatures = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]  # depth, rows, columns -> (pixels, n)
TASKS = {"head": 2, "person": 1}  # the least mask value that counts


@dataclass(frozen=True)
class Image:
    """A depth image, and the pixels that were drawn from it."""

    depth_mm: np.ndarray
    rows: np.ndarray
    columns: np.ndarray
    parts: np.ndarray  # 0 background, 1 body, 2 head


def draw_images(roots: Sequence[Path], count: int, pixels: int, background: bool, seed: int) -> list[Image]:
    """Up to `count` of the masked frames. Pixels are drawn from the whole image, holes included, as in the paper."""
    rng = np.random.default_rng(seed)
    scenes = [scene for root in roots for scene in find_scenes(root)]
    masked = [(scene, frame) for scene in scenes for frame in scene.frames if (scene.path / "mask" / frame).exists()]
    images = []
    for index in rng.permutation(len(masked))[:count]:
        scene, frame = masked[index]
        depth, mask = scene.depth(frame), scene.labels(frame)
        if mask is None or mask.max() > 2:
            raise InputError(f"{scene.path / 'mask' / frame}: must hold 0, 1 or 2")
        at = np.unravel_index(rng.choice(depth.size, min(pixels, depth.size), replace=False), depth.shape)
        images.append(Image(depth if background else depth * (mask > 0), at[0], at[1], (mask * (depth > 0))[at]))
    return images


def run_protocol(
    images: Sequence[Image], features: PixelFeatures, task: str, folds: int, trees: int, seed: int, jobs: int
) -> dict[str, dict[str, float]]:
    """The mean over folds of each measure, for each number of trees. Times are for the drawn pixels of one image."""
    if len(images) < folds:
        raise InputError(f"{folds} folds need as many frames with a mask, and there are {len(images)}")
    features(images[0].depth_mm, images[0].rows, images[0].columns)  # compile before the clock starts
    start = time.thread_time()
    values = np.concatenate([features(image.depth_mm, image.rows, image.columns) for image in images], dtype=np.float32)
    feature_ms = 1000 * (time.thread_time() - start) / len(images)
    values = np.asfortranarray(values)  # a tree reads a column at a time
    labels = np.concatenate([image.parts >= TASKS[task] for image in images])
    fold_of = np.repeat(np.arange(len(images)) % folds, [len(image.parts) for image in images])
    if len(set(fold_of[labels])) < 2 or labels.all():
        raise InputError(f"the masks need both {task} pixels and others, in several frames")

    def fold(test: np.ndarray) -> dict[str, dict[str, float]]:
        forest = RandomForestClassifier(trees, max_features="sqrt", random_state=seed)
        forest.fit(values.T.compress(~test, axis=1).T, labels[~test])
        held_out, votes, seconds, found = np.ascontiguousarray(values[test]), np.zeros(test.sum()), 0.0, {}
        for size, tree in enumerate(forest.estimators_, 1):
            start = time.thread_time()
            votes += tree.predict_proba(held_out, check_input=False)[:, 1]
            seconds += time.thread_time() - start
            found[str(size)] = {
                **_measures(labels[test], votes / size),
                "depth": np.mean([one.get_depth() for one in forest.estimators_[:size]]),
                "leaves": np.mean([one.get_n_leaves() for one in forest.estimators_[:size]]),
                "ms_per_image": feature_ms + 1000 * seconds * len(labels) / test.sum() / len(images),
            }
        return found

    tests = tqdm([fold_of == index for index in range(folds)], f"{task} folds", disable=None)
    return average(Parallel(jobs, prefer="threads")(delayed(fold)(test) for test in tests))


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
