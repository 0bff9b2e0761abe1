"""The pipeline behind any sensor: whatever its lens and mounting, and when they change."""

from collections.abc import Callable
from functools import partial

from depth_people.io.frame import Frame
from depth_people.io.lens import Lens
from depth_people.io.observation import Observation
from depth_people.io.view import View, view_of
from depth_people.pipeline import Pipeline, Segmented
from depth_people.scene.camera import Camera
from depth_people.settings import Settings

_NOMINAL = Camera(640, 480, 525.0, 525.0, 319.5, 239.5)


class SensorPipeline:
    """Loads the models at once, so that a bad one is refused before the first frame."""

    def __init__(self, settings: Settings) -> None:
        self._view = View(Lens(_NOMINAL))
        self._placed = False
        self.pipeline = Pipeline(_NOMINAL, settings)

    def process(self, frame: Frame, rotation_deg: int = 0) -> Observation:
        """Find the people in the frame's upright view, and report them in the frame's own."""
        return self.begin(frame, rotation_deg)()

    def begin(self, frame: Frame, rotation_deg: int = 0) -> Callable[[], Observation]:
        """Segment the frame, and return the rest of `process`. Another thread may call those, in their order."""
        view = view_of(frame, rotation_deg, self._view)
        if view is not self._view:
            self._view, self.pipeline = view, Pipeline(view.camera, self.pipeline.settings)
        return partial(self._finish, self.pipeline, view, frame, self.pipeline.segment(view.apply(frame.depth)))

    def _finish(self, pipeline: Pipeline, view: View, frame: Frame, segmented: Segmented) -> Observation:
        if self._placed != (frame.pose is not None):
            self._placed = not self._placed
            pipeline.reset()
        result = pipeline.process(
            segmented,
            stamp=frame.stamp_ns / 1e9,
            floor=frame.floor and view.apply_floor(frame.floor),
            pose=None if frame.pose is None else frame.pose @ view.optical_from_upright,
        )
        return Observation(frame, view, result)
