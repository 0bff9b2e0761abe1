"""Growing the forests with scikit-learn."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from rc_detector.cues import CUES
from rc_detector.errors import MaskInputError
from rc_detector.features import PAPER_LARGEST_SIDE, paper_features
from rc_detector.forest import Forest
from rc_detector.grid import Grid
from rc_detector.pool import draw_features
from rc_detector.segmenter import Segmenter
from rc_detector.stencils import compute
from rc_detector.view import CHANNELS, paper_integrals, stencils_of

# Depth in millimetres, the focal length in pixels, and the mask.
Example = tuple[np.ndarray, float, np.ndarray]
Progress = Callable[[Iterable[Any], str], Iterable[Any]]
PAPER_PIXELS = 2000


@dataclass(frozen=True)
class Stage:
    trees: int
    depth: int
    leaves: int
    samples: int


STAGES = (Stage(2, 14, 6000, 700_000), Stage(4, 17, 20_000, 1_000_000), Stage(5, 17, 20_000, 1_000_000))
_POOL, _KEPT, _TRIAL_SAMPLES = 1600, 300, 100_000


def train(
    examples: Sequence[Example],
    stages: Sequence[Stage] = STAGES,
    seed: int = 0,
    jobs: int = -1,
    progress: Progress = lambda items, _: items,
) -> Segmenter:
    """The default model. `examples` may load its items on demand; memory depends on the stages alone.

    Each forest learns from its own share of the images, so that it sees the mistakes that earlier ones make on new
    images, and only from samples that they left open: the hard negatives.
    """
    rng = np.random.default_rng(seed)
    ends = np.cumsum([stage.samples for stage in stages])
    shares = np.split(rng.permutation(len(examples)), ends[:-1] * len(examples) // ends[-1])
    forests: list[Forest] = []
    for stage, share in zip(stages, shares, strict=True):
        images, name = share if len(share) else np.arange(len(examples)), f"forest {len(forests) + 1}"
        pool, trial = draw_features(_POOL, CHANNELS if forests else CUES, rng), min(_TRIAL_SAMPLES, stage.samples)
        some = images[: max(len(images) // 4, 100)]
        table = _table(
            examples, progress(some, f"{name}, choosing"), -(-trial // len(some)), len(some), forests, pool, rng
        )
        scout = RandomForestClassifier(8, min_samples_leaf=10, max_features=40, random_state=seed, n_jobs=jobs)
        features = pool[np.sort(np.argsort(-scout.fit(*table).feature_importances_)[:_KEPT])]
        each = -(-stage.samples // len(images))
        table = _table(examples, progress(images, f"{name}, sampling"), each, len(images), forests, features, rng)
        fitted = RandomForestClassifier(
            criterion="entropy",
            max_depth=stage.depth,
            max_leaf_nodes=stage.leaves,
            min_samples_leaf=5,
            max_features=40,
            random_state=seed,
            n_jobs=jobs,
            warm_start=True,
        )
        for trees in progress([*range(2, stage.trees, 2), stage.trees], f"{name}, growing"):
            fitted.set_params(n_estimators=trees).fit(*table)
        forests.append(Forest.from_sklearn(fitted, features))
        del table
    return Segmenter(forests, True, {"images": len(examples), "seed": seed, "stages": list(map(asdict, stages))})


def _table(
    examples: Sequence[Example],
    images: Iterable[int],
    each: int,
    count: int,
    forests: list[Forest],
    features: np.ndarray,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Features and labels of up to `each` open samples an image. People and large patches are drawn more often."""
    values, labels, filled = (
        np.empty((each * count, len(features)), np.float32, "F"),
        np.empty(each * count, np.uint8),
        0,
    )
    earlier, stencils = Segmenter(forests, True, {}), stencils_of(features, True)
    for index in images:
        depth_mm, fx, mask = examples[index]
        grid = Grid.of(depth_mm, fx)
        view = earlier.view(depth_mm, grid)
        if forests:
            view.pass_on()
        truth = grid.pick(mask).take(view.cells[view.open])
        weights = np.sqrt(np.bincount(view.owner.ravel())[view.open] + 2) * np.where(
            truth > 0, 1.3 if forests else 2, 1
        )
        weights *= grid.pick(depth_mm).take(view.cells[view.open]) > 0
        chosen = np.argsort(-weights / rng.exponential(size=len(truth)))[: min(each, np.count_nonzero(weights))]
        rows = slice(filled, filled + len(chosen))
        values[rows], labels[rows], filled = view.features(stencils, view.open[chosen]), truth[chosen], rows.stop
    if len(np.unique(labels[:filled])) < 2:
        raise MaskInputError("the masks must show both people and something else where the depth has readings")
    return values[:filled], labels[:filled]


def paper_table(depth_mm: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The paper's 418 raw features at these pixels, float32 (pixels, 418)."""
    probes = np.c_[columns, rows, np.zeros(len(rows))].astype(np.int32)
    return compute(paper_integrals(depth_mm), _PAPER_STENCILS, probes, PAPER_LARGEST_SIDE)


def train_paper(
    examples: Sequence[Example], seed: int = 0, jobs: int = -1, progress: Progress = lambda items, _: items
) -> Segmenter:
    """The paper's setting: 2,000 random pixels from each of up to 500 images, raw features, ten unpruned trees."""
    rng = np.random.default_rng(seed)
    values, labels = [], []
    for index in progress(rng.permutation(len(examples))[:500], "sampling"):
        depth_mm, _, mask = examples[index]
        rows, columns = rng.integers(depth_mm.shape, size=(PAPER_PIXELS, 2)).T
        values.append(paper_table(depth_mm, rows, columns))
        labels.append(mask[rows, columns])
    fitted = RandomForestClassifier(10, random_state=seed, n_jobs=jobs).fit(
        np.concatenate(values), np.concatenate(labels)
    )
    return Segmenter([Forest.from_sklearn(fitted, _PAPER_FEATURES)], False, {"images": len(values), "seed": seed})


_PAPER_FEATURES = paper_features()
_PAPER_STENCILS = stencils_of(_PAPER_FEATURES, False)
