"""The whole algorithm: floor, masks, regions of interest, tracks, gender."""

from typing import NamedTuple

import numpy as np

from depth_people.result import Person, Result
from depth_people.scene import evidence
from depth_people.scene.bodies import Body, describe
from depth_people.scene.camera import Camera
from depth_people.scene.clock import Clock
from depth_people.scene.detector import find_heads, lift
from depth_people.scene.floor import Floor
from depth_people.scene.floor_finder import FloorFinder
from depth_people.scene.person_cloud import person_cloud
from depth_people.scene.regions import cut_regions, paint
from depth_people.scene.tracking import Track, Tracker
from depth_people.scene.verifier import Verifier
from depth_people.settings import Settings
from depth_people.warm_up import warm_up
from rc_detector import Segmenter
from rc_detector.grid import Grid, checked_depth
from tessellation_gender import Classifier


class Segmented(NamedTuple):
    """A frame after the forests. `process` uses it up."""

    depth_mm: np.ndarray
    grid: Grid
    maps: np.ndarray


class Pipeline:
    """Finds and follows the people that one camera sees. Use one pipeline for each camera and thread."""

    def __init__(self, camera: Camera, settings: Settings | None = None, floor: Floor | None = None) -> None:
        """Without a `floor`, it is estimated from the depth."""
        self.camera, self.floor = camera, floor
        self._settings: Settings | None = None
        self.settings = settings or Settings()
        self._verifier = Verifier.load()
        self._clock, self._floor_finder, self._tracker = Clock(), FloorFinder(camera), Tracker()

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
        camera, settings = self.camera, self.settings
        depth_mm, grid, maps = depth_mm if isinstance(depth_mm, Segmented) else self.segment(depth_mm)
        pose, elapsed_s = _checked_pose(pose), self._advance(stamp)

        floor = floor or self.floor or self._floor_finder.update(grid, elapsed_s)
        cells = lift(grid, camera, maps, floor)
        heads = find_heads(depth_mm, camera, cells, floor, self._verifier, settings.min_score)
        regions = cut_regions(cells, heads.level)
        bodies = describe(heads, regions, depth_mm, camera, grid.stride, floor)
        bodies = [body for body in bodies if body.head[2] <= settings.max_range_m]
        mask, instances = paint(regions, [body.label for body in bodies], grid, depth_mm)

        places = np.array([body.head for body in bodies]).reshape(-1, 3) @ pose[:3, :3].T + pose[:3, 3]
        heights = np.array([body.height_m for body in bodies], float)
        tracks = self._tracker.update(places, heights, elapsed_s, settings.track_timeout_s)

        people = []
        for label, (body, track) in enumerate(zip(bodies, tracks, strict=True), 1):
            reason = evidence.obstacle(body.height_m, body.head[2], body.upper_area_m2, body.at_edge)
            if self._classifier and floor and not reason:
                spacing_m = self._classifier.spacing_m
                cloud = person_cloud(depth_mm, instances, label, body.box_px, body.head, camera, floor, spacing_m)
                track.evidence.add(self._classifier.evidence(cloud, body.height_m), body.upper_area_m2, elapsed_s)
            people.append(self._report(body, track, reason if self._classifier else evidence.OFF, pose))
        return Result(stamp, people, floor, mask, instances, self._classes)

    def segment(self, depth_mm: np.ndarray) -> Segmented:
        """The half of `process` that remembers nothing, so that another thread can do it ahead."""
        depth_mm = checked_depth(depth_mm)
        if depth_mm.shape != (self.camera.height, self.camera.width):
            found, expected = f"{depth_mm.shape[1]}x{depth_mm.shape[0]}", f"{self.camera.width}x{self.camera.height}"
            raise ValueError(f"the image is {found}, but the camera is {expected}")
        grid = Grid.of(depth_mm, self.camera.fx)
        return Segmented(depth_mm, grid, self._segmenter.probabilities(depth_mm, grid))

    @property
    def settings(self) -> Settings:
        """Assigning loads any model whose path changed. If that fails, the old settings stay."""
        assert self._settings
        return self._settings

    @settings.setter
    def settings(self, new: Settings) -> None:
        old = self._settings
        same_masks = old and old.mask_model == new.mask_model
        segmenter = self._segmenter if same_masks else Segmenter.load(new.mask_model or None)
        if not old or (old.gender, old.gender_model) != (new.gender, new.gender_model):
            self._classifier = Classifier.load(new.gender_model or None) if new.gender else None
            self._classes = self._classifier.classes if self._classifier else Result.classes
            for track in self._tracker.tracks if old else ():
                track.evidence = evidence.Evidence()
        self._segmenter: Segmenter = segmenter
        self._settings = new

    def reset(self) -> None:
        """Forget the floor and every person. New people still get new ids."""
        self._floor_finder.reset()
        self._tracker.tracks.clear()

    def warm_up(self) -> None:
        """Compile or load every kernel now, so that the first frames are as quick as the rest."""
        warm_up(self._segmenter, self._classifier, self._verifier)

    def _advance(self, stamp: float) -> float:
        """The seconds since the last frame; 0, and a fresh start, if this frame doesn't follow from it."""
        elapsed_s = self._clock.tick(stamp)
        if elapsed_s is None or self.settings.stills or elapsed_s > max(self.settings.track_timeout_s, 1.5):
            self.reset()
            return 0.0
        return elapsed_s

    def _report(self, body: Body, track: Track, reason: str | None, pose: np.ndarray) -> Person:
        """A track's verdict outlasts a bad view, but is withheld from anyone who is now too short to be judged."""
        p_male = None if reason == evidence.SHORT else track.evidence.probability()
        return Person(
            id=track.id,
            score=body.score,
            position=body.position,
            size=body.size,
            velocity=tuple((track.velocity @ pose[:3, :3]).tolist()),
            height_m=body.height_m,
            head=body.head,
            head_px=body.head_px,
            box_px=body.box_px,
            gender=evidence.label(p_male, self._classes, self.settings.gender_confidence),
            p_male=p_male,
            reason=reason if p_male is None else None,
        )


def _checked_pose(pose: np.ndarray | None) -> np.ndarray:
    if pose is None:
        return _IDENTITY
    if np.shape(pose) != (4, 4) or not np.isfinite(pose).all():
        raise ValueError("a pose is a finite 4x4 matrix that takes points from the optical frame to a fixed one")
    return np.asarray(pose, float)


_IDENTITY = np.eye(4)
