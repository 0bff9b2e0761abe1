"""Rigid transforms as 4x4 matrices. One named `a_from_b` takes points in frame b to frame a."""

import math

import numpy as np
from numpy.typing import ArrayLike

from depth_people.errors import InputError

Vector = tuple[float, float, float]

IDENTITY = np.eye(4)
# A body frame has x forward, y left and z up; an optical frame has x right, y down and z forward.
BODY_FROM_OPTICAL = np.array([[0.0, 0, 1, 0], [-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 0, 1]])


def as_vector(values: ArrayLike) -> Vector:
    """Three numbers as Python floats."""
    x, y, z = np.asarray(values, float).tolist()
    return x, y, z


def transform_points(transform: np.ndarray, points: ArrayLike) -> np.ndarray:
    """Points (..., 3), turned and shifted."""
    return rotate_vectors(transform, points) + transform[:3, 3]


def rotate_vectors(transform: np.ndarray, vectors: ArrayLike) -> np.ndarray:
    """Directions or velocities (..., 3), which only turn."""
    return np.asarray(vectors) @ transform[:3, :3].T


def invert(transform: np.ndarray) -> np.ndarray:
    """b_from_a, given a_from_b."""
    inverse = np.eye(4)
    inverse[:3, :3] = transform[:3, :3].T
    inverse[:3, 3] = -transform[:3, 3] @ transform[:3, :3]
    return inverse


def from_pose(translation: ArrayLike, quaternion: ArrayLike) -> np.ndarray:
    """The transform of a translation and a quaternion (x, y, z, w) of any length."""
    tx, ty, tz = as_vector(translation)
    x, y, z, w = np.asarray(quaternion).tolist()
    s = 2 / (x * x + y * y + z * z + w * w)
    return np.array(
        [
            [1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w), tx],
            [s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w), ty],
            [s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y), tz],
            [0.0, 0.0, 0.0, 1.0],
        ]
    )


def quaternion_of(transform: np.ndarray) -> list[float]:
    """The transform's rotation as x, y, z, w, with w not negative."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = transform[:3, :3].tolist()
    # Each of these is the quaternion times four times one of its own components. The longest loses the least precision.
    multiples = (
        (zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz),
        (1 + xx - yy - zz, xy + yx, xz + zx, zy - yz),
        (xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx),
        (xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy),
    )
    longest = max(multiples, key=lambda multiple: math.hypot(*multiple))
    length = math.copysign(math.hypot(*longest), longest[3])
    return [value / length for value in longest]


def checked_pose(pose: ArrayLike) -> np.ndarray:
    """A caller's transform as floats."""
    matrix = np.asarray(pose, float)
    if matrix.shape != (4, 4) or not np.isfinite(matrix).all():
        raise InputError("a pose is a finite 4x4 matrix that takes points from the optical frame to a fixed one")
    return matrix
