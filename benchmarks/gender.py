"""Time gender scoring and training, and print a Markdown table. Needs scikit-learn and LightGBM."""

import argparse
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from lightgbm import LGBMClassifier
from sklearn.ensemble import HistGradientBoostingClassifier
from threadpoolctl import threadpool_limits

from benchmarks.peer import SHARED
from depth_people.cli.main import main as command
from depth_people.datasets.dataset import Dataset, Reading
from depth_people.datasets.labels import GENDERS
from depth_people.datasets.sources import load_dataset
from depth_people.evaluation.reports import markdown_table
from depth_people.reading.point_files import read_points
from tessellation_gender import Classifier, importer, recipes
from tessellation_gender.binning import BINS, Bins
from tessellation_gender.boosting import Boosting, boost
from tessellation_gender.features import Features
from tessellation_gender.learning import Table

AUTHORS_SHARE_OF_PCL = 0.375  # the authors' C++ on person.pcd, against PCL's people detector on its test cloud
PAPER_CLOUDS = 472
STUMPS = 100
Row = tuple[str, str, str]


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    return float(np.median(timeit.repeat(work, number=1, repeat=repeats)))


def authors_scoring(spencer: Path, points: np.ndarray, pcl_ms: float | None) -> Row:
    authors = Classifier(importer.convert(next(spencer.glob("*.yaml")).read_bytes()))
    ms = 1000 * seconds(lambda: authors.score(points), 500)
    ratio = ""
    if pcl_ms:
        ratio = f"{AUTHORS_SHARE_OF_PCL * pcl_ms / ms:.1f}x the authors' C++ (taken as 0.375 of PCL's time)"
    return f"`score`, the authors' model, {len(points)} points", f"{ms:.2f} ms", ratio


def bundled_scoring(points: np.ndarray, top_m: float) -> Row:
    bundled = Classifier.load()
    ms = 1000 * seconds(lambda: bundled.evidence(points, top_m), 500)
    return f"`evidence`, the bundled model, {len(points)} points", f"{ms:.2f} ms", ""


def training(data: Dataset, reading_s: float, jobs: int) -> Iterator[Row]:
    def train(part: Dataset) -> None:
        table = Table.measure(part, recipes.paper(), jobs=jobs)
        table.model(table.grow(part.labels, jobs=jobs))

    for part in (_some(data), data):
        total = seconds(lambda part=part: train(part)) + reading_s * len(part) / len(data)
        yield f"read {len(part)} frames and train: full tessellation, 500 stumps, {jobs} threads", f"{total:.0f} s", ""


def boosting(data: Dataset, jobs: int) -> Iterator[Row]:
    """One matrix and one number of bins for all three. Binning is timed apart, as a fit of one stump."""
    voxels, labels, rng = recipes.paper().voxels, data.labels, np.random.default_rng(0)
    features = Features(voxels, np.argwhere(np.ones((len(voxels), 9))))
    values = np.array([features(points) for points, _ in data])
    values = values[:, np.unique(Bins.fit(values, rng).kept)[::4]]  # on all of it, the peers take minutes

    def ours(stumps: int) -> None:
        bins = Bins.fit(values, rng)
        codes = bins.allocate(len(values))
        bins.encode(values, codes, 0)
        list(boost(codes, labels, Boosting(stumps), rng, jobs))

    def histogram_boosting(stumps: int) -> None:
        options = {"max_depth": 1, "max_bins": BINS - 1, "early_stopping": False}
        HistGradientBoostingClassifier(max_iter=stumps, **options).fit(values, labels)

    def light_gbm(stumps: int) -> None:
        options = {"num_leaves": 2, "max_bin": BINS - 1, "force_col_wise": True, "enable_bundle": False, "verbose": -1}
        LGBMClassifier(n_estimators=stumps, n_jobs=jobs, **options).fit(values, labels)

    our_ms = 0.0
    for name, fit in (("ours", ours), ("scikit-learn", histogram_boosting), ("LightGBM", light_gbm)):
        with threadpool_limits(jobs, "openmp"):
            start_s = seconds(lambda fit=fit: fit(1))
            ms = 1000 * (seconds(lambda fit=fit: fit(1 + STUMPS)) - start_s) / STUMPS
        our_ms = our_ms or ms
        ratio = f"{ms / our_ms:.1f}x ours" if fit is not ours else ""
        yield f"a stump on {len(values)} x {values.shape[1]}, {name} (binning: {start_s:.1f} s)", f"{ms:.1f} ms", ratio


def _some(data: Dataset) -> Dataset:
    return data.take(np.random.default_rng(0).permutation(len(data))[:PAPER_CLOUDS])


def _timed_reading(folder: Path) -> tuple[Dataset, float]:
    start = time.perf_counter()
    data = load_dataset([folder], Reading())
    return data, time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=SHARED / "data", help="the folder with spencer/ and avatars/")
    parser.add_argument("--pcl-ms", type=float, help="the time of PCL's people detector on this machine")
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    if args.data.is_dir():
        points = read_points(args.data / "spencer" / "person.pcd").reshape(-1, 3)
        rows = [authors_scoring(args.data / "spencer", points, args.pcl_ms), bundled_scoring(points[::6].copy(), 1.8)]
        data, reading_s = _timed_reading(args.data / "avatars")
    else:
        print("The test data is absent: these times are on simulated portraits, and without the authors' model.\n")
        with tempfile.TemporaryDirectory() as scratch:
            command(["simulate", "--kind", "portraits", "--scenes", "25", "--sensor", "kinect_v2", "--out", scratch])
            data, reading_s = _timed_reading(Path(scratch))
            thinned = load_dataset(
                [min(Path(scratch).iterdir())], Reading(spacing_m=Classifier.load().spacing_m), GENDERS
            )
        rows = [bundled_scoring(*thinned[0])]
    rows += [*training(data, reading_s, args.jobs), *boosting(_some(data), args.jobs)]
    table = markdown_table(dict(zip(("work", "time", "ratio"), row, strict=True)) for row in rows)
    print(table.replace("\\`", "`"), end="")


if __name__ == "__main__":
    main()
