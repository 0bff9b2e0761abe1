"""Time the pipeline and the masks through Python, on one core, beside PCL and a NumPy and scikit-learn baseline."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle
from typing import Any

import cv2
import numpy as np
from sklearn.ensemble import RandomForestClassifier
from threadpoolctl import threadpool_limits

from benchmarks.peer import SHARED, pcl_ms
from depth_people import Camera, Floor, Pipeline, Settings
from depth_people.datasets.scene_folder import SceneFolder
from depth_people.evaluation.reports import markdown_table
from depth_people.simulation.cast import Cast
from depth_people.simulation.rooms import Room
from depth_people.simulation.shot import Actor, Rig, shoot
from rc_detector import Segmenter
from rc_detector.features import PAPER_LARGEST_SIDE, paper_features
from rc_detector.forest import Forest
from rc_detector.view import paper_integrals, stencils_of

ROUNDS = 5  # PCL and we take turns, so that a change in the machine's speed hits both


def times_ms(work: Callable[[], Any], repeats: int) -> list[float]:
    work()
    ticks = [time.perf_counter()] + [(work(), time.perf_counter())[1] for _ in range(repeats)]
    return list(1000 * np.diff(ticks))


def real(name: str) -> tuple[Camera, list[np.ndarray]]:
    scene = SceneFolder(SHARED / "data" / "real" / name)
    return scene.camera, [scene.depth(frame) for frame in scene.frames]


def against_pcl() -> Iterator[dict[str, Any]]:
    camera, (depth_mm,) = real("pcl_five_people")
    followed, fresh = Pipeline(camera), Pipeline(camera, Settings(stills=True))
    assert sum(person.p_male is not None for person in fresh.process(depth_mm).people) == 5
    works = {
        "the whole frame: floor, masks, five people, tracks, five fresh gender scores": partial(
            followed.process, depth_mm
        ),
        "the same as a still, finding the floor from nothing": partial(fresh.process, depth_mm),
        "the 640x480 mask alone": partial(Segmenter.load().predict, depth_mm, camera.fx),
    }
    peers, times = [], {name: list[float]() for name in works}
    for _ in range(ROUNDS):
        peers.append(pcl_ms())
        for name, work in works.items():
            times[name] += times_ms(work, 100)
    peer = float(np.median(peers)) if peers[0] else None
    yield {"work": "PCL's detection alone, floor given", "median ms": f"{peer:.2f}" if peer else "not installed"}
    for name, found in times.items():
        ratio = {"times as fast as PCL": f"{peer / np.median(found):.1f}"} if peer else {}
        yield {"work": name, "median ms": f"{np.median(found):.2f}", **ratio}


def against_numpy() -> Iterator[dict[str, Any]]:
    """The paper's detector on 2,000 pixels: one forest, run in the plain way and by our kernel."""
    scene, rng = SceneFolder(SHARED / "data" / "real" / "pcl_five_people"), np.random.default_rng(0)
    depth_mm, features = scene.depth(scene.frames[0]), paper_features()
    stencils = stencils_of(features, scaled=False)
    corners = [stencils[name][:, 0].transpose(1, 0, 2).reshape(-1, 4) for name in ("row", "column", "side", "weight")]

    def plain_table(pixels: np.ndarray) -> np.ndarray:
        sums, (rows, columns, sides, weights) = np.pad(depth_mm, (81, 80)).cumsum(0).cumsum(1), corners
        top, left = pixels[:, 1, None, None] + 80 + rows, pixels[:, 0, None, None] + 80 + columns
        inside = sums[top + sides, left + sides] + sums[top, left] - sums[top + sides, left] - sums[top, left + sides]
        return (inside * weights).sum(axis=2)

    learned, asked = (rng.integers((640, 480, 1), size=(count, 3), dtype=np.int32) for count in (6000, 2000))
    labels = scene.labels(scene.frames[0])[learned[:, 1], learned[:, 0]]  # for a forest to time; it is thrown away
    fitted = RandomForestClassifier(10, random_state=0).fit(plain_table(learned), labels)
    forest = Forest.from_sklearn(fitted, features)
    works = {
        "NumPy and scikit-learn": lambda: 1 - fitted.predict_proba(plain_table(asked))[:, 0],
        "our kernel": lambda: forest.predict(paper_integrals(depth_mm), stencils, asked, PAPER_LARGEST_SIDE)[:, 0],
    }
    assert np.abs(np.subtract(*(work() for work in works.values()))).mean() < 0.005
    for name, work in works.items():
        yield {"the paper's forest on 2,000 pixels": name, "median ms": f"{np.median(times_ms(work, 15)):.2f}"}


def inputs() -> Iterator[tuple[str, Camera, Sequence[np.ndarray]]]:
    for name in ("empty_ist_labpiv", "ist_confusao", "uva_turning_person", "utd_mhad_s1", "panoptic_haggling"):
        yield f"real: {name}", *real(name)
    rng, cast = np.random.default_rng(0), Cast(None)
    subjects = [cast.subject(rng) for _ in range(20)]
    crowd = [
        (3.0 + 0.8 * row, (3.0 + 0.8 * row) * (0.044 * (4 * place + row) - 0.42))
        for place in range(5)
        for row in range(4)
    ]
    cases = [((640, 480), spots) for spots in ([], [(1.0, 0.0)], crowd[::4], crowd[::2], crowd)]
    cases += [(size, crowd[::4]) for size in ((320, 240), (960, 540), (1920, 1080))]
    for (width, height), spots in cases:
        camera = Camera(width, height, 1.1 * height, 1.1 * height, width / 2, height / 2)
        rig, room = Rig("kinect_v1", camera, Floor.below(1.9, 14) if len(spots) > 1 else Floor.below(1.4)), Room(rng, 8)
        actors = [
            Actor(who, cast.upright_pose(rng, 0.3), *spot, np.pi) for who, spot in zip(subjects, spots, strict=False)
        ]
        name = "one person at 1 m" if len(spots) == 1 else f"{len(spots)} people"
        yield f"simulated: {name}", camera, [shoot(rig, room, actors, rng).depth_mm]


def wide() -> Iterator[dict[str, Any]]:
    for name, camera, frames in inputs():
        pipeline, segmenter, source = Pipeline(camera), Segmenter.load(), cycle(frames)
        whole = times_ms(lambda: pipeline.process(next(source)), 400)  # noqa: B023
        masks = times_ms(lambda: segmenter.predict(next(source), camera.fx), 100)  # noqa: B023
        yield {
            "input": name,
            "size": f"{camera.width}x{camera.height}",
            "people found": f"{np.mean([len(pipeline.process(frame).people) for frame in frames]):.1f}",
            "median ms": f"{np.median(whole):.2f}",
            "99th percentile": f"{np.percentile(whole, 99):.2f}",
            "mask alone": f"{np.median(masks):.2f}",
        }


def main() -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    cv2.setNumThreads(1)
    with threadpool_limits(1):
        for table in (against_pcl, against_numpy, wide):
            print(markdown_table(table()), flush=True)


if __name__ == "__main__":
    main()
