"""Single vectors as tuples of floats, on which plain arithmetic is several times quicker than NumPy."""

import math

import numpy as np

from depth_people.geometry.rigid import Vector


def dot(first: Vector, second: Vector) -> float:
    return first[0] * second[0] + first[1] * second[1] + first[2] * second[2]


def cross(first: Vector, second: Vector) -> Vector:
    (a, b, c), (x, y, z) = first, second
    return b * z - c * y, c * x - a * z, a * y - b * x


def angle_deg(first: Vector, second: Vector) -> float:
    """Between two unit vectors."""
    return math.degrees(math.acos(max(-1.0, min(dot(first, second), 1.0))))


def shifted(start: Vector, step: Vector, times: float) -> Vector:
    """start + times · step"""
    return start[0] + times * step[0], start[1] + times * step[1], start[2] + times * step[2]


def scaled(vector: Vector, factor: float) -> Vector:
    return vector[0] * factor, vector[1] * factor, vector[2] * factor


def unit(vector: Vector) -> Vector | None:
    length = math.hypot(*vector)
    return scaled(vector, 1 / length) if length else None


class Rigid:
    """A transform (4, 4), `b_from_a`, for one vector at a time."""

    def __init__(self, b_from_a: np.ndarray) -> None:
        self._rows = b_from_a[:3].tolist()

    def turn(self, vector: Vector) -> Vector:
        (xx, xy, xz, _), (yx, yy, yz, _), (zx, zy, zz, _) = self._rows
        x, y, z = vector
        return xx * x + xy * y + xz * z, yx * x + yy * y + yz * z, zx * x + zy * y + zz * z

    def turn_back(self, vector: Vector) -> Vector:
        (xx, xy, xz, _), (yx, yy, yz, _), (zx, zy, zz, _) = self._rows
        x, y, z = vector
        return xx * x + yx * y + zx * z, xy * x + yy * y + zy * z, xz * x + yz * y + zz * z

    def move(self, point: Vector) -> Vector:
        (xx, xy, xz, dx), (yx, yy, yz, dy), (zx, zy, zz, dz) = self._rows
        x, y, z = point
        return xx * x + xy * y + xz * z + dx, yx * x + yy * y + yz * z + dy, zx * x + zy * y + zz * z + dz

    def move_back(self, point: Vector) -> Vector:
        return self.turn_back((point[0] - self._rows[0][3], point[1] - self._rows[1][3], point[2] - self._rows[2][3]))


class _Unmoved(Rigid):
    """The identity, which is the usual case and need cost nothing."""

    def turn(self, vector: Vector) -> Vector:
        return vector

    turn_back = move = move_back = turn  # type: ignore[assignment]


UNMOVED = _Unmoved(np.eye(4))
