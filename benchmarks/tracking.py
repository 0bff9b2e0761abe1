"""Time the floor, track and gender steps apart from the detector, and print a Markdown table."""

import time
import timeit
from collections.abc import Callable, Iterator
from itertools import cycle

from benchmarks.peer import SHARED
from depth_people import Pipeline, Settings
from depth_people.datasets.scene_folder import SceneFolder
from depth_people.detection.detect import detect
from depth_people.detection.floor_keeper import FloorKeeper
from depth_people.evaluation.reports import markdown_table
from depth_people.geometry.vectors import UNMOVED
from depth_people.models import Models
from depth_people.tracking.evidence import Evidence
from depth_people.tracking.gender import judge_gender
from depth_people.tracking.tracks import Tracker, measure_statures

STEP_S = 1 / 30
Work = tuple[str, Callable[[], object]]


def floor_work() -> Iterator[Work]:
    scene = SceneFolder(SHARED / "data" / "real" / "ist_filinha")
    pipeline = Pipeline(scene.camera)
    frames = cycle([pipeline.segment(scene.depth(frame)) for frame in scene.frames[:60]])
    keeper = FloorKeeper()
    yield "the floor, followed through a real video", lambda: keeper.update(next(frames), None, STEP_S)
    yield "the floor, found from nothing", lambda: FloorKeeper().update(next(frames), None, 0.0)


def people_work() -> Iterator[Work]:
    scene = SceneFolder(SHARED / "data" / "real" / "pcl_five_people")
    settings = Settings()
    models = Models.named_by(settings)
    segmented = Pipeline(scene.camera).segment(scene.depth(scene.frames[0]))
    keeper = FloorKeeper()
    detections = detect(segmented, keeper.update(segmented, None, 0.0), models.verifier, settings)
    tracker = Tracker()

    def track() -> None:
        assert keeper.estimate
        tracker.predict(UNMOVED, STEP_S, settings.track_timeout_s)
        measure_statures(segmented, tracker.update(segmented, detections.bodies, settings), keeper.estimate, True)

    def score_afresh() -> None:
        for one in tracker.tracks:
            one.evidence = Evidence()
        judge_gender(segmented, keeper.level, detections, tracker.tracks, models.classifier)

    yield "five tracks, with their statures", track
    yield "five fresh gender scores", score_afresh


def main() -> None:
    works = (*floor_work(), *people_work())
    times_ms = {
        name: 1000 * min(timeit.repeat(work, timer=time.process_time, number=12, repeat=25)) / 12
        for name, work in works
    }
    print(markdown_table({"work": name, "ms": f"{ms:.3f}"} for name, ms in times_ms.items()))


if __name__ == "__main__":
    main()
