"""Triangle meshes and the few solids that furniture and clothes are built from. Metres, z up."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


class Mesh(NamedTuple):
    vertices: np.ndarray  # float (n, 3)
    faces: np.ndarray  # int (m, 3)

    def moved(self, offset: ArrayLike = (0, 0, 0), yaw: float = 0.0, tilt: float = 0.0) -> "Mesh":
        """Turned about x by `tilt`, then about z by `yaw`, then shifted."""
        return Mesh(self.vertices @ rotation(tilt, 0.0, yaw).T + np.asarray(offset), self.faces)


def rotation(x: float = 0.0, y: float = 0.0, z: float = 0.0) -> np.ndarray:
    """The matrix that turns about the fixed x, then y, then z axis, in radians."""
    (cx, cy, cz), (sx, sy, sz) = np.cos([x, y, z]), np.sin([x, y, z])
    return np.array(
        [
            [cy * cz, sx * sy * cz - cx * sz, cx * sy * cz + sx * sz],
            [cy * sz, sx * sy * sz + cx * cz, cx * sy * sz - sx * cz],
            [-sy, sx * cy, cx * cy],
        ]
    )


def join(meshes: Sequence[Mesh]) -> Mesh:
    starts = np.cumsum([0] + [len(mesh.vertices) for mesh in meshes[:-1]])
    faces = [mesh.faces + start for mesh, start in zip(meshes, starts, strict=True)]
    return Mesh(np.concatenate([mesh.vertices for mesh in meshes]), np.concatenate(faces))


def loft(rings: np.ndarray) -> Mesh:
    """The surface through closed rings (rows, sides, 3), with outward faces if they go up and anticlockwise."""
    return Mesh(rings.reshape(-1, 3), _loft_faces(*rings.shape[:2]))


@cache
def _loft_faces(rows: int, sides: int) -> np.ndarray:
    index = np.arange(rows * sides).reshape(rows, sides)
    following = np.roll(index, -1, axis=1)
    quads = np.stack([index[:-1], following[:-1], following[1:], index[1:]], axis=-1).reshape(-1, 4)
    return np.concatenate([quads[:, :3], quads[:, [0, 2, 3]]])


def lathe(radii: ArrayLike, heights: ArrayLike, sides: int = 14, squareness: float = 1.0) -> Mesh:
    """A closed solid of revolution about z. A `squareness` under 1 makes the rings rounded squares."""
    radius, height = np.r_[0.0, radii, 0.0], np.pad(np.asarray(heights, float), 1, mode="edge")
    angles = np.arange(sides) * 2 * np.pi / sides
    ring = _signed_power(np.c_[np.cos(angles), np.sin(angles)], squareness)
    return loft(np.dstack([radius[:, None, None] * ring, np.repeat(height[:, None], sides, axis=1)]))


def blob(size: ArrayLike, centre: ArrayLike = (0, 0, 0), squareness: float = 1.0) -> Mesh:
    """An ellipsoid of these diameters, or with `squareness` under 1 a cushion."""
    latitude = np.linspace(-1.4, 1.4, 9)
    ball = lathe(np.cos(latitude) ** squareness, _signed_power(np.sin(latitude), squareness), 16, squareness)
    return Mesh(ball.vertices * np.asarray(size) / 2 + np.asarray(centre), ball.faces)


def box(size: ArrayLike, base: ArrayLike = (0, 0, 0)) -> Mesh:
    """A box whose underside is centred on `base`."""
    return Mesh(_BOX.vertices * np.asarray(size) + np.asarray(base), _BOX.faces)


def rod(start: ArrayLike, end: ArrayLike, radius: float) -> Mesh:
    start, along = np.asarray(start, float), np.subtract(end, start)
    turn = rotation(0.0, np.arctan2(np.hypot(*along[:2]), along[2]), np.arctan2(along[1], along[0]))
    return Mesh(_ROD.vertices * (radius, radius, np.linalg.norm(along)) @ turn.T + start, _ROD.faces)


def waves(points: np.ndarray, wavelength: ArrayLike, rng: np.random.Generator) -> np.ndarray:
    """A smooth random value with unit variance at each point."""
    frequencies = rng.normal(size=(8, 3)) * 4 / np.asarray(wavelength)
    return np.sin((points @ frequencies.T + rng.uniform(0, 2 * np.pi, 8)).astype(np.float32)).sum(axis=1) / 2


def crumpled(mesh: Mesh, amount: float, wavelength: float, rng: np.random.Generator) -> Mesh:
    shift = np.stack([waves(mesh.vertices, wavelength, rng) for _ in range(3)], axis=1)
    return Mesh(mesh.vertices + amount * shift, mesh.faces)


def vertex_normals(mesh: Mesh) -> np.ndarray:
    a, b, c = mesh.vertices[mesh.faces.T]
    areas = np.repeat(np.cross(b - a, c - a), 3, axis=0)
    sums = np.stack([np.bincount(mesh.faces.ravel(), axis, len(mesh.vertices)) for axis in areas.T], axis=1)
    return sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-12)


def _signed_power(values: np.ndarray, power: float) -> np.ndarray:
    return np.sign(values) * np.abs(values) ** power


_BOX = lathe([0.5**0.5] * 2, [0, 1], sides=4).moved(yaw=np.pi / 4)
_ROD = lathe([1, 1], [0, 1], sides=6)
