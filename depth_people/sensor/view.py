"""The upright pinhole view that the detectors need, and the way back to the input's."""

from dataclasses import replace
from itertools import product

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
_HYSTERESIS = 0.25  # keeps the view from flickering at 45 degrees of roll, and when looking straight down


class View:
    """A lens undistorted, then turned clockwise by quarter turns."""

    def __init__(self, lens: Lens, turns: int = 0) -> None:
        self.lens = lens
        self.turns = turns
        self._undistortion = Undistortion(lens) if lens.distortion else None
        camera = self._undistortion.camera if self._undistortion else lens.camera
        for _ in range(turns):
            camera = _turned_clockwise(camera)
        self.camera = camera
        self.optical_from_upright = np.linalg.matrix_power(_QUARTER_TURN.T, turns)

    def apply(self, depth: np.ndarray) -> np.ndarray:
        """The input's image as `camera` sees it."""
        depth = self._undistortion.apply(depth) if self._undistortion else depth
        return cv2.rotate(depth, _ROTATIONS[self.turns]) if self.turns else depth

    def apply_floor(self, floor: Floor) -> Floor:
        """The input's floor in the upright frame."""
        return floor.turned(self.optical_from_upright.T) if self.turns else floor

    def restore(self, labels: np.ndarray) -> np.ndarray:
        """An image of `camera` in the input's size and orientation."""
        labels = cv2.rotate(labels, _ROTATIONS[4 - self.turns]) if self.turns else labels
        return self._undistortion.restore(labels) if self._undistortion else labels

    def restore_result(self, result: Result) -> Result:
        """The result in the input's pixels and optical frame."""
        if not (self.turns or self._undistortion):
            return result
        floor = result.floor and result.floor.turned(self.optical_from_upright)
        people = [self._restore_person(person) for person in result.people]
        hidden = [self._restore_person(person) for person in result.hidden]
        mask = self.restore(result.mask)
        instances = self.restore(result.instances)
        return replace(result, people=people, hidden=hidden, floor=floor, mask=mask, instances=instances)

    def _restore_person(self, person: Person) -> Person:
        left, top, right, bottom = person.box_px
        # Distortion bends the box's sides, so their middles count as well as its corners.
        columns = left, (left + right) // 2, right - 1
        rows = top, (top + bottom) // 2, bottom - 1
        head_px, *outline = self._restore_pixels(np.array([person.head_px, *product(columns, rows)])).tolist()
        us, vs = zip(*outline, strict=True)
        return replace(
            person,
            position=self._restore_vector(person.position),
            velocity=self._restore_vector(person.velocity),
            head=self._restore_vector(person.head),
            facing=person.facing and self._restore_vector(person.facing),
            head_px=tuple(head_px),
            box_px=(min(us), min(vs), max(us) + 1, max(vs) + 1),
        )

    def _restore_vector(self, vector: Vector) -> Vector:
        return as_vector(rotate_vectors(self.optical_from_upright, vector))

    def _restore_pixels(self, pixels: np.ndarray) -> np.ndarray:
        width, height = self.camera.width, self.camera.height
        u, v = pixels.clip(0, (width - 1, height - 1)).T
        for _ in range(self.turns):
            u, v = v, width - 1 - u
            width, height = height, width
        pixels = np.stack([u, v], axis=1)
        return self._undistortion.restore_pixels(pixels) if self._undistortion else pixels


def view_of(frame: Frame, rotation_deg: int, last: View | None) -> View:
    """The view for this frame: `last` if it still serves. A known floor says which way is up."""
    turns = rotation_deg // 90
    if not turns and frame.floor:
        rightward, downward, _ = frame.floor.up
        upness = [-downward, -rightward, downward, rightward]  # of the image's top edge after each turn
        upness[last.turns if last else 0] += _HYSTERESIS
        turns = upness.index(max(upness))
    return last if last and (last.lens, last.turns) == (frame.lens, turns) else View(frame.lens, turns)


def _turned_clockwise(camera: Camera) -> Camera:
    return Camera(
        width=camera.height,
        height=camera.width,
        fx=camera.fy,
        fy=camera.fx,
        cx=camera.height - 1 - camera.cy,
        cy=camera.cx,
    )
