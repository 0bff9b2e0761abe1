"""A z-buffer that keeps, for each pixel, the inverse depth and the id of the nearest surface."""

import numpy as np
from numba import njit

from depth_people.geometry.camera import Camera
from depth_people.geometry.floor import Floor
from depth_people.geometry.rigid import invert, transform_points
from depth_people.simulation.mesh import Mesh

NEAR_M = 0.1


class Canvas:
    """One ideal view of meshes given in the floor's level frame. Surface 0 is empty space."""

    def __init__(self, camera: Camera, floor: Floor) -> None:
        self.camera = camera
        self.optical_from_level = invert(floor.level_from_optical)
        self.inverse_depth = np.zeros((camera.height, camera.width), np.float32)
        self.surface = np.zeros((camera.height, camera.width), np.int16)
        self.reflectance, self.instance, self.part = [0.0], [0], [0]

    def add_surface(self, reflectance: float, instance: int = 0, part: int = 0) -> int:
        """The id of a new surface: how much infrared it returns, whose it is, and its class in the mask."""
        self.reflectance.append(reflectance)
        self.instance.append(instance)
        self.part.append(part)
        return len(self.part) - 1

    def to_optical(self, points: np.ndarray) -> np.ndarray:
        return transform_points(self.optical_from_level, points)

    def draw(self, mesh: Mesh, surface: int | np.ndarray) -> None:
        """Draw both sides of every face, with one surface id for all or one each."""
        surfaces = np.full(len(mesh.faces), surface, np.int16)
        vertices, faces = self.to_optical(mesh.vertices), np.ascontiguousarray(mesh.faces, np.int32)
        _draw(vertices, faces, surfaces, self.camera.intrinsics, self.inverse_depth, self.surface)


@njit(cache=True, nogil=True)
def _draw(
    vertices: np.ndarray,
    faces: np.ndarray,
    surfaces: np.ndarray,
    intrinsics: tuple[float, float, float, float],
    inverse_depth: np.ndarray,
    surface: np.ndarray,
) -> None:
    """Clip each triangle at the near plane, which leaves three or four corners, and fill them as a fan."""
    fx, fy, cx, cy = intrinsics
    corners = np.empty((4, 3))
    for face in range(len(faces)):
        count = 0
        for k in range(3):
            a, b = faces[face, k], faces[face, (k + 1) % 3]
            za, zb = vertices[a, 2], vertices[b, 2]
            for crossing in range(2):
                if ((za >= NEAR_M) != (zb >= NEAR_M)) if crossing else za >= NEAR_M:
                    t = (NEAR_M - za) / (zb - za) if crossing else 0.0
                    w = 1 / (za + t * (zb - za))
                    corners[count, 0] = (vertices[a, 0] + t * (vertices[b, 0] - vertices[a, 0])) * w * fx + cx
                    corners[count, 1] = (vertices[a, 1] + t * (vertices[b, 1] - vertices[a, 1])) * w * fy + cy
                    corners[count, 2] = w
                    count += 1
        for k in range(2, count):
            _fill(corners, k - 1, k, surfaces[face], inverse_depth, surface)


@njit(inline="always")
def _fill(corners: np.ndarray, b: int, c: int, value: int, inverse_depth: np.ndarray, surface: np.ndarray) -> None:
    """Scan the triangle of corners 0, b and c row by row. Inverse depth is linear in the image."""
    u0, v0, w0 = corners[0, 0], corners[0, 1], corners[0, 2]
    ub, vb, wb = corners[b, 0] - u0, corners[b, 1] - v0, corners[b, 2] - w0
    uc, vc, wc = corners[c, 0] - u0, corners[c, 1] - v0, corners[c, 2] - w0
    area = ub * vc - uc * vb
    top, bottom = max(np.ceil(v0 + min(0.0, vb, vc)), 0.0), min(v0 + max(0.0, vb, vc), surface.shape[0] - 1.0)
    if top > bottom or abs(area) < 1e-9:
        return
    per_column, per_row = (wb * vc - wc * vb) / area, (wc * ub - wb * uc) / area
    for v in range(int(top), int(bottom) + 1):
        left, right = np.inf, -np.inf
        for u1, v1, u2, v2 in ((0.0, 0.0, ub, vb), (ub, vb, uc, vc), (uc, vc, 0.0, 0.0)):
            if v1 != v2 and min(v1, v2) <= v - v0 <= max(v1, v2):
                crossing = u0 + u1 + (v - v0 - v1) * (u2 - u1) / (v2 - v1)
                left, right = min(left, crossing), max(right, crossing)
        left, right = max(np.ceil(left), 0.0), min(right, surface.shape[1] - 1.0)
        if left <= right:
            for u in range(int(left), int(right) + 1):
                w = w0 + (u - u0) * per_column + (v - v0) * per_row
                if w > inverse_depth[v, u]:
                    inverse_depth[v, u], surface[v, u] = w, value
