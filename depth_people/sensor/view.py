"""The upright pinhole view that the detectors need, and the way back to the input's."""

from dataclasses import replace

import cv2
import numpy as np

from depth_people.geometry.camera import Camera
from depth_people.geometry.floor import Floor
from depth_people.geometry.rigid import Vector, as_vector, rotate_vectors
from depth_people.result import Person, Result
from depth_people.sensor.frame import Frame
from depth_people.sensor.lens import Lens
from depth_people.sensor.undistortion import Undistortion

_ROTATIONS = {1: cv2.ROTATE_90_CLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_COUNTERCLOCKWISE}
_QUARTER_TURN = np.array([[0.0, -1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
_HYSTERESIS = 0.25


class View:
    """A lens undistorted, then turned clockwise by quarter turns."""

    def __init__(self, lens: Lens, turns: int = 0) -> None:
        self.lens, self.turns = lens, turns
        self._undistortion = Undistortion(lens) if lens.distortion else None
        camera = self._undistortion.camera if self._undistortion else lens.camera
        for _ in range(turns):
            camera = Camera(camera.height, camera.width, camera.fy, camera.fx, camera.height - 1 - camera.cy, camera.cx)
        self.camera = camera
        self.optical_from_upright = np.linalg.matrix_power(_QUARTER_TURN.T, turns)

    def apply(self, depth: np.ndarray) -> np.ndarray:
        """The input's image as `camera` sees it."""
        depth = self._undistortion.apply(depth) if self._undistortion else depth
        return cv2.rotate(depth, _ROTATIONS[self.turns]) if self.turns else depth

    def apply_floor(self, floor: Floor) -> Floor:
        """The input's floor in the upright frame."""
        return Floor.from_plane(floor.plane @ self.optical_from_upright, floor.source) if self.turns else floor

    def restore(self, labels: np.ndarray) -> np.ndarray:
        """An image of `camera` in the input's size and orientation."""
        labels = cv2.rotate(labels, _ROTATIONS[4 - self.turns]) if self.turns else labels
        return self._undistortion.restore(labels) if self._undistortion else labels

    def restore_result(self, result: Result) -> Result:
        """The result in the input's pixels and optical frame."""
        if not (self.turns or self._undistortion):
            return result
        floor = result.floor and Floor.from_plane(self.optical_from_upright @ result.floor.plane, result.floor.source)
        people = [self._restore_person(person) for person in result.people]
        hidden = [self._restore_person(person) for person in result.hidden]
        mask, instances = self.restore(result.mask), self.restore(result.instances)
        return replace(result, people=people, hidden=hidden, floor=floor, mask=mask, instances=instances)

    def _restore_person(self, person: Person) -> Person:
        def turned(vector: Vector) -> Vector:
            return as_vector(rotate_vectors(self.optical_from_upright, vector))

        left, top, right, bottom = person.box_px
        outline = [
            (u, v) for u in (left, (left + right) // 2, right - 1) for v in (top, (top + bottom) // 2, bottom - 1)
        ]
        pixels = self._restore_pixels(np.array([person.head_px, *outline]))
        (u, v), (left, top), (right, bottom) = (
            pixels[0].tolist(),
            pixels[1:].min(0).tolist(),
            pixels[1:].max(0).tolist(),
        )
        return replace(
            person,
            position=turned(person.position),
            velocity=turned(person.velocity),
            head=turned(person.head),
            facing=person.facing and turned(person.facing),
            head_px=(u, v),
            box_px=(left, top, right + 1, bottom + 1),
        )

    def _restore_pixels(self, pixels: np.ndarray) -> np.ndarray:
        width, height = self.camera.width, self.camera.height
        u, v = pixels.clip(0, (width - 1, height - 1)).T
        for _ in range(self.turns):
            u, v, width, height = v, width - 1 - u, height, width
        pixels = np.stack([u, v], axis=1)
        return self._undistortion.restore_pixels(pixels) if self._undistortion else pixels


def view_of(frame: Frame, rotation_deg: int, last: View | None) -> View:
    """The view for this frame: `last` if it still serves. A known floor says which way is up."""
    turns = rotation_deg // 90
    if not turns and frame.floor:
        a, b, _, _ = frame.floor.plane
        upness = np.array([-b, -a, b, a])
        upness[last.turns if last else 0] += _HYSTERESIS
        turns = int(upness.argmax())
    return last if last and (last.lens, last.turns) == (frame.lens, turns) else View(frame.lens, turns)
