"""The whole algorithm: segment, floor, detect, track, gender."""

import numpy as np

from depth_people.detection.bodies import Body
from depth_people.detection.detect import Detections, detect
from depth_people.detection.floor_keeper import FloorKeeper
from depth_people.detection.segmented import Segmented, segment
from depth_people.geometry.camera import Camera
from depth_people.geometry.floor import Floor
from depth_people.geometry.rigid import checked_pose
from depth_people.geometry.vectors import UNMOVED, Rigid
from depth_people.models import Models
from depth_people.result import Result
from depth_people.settings import Settings
from depth_people.tracking import evidence
from depth_people.tracking.clock import Clock
from depth_people.tracking.gender import Verdict, judge_gender, verdict_on
from depth_people.tracking.people import Describer
from depth_people.tracking.track import Track
from depth_people.tracking.tracks import Tracker, measure_statures

_LEAST_BREAK_S = 1.5  # a shorter pause between frames never ends the tracks, whatever their timeout


class Pipeline:
    """Finds and follows the people that one camera sees. Use one pipeline for each camera and thread."""

    def __init__(self, camera: Camera, settings: Settings | None = None, floor: Floor | None = None) -> None:
        """A `floor` holds unless the depth clearly shows another. Assigning `camera` later keeps the tracks."""
        self.camera = camera
        self.floor = floor
        self._settings = settings or Settings()
        self._models = Models.named_by(self._settings)
        self._clock = Clock()
        self._floors = FloorKeeper()
        self._tracker = Tracker()

    def process(
        self,
        depth_mm: np.ndarray | Segmented,
        stamp: float = 0.0,
        floor: Floor | None = None,
        pose: np.ndarray | None = None,
    ) -> Result:
        """The people in a uint16 millimetre image (height, width), taken at `stamp` seconds.

        `floor` holds for this frame only. `pose` (4, 4) takes points from the optical frame to one that stands still,
        in which the tracks then live, so that ids survive the camera's motion.
        """
        tracks_from_optical = UNMOVED if pose is None else Rigid(checked_pose(pose))
        segmented = depth_mm if isinstance(depth_mm, Segmented) else self.segment(depth_mm)
        elapsed_s = self._advance_clock(stamp)
        self._tracker.predict(tracks_from_optical, elapsed_s, self._settings.track_timeout_s)

        self._floors.update(segmented, floor or self.floor, elapsed_s)
        detections = self._detect(segmented)
        tracks = self._track(segmented, detections.bodies)
        verdicts = judge_gender(segmented, self._floors.level, detections, tracks, self._models.classifier)

        return self._result(stamp, detections, tracks, verdicts)

    def segment(self, depth_mm: np.ndarray) -> Segmented:
        """The half of `process` that remembers nothing, so that another thread can do it ahead."""
        return segment(depth_mm, self.camera, self._models.network, self._models.segmenter)

    @property
    def settings(self) -> Settings:
        """Assigning loads any model that has changed. If that fails, the old settings stay."""
        return self._settings

    @settings.setter
    def settings(self, settings: Settings) -> None:
        models = Models.named_by(settings)
        if models.classifier is not self._models.classifier:
            for track in self._tracker.tracks:
                track.evidence = evidence.Evidence()
        self._models = models
        self._settings = settings

    def reset(self) -> None:
        """Forget the floor and every person. New people still get new ids."""
        self._floors.reset()
        self._tracker.tracks.clear()

    def turn(self, new_from_old: np.ndarray) -> None:
        """The images are turned from now on, by this rotation (4, 4) of the optical frame. The tracks are kept."""
        self._floors.reset()
        if self._tracker.pose is UNMOVED:
            self._tracker.move(Rigid(new_from_old))

    def warm_up(self) -> None:
        """Compile or load every kernel now, so that the first frames are as quick as the rest."""
        self._models.warm_up()

    def _advance_clock(self, stamp: float) -> float:
        """The seconds since the last frame; 0, and a fresh start, if this frame doesn't follow from it."""
        elapsed_s = self._clock.tick(stamp)
        longest_s = max(self._settings.track_timeout_s, _LEAST_BREAK_S)
        if elapsed_s is None or self._settings.stills or elapsed_s > longest_s:
            self.reset()
            return 0.0
        return elapsed_s

    def _detect(self, segmented: Segmented) -> Detections:
        """If the people's feet give the first floor, the people are measured again on it."""
        expected = self._tracker.expected()
        detections = detect(segmented, self._floors.floor, self._models.verifier, self._settings, expected)
        return self._detect(segmented) if self._floors.learn_from_feet(segmented, detections.bodies) else detections

    def _track(self, segmented: Segmented, bodies: list[Body]) -> list[Track]:
        tracks = self._tracker.update(segmented, bodies, self._settings)
        if self._floors.estimate:
            measure_statures(segmented, tracks, self._floors.estimate, self._floors.in_view)
        return tracks

    def _result(self, stamp: float, detections: Detections, tracks: list[Track], verdicts: list[Verdict]) -> Result:
        classifier = self._models.classifier
        classes = classifier.classes if classifier else Result.classes
        describer = Describer(self._floors.floor, self._tracker.pose, classes, self._settings)
        hidden = self._tracker.hidden(tracks)
        return Result(
            stamp=stamp,
            people=[describer.person(*found, seen=True) for found in zip(tracks, verdicts, strict=True)],
            floor=self._floors.floor,
            mask=detections.mask,
            instances=detections.instances,
            classes=classes,
            hidden=[describer.person(track, verdict_on(track, classifier), seen=False) for track in hidden],
            floor_warning=self._floors.warning,
        )
