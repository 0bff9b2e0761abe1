"""The pipeline behind any sensor: whatever its lens and mounting, and when they change."""

from typing import NamedTuple

from depth_people.detection.segmented import Segmented
from depth_people.geometry.camera import Camera
from depth_people.geometry.rigid import invert
from depth_people.pipeline import Pipeline
from depth_people.sensor.examiner import Examiner
from depth_people.sensor.frame import Frame
from depth_people.sensor.judge import Judge
from depth_people.sensor.lens import Lens
from depth_people.sensor.observation import Observation
from depth_people.sensor.view import View, view_of
from depth_people.settings import Settings

_NOMINAL = Camera(640, 480, 525.0, 525.0, 319.5, 239.5)  # stands in until the first frame


class Prepared(NamedTuple):
    """A frame that has been made upright and segmented."""

    frame: Frame
    view: View
    segmented: Segmented


class SensorPipeline:
    """Loads the models at once, so that a bad one is refused before the first frame."""

    def __init__(self, settings: Settings, is_live: bool = True) -> None:
        """A live stream that turns out to be upside down, or in another unit, is corrected from then on.

        A recording gets a warning instead, since its earlier results are wrong.
        """
        self.pipeline = Pipeline(_NOMINAL, settings)
        self._examiner = Examiner(Judge(_NOMINAL), may_change=is_live)
        self._unexamined_view = self._view = View(Lens(_NOMINAL))
        self._had_pose = False
        self._finished_view = self._view

    def process(self, frame: Frame, rotation_deg: int = 0) -> Observation:
        """Find the people in the frame's upright view, and report them in the frame's own."""
        return self.finish(self.prepare(frame, rotation_deg))

    def prepare(self, frame: Frame, rotation_deg: int = 0) -> Prepared:
        """The first half of `process`. It may run ahead of `finish`, on another thread."""
        self._unexamined_view = view = view_of(frame, rotation_deg, self._unexamined_view)
        frame, turns = self._examiner.corrected(frame, view, may_turn=not (rotation_deg or frame.floor))
        if turns:
            view = view_of(frame, 90 * turns, self._view)
        self._view = view
        self.pipeline.camera = view.camera
        return Prepared(frame, view, self.pipeline.segment(view.apply(frame.depth)))

    def finish(self, prepared: Prepared) -> Observation:
        """The second half of `process`, for frames in their order."""
        frame, view, segmented = prepared
        has_pose = frame.pose is not None
        if has_pose != self._had_pose:
            self.pipeline.reset()
        elif view.turns != self._finished_view.turns:
            self.pipeline.turn(invert(view.optical_from_upright) @ self._finished_view.optical_from_upright)
        self._had_pose = has_pose
        self._finished_view = view
        pose = None if frame.pose is None else frame.pose @ view.optical_from_upright
        floor = frame.floor and view.apply_floor(frame.floor)
        result = self.pipeline.process(segmented, stamp=frame.stamp_ns / 1e9, floor=floor, pose=pose)
        return Observation(frame, view, segmented.depth_mm, result)
