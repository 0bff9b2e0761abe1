"""Time the pipeline and the masks on stills of many kinds, on one core."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import Any

import numpy as np

from benchmarks.timing import REAL, print_on_one_core, real, times_ms
from depth_people import Camera, Floor, Pipeline, Settings
from depth_people.simulation.cast import Cast
from depth_people.simulation.rooms import Room
from depth_people.simulation.shot import Actor, Rig, shoot
from rc_detector import Segmenter


def inputs() -> Iterator[tuple[str, Camera, Sequence[np.ndarray]]]:
    scenes = "empty_ist_labpiv", "empty_realsense_low_lab", "uva_turning_person", "utd_mhad_s1", "panoptic_haggling"
    for name in scenes if REAL.is_dir() else ():
        yield f"real: {name}", *real(name)
    rng, cast = np.random.default_rng(0), Cast(None)
    subjects = [cast.subject(rng) for _ in range(20)]
    crowd = [
        (3.0 + 0.8 * row, (3.0 + 0.8 * row) * (0.044 * (4 * place + row) - 0.42))
        for place in range(5)
        for row in range(4)
    ]
    cases = [(640, 480, 528, spots) for spots in ([], [(1.0, 0.0)], crowd[::4], crowd[::2], crowd)]
    cases += [(*lens, crowd[::4]) for lens in ((320, 240, 264), (960, 540, 594), (1920, 1080, 1188), (848, 480, 297))]
    for width, height, focal, spots in cases:
        camera = Camera(width, height, focal, focal, width / 2, height / 2)
        rig, room = Rig("kinect_v1", camera, Floor.below(1.9, 14) if len(spots) > 1 else Floor.below(1.4)), Room(rng, 8)
        actors = [
            Actor(who, cast.upright_pose(rng, 0.3), *spot, np.pi) for who, spot in zip(subjects, spots, strict=False)
        ]
        name = "one person at 1 m" if len(spots) == 1 else f"{len(spots)} people"
        yield f"simulated: {name}", camera, [shoot(rig, room, actors, rng).depth_mm]


def wide() -> Iterator[dict[str, Any]]:
    for name, camera, frames in inputs():
        pipeline, segmenter, source = Pipeline(camera, Settings(stills=True)), Segmenter.load(), cycle(frames)
        whole = times_ms(lambda: pipeline.process(next(source)), 200)  # noqa: B023
        masks = times_ms(lambda: segmenter.predict(next(source), camera.fx), 100)  # noqa: B023
        yield {
            "input": name,
            "size": f"{camera.width}x{camera.height}",
            "people found": f"{np.mean([len(pipeline.process(frame).people) for frame in frames]):.1f}",
            "lens": f"{np.degrees(2 * np.arctan(camera.width / 2 / camera.fx)):.0f} degrees",
            "median ms": f"{np.median(whole):.2f}",
            "99th percentile": f"{np.percentile(whole, 99):.2f}",
            "mask alone": f"{np.median(masks):.2f}",
        }


def main() -> None:
    print_on_one_core(wide)


if __name__ == "__main__":
    main()
