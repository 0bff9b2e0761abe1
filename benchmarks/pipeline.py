"""Time the pipeline and the masks through Python, on one core, beside PCL and a NumPy and scikit-learn baseline."""

import time
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from benchmarks.peer import pcl_ms
from benchmarks.timing import REAL, print_on_one_core, real, simulated_walk, times_ms
from depth_people import Camera, Pipeline, Settings
from depth_people.datasets.scene_folder import SceneFolder
from rc_detector import Segmenter
from rc_detector.features import PAPER_LARGEST_SIDE, paper_features
from rc_detector.forest import Forest
from rc_detector.view import paper_integrals, stencils_of

ROUNDS = 5  # PCL and we take turns, so that a change in the machine's speed hits both
VIDEOS = {
    "a crowd": "ist_confusao",
    "a queue": "ist_filinha",
    "a hall": "ptb_studentcenter3_1",
    "players far away": "ptb_basketball1",
    "a walker": "ptb_new_ex_no_occ",
    "a hand-held camera over a desk": "empty_tum_rpy_desk",
}
_USUAL_FPS = 15


def five_people() -> tuple[Camera, np.ndarray]:
    """PCL's test frame or, without it, a simulated one with three people."""
    camera, frames = real("pcl_five_people") if REAL.is_dir() else simulated_walk()
    return camera, frames[len(frames) * 2 // 3]


def played_ms(camera: Camera, frames: Sequence[np.ndarray], fps: float) -> list[float]:
    """The time of each frame, in a new pipeline."""
    pipeline, times = Pipeline(camera), []
    for index, depth_mm in enumerate(frames):
        began = time.perf_counter()
        pipeline.process(depth_mm, index / fps)
        times.append(1000 * (time.perf_counter() - began))
    return times


def against_pcl() -> Iterator[dict[str, Any]]:
    camera, depth_mm = five_people()
    fresh = Pipeline(camera, Settings(stills=True))
    fresh.warm_up()
    people = fresh.process(depth_mm).people
    scores = sum(person.p_male is not None for person in people)
    works = {
        f"the frame, all fresh: floor, masks, {len(people)} people, tracks, {scores} gender scores": partial(
            times_ms, partial(fresh.process, depth_mm), 100
        ),
        "its 640x480 mask alone": partial(times_ms, partial(Segmenter.load().predict, depth_mm, camera.fx), 100),
    }
    if REAL.is_dir():
        for name, scene in VIDEOS.items():
            works[f"video: {name}"] = partial(played_ms, *real(scene), SceneFolder(REAL / scene).fps or _USUAL_FPS)
    else:
        works["video: simulated"] = partial(played_ms, *simulated_walk(), _USUAL_FPS)

    peers, times = [], {name: list[float]() for name in works}
    for _ in range(ROUNDS):
        peers.append(pcl_ms())
        for name, work in works.items():
            times[name] += work()
    peer = float(np.median(peers)) if peers[0] else None
    yield {"work": "PCL's detection alone, floor given", "median ms": f"{peer:.2f}" if peer else "not run"}
    for name, found in times.items():
        typical = np.mean(found) if name.startswith("video") else np.median(found)
        yield {
            "work": name,
            "median ms": f"{np.median(found):.2f}",
            "mean": f"{np.mean(found):.2f}",
            "99th percentile": f"{np.percentile(found, 99):.2f}",
            **({"times as fast as PCL": f"{peer / typical:.1f}"} if peer else {}),
        }


def against_numpy() -> Iterator[dict[str, Any]]:
    """The paper's detector on 2,000 pixels: one forest, run in the plain way and by our kernel."""
    camera, depth_mm = five_people()
    rng, features = np.random.default_rng(0), paper_features()
    stencils = stencils_of(features, scaled=False)
    corners = [stencils[name][:, 0].transpose(1, 0, 2).reshape(-1, 4) for name in ("row", "column", "side", "weight")]

    def plain_table(pixels: np.ndarray) -> np.ndarray:
        sums, (rows, columns, sides, weights) = np.pad(depth_mm, (81, 80)).cumsum(0).cumsum(1), corners
        top, left = pixels[:, 1, None, None] + 80 + rows, pixels[:, 0, None, None] + 80 + columns
        inside = sums[top + sides, left + sides] + sums[top, left] - sums[top + sides, left] - sums[top, left + sides]
        return (inside * weights).sum(axis=2)

    learned, asked = (rng.integers((640, 480, 1), size=(count, 3), dtype=np.int32) for count in (6000, 2000))
    labels = Segmenter.load().predict(depth_mm, camera.fx)[learned[:, 1], learned[:, 0]]
    fitted = RandomForestClassifier(10, random_state=0).fit(plain_table(learned), labels)
    forest = Forest.from_sklearn(fitted, features)
    works = {
        "NumPy and scikit-learn": lambda: 1 - fitted.predict_proba(plain_table(asked))[:, 0],
        "our kernel": lambda: forest.predict(paper_integrals(depth_mm), stencils, asked, PAPER_LARGEST_SIDE)[:, 0],
    }
    assert np.abs(np.subtract(*(work() for work in works.values()))).mean() < 0.005
    for name, work in works.items():
        yield {"the paper's forest on 2,000 pixels": name, "median ms": f"{np.median(times_ms(work, 15)):.2f}"}


def main() -> None:
    print_on_one_core(against_pcl, against_numpy)


if __name__ == "__main__":
    main()
