"""The whole algorithm: segment, floor, detect, track, gender."""

import numpy as np

from depth_people.detection.bodies import Body
from depth_people.detection.detect import Detections, detect
from depth_people.detection.floor_keeper import FloorKeeper
from depth_people.detection.segmented import Segmented, segment
from depth_people.geometry.camera import Camera
from depth_people.geometry.floor import Floor
from depth_people.geometry.rigid import IDENTITY, as_vector, checked_pose, invert, rotate_vectors, transform_points
from depth_people.models import Models
from depth_people.result import Person, Result
from depth_people.settings import Settings
from depth_people.tracking import evidence
from depth_people.tracking.clock import Clock
from depth_people.tracking.gender import Verdict, judge_gender
from depth_people.tracking.tracks import Track, Tracker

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
        self._has_pose = False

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
        self._has_pose = pose is not None
        pose = IDENTITY if pose is None else checked_pose(pose)
        segmented = depth_mm if isinstance(depth_mm, Segmented) else self.segment(depth_mm)
        elapsed_s = self._advance_clock(stamp)

        floor = self._floors.update(segmented, floor or self.floor, elapsed_s)
        floor, detections = self._detect(segmented, floor)
        tracks = self._track(detections.bodies, pose, elapsed_s)
        verdicts = judge_gender(segmented, floor, detections, tracks, self._models.classifier, elapsed_s)

        people = [self._person(*found, floor, pose) for found in zip(detections.bodies, tracks, verdicts, strict=True)]
        return Result(
            stamp,
            people,
            floor,
            detections.mask,
            detections.instances,
            self._classes,
            floor_warning=self._floors.warning,
        )

    def segment(self, depth_mm: np.ndarray) -> Segmented:
        """The half of `process` that remembers nothing, so that another thread can do it ahead."""
        return segment(depth_mm, self.camera, self._models.segmenter)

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
        if not self._has_pose:
            self._tracker.move(new_from_old)

    def warm_up(self) -> None:
        """Compile or load every kernel now, so that the first frames are as quick as the rest."""
        self._models.warm_up()

    @property
    def _classes(self) -> tuple[str, str]:
        classifier = self._models.classifier
        return classifier.classes if classifier else Result.classes

    def _advance_clock(self, stamp: float) -> float:
        """The seconds since the last frame; 0, and a fresh start, if this frame doesn't follow from it."""
        elapsed_s = self._clock.tick(stamp)
        longest_s = max(self._settings.track_timeout_s, _LEAST_BREAK_S)
        if elapsed_s is None or self._settings.stills or elapsed_s > longest_s:
            self.reset()
            return 0.0
        return elapsed_s

    def _detect(self, segmented: Segmented, floor: Floor | None) -> tuple[Floor | None, Detections]:
        """If the people's feet give the first floor, the people are measured again on it."""
        detections = detect(segmented, floor, self._models.verifier, self._settings)
        if self._floors.learn_from_feet(segmented, detections.bodies):
            return self._detect(segmented, self._floors.floor)
        return floor, detections

    def _track(self, bodies: list[Body], pose: np.ndarray, elapsed_s: float) -> list[Track]:
        heads = np.array([body.head for body in bodies]).reshape(-1, 3)
        heights = np.array([body.height_m for body in bodies], float)
        return self._tracker.update(transform_points(pose, heads), heights, elapsed_s, self._settings.track_timeout_s)

    def _person(self, body: Body, track: Track, verdict: Verdict, floor: Floor | None, pose: np.ndarray) -> Person:
        ground = None
        if floor:
            x, y, _ = as_vector(transform_points(pose if self._has_pose else floor.level_from_optical, body.position))
            ground = x, y
        return Person(
            id=track.id,
            score=body.score,
            position=body.position,
            size=body.size,
            velocity=as_vector(rotate_vectors(invert(pose), track.velocity)),
            height_m=body.height_m,
            head=body.head,
            head_px=body.head_px,
            box_px=body.box_px,
            gender=evidence.label(verdict.p_male, self._classes, self._settings.gender_confidence),
            p_male=verdict.p_male,
            reason=verdict.reason,
            head_visible=body.head_visible,
            posture=body.posture,
            facing=body.facing,
            ground=ground,
            age_s=track.age_s,
            confirmed=self._settings.stills or track.sightings >= 4,
            position_sd_m=track.covariance[0] ** 0.5,
        )
