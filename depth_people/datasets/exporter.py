"""A recording's frames as scene folders, to be labelled and trained on."""

import statistics
from pathlib import Path

import numpy as np

from depth_people.datasets.scene_folder import SceneWriter
from depth_people.geometry.camera import Camera
from depth_people.geometry.floor import Floor
from depth_people.sensor.observation import Observation
from depth_people.writing.drawing import draw
from depth_people.writing.result_folder import mask_name

# One floor is given for a scene only if nine frames in ten agree with it to within this, in metres or radians.
_FLOOR_AGREES_WITHIN = 0.04
_AGREEING_SHARE = 0.9


class SceneExporter:
    """Frames are upright and undistorted. A scene has one camera, so where that changes, a new scene folder begins."""

    def __init__(self, out: Path, with_masks: bool) -> None:
        self.frames = 0
        self.scenes: list[Path] = []
        self._out = out
        self._with_masks = with_masks
        self._camera: Camera | None = None
        self._planes: list[tuple[float, ...]] = []
        self._stamps: list[float] = []

    def add(self, observation: Observation) -> None:
        result = observation.upright
        if observation.view.camera != self._camera:
            self.close()
            self._camera = observation.view.camera
            self.scenes.append(self._out / f"camera_{len(self.scenes) + 1}" if self.scenes else self._out)
        images = {"depth": observation.upright_depth}
        if self._with_masks:
            images |= {"mask": result.mask, "preview": draw(observation.upright_depth, result)}
        SceneWriter(self.scenes[-1]).add_images(mask_name(observation.frame.name), **images)
        self.frames += 1
        self._stamps.append(result.stamp)
        if result.floor:
            self._planes.append(result.floor.plane)

    def close(self) -> None:
        """Describe the frames so far, which makes their folder a scene."""
        if self._camera and self._stamps:
            periods = [period for period in np.diff(self._stamps) if period > 0]
            rate = {"fps": float(f"{1 / statistics.median(periods):.5g}")} if periods else {}
            SceneWriter(self.scenes[-1]).finish(self._camera, self._steady_floor(), **rate)
        self._planes.clear()
        self._stamps.clear()

    def _steady_floor(self) -> Floor | None:
        if not self._planes:
            return None
        typical = np.median(self._planes, axis=0)
        agreeing = np.abs(self._planes - typical).max(axis=1) < _FLOOR_AGREES_WITHIN
        return Floor.from_plane(typical) if agreeing.sum() >= _AGREEING_SHARE * len(self._stamps) else None
