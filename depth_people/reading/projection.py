"""Clouds as depth images."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np
from numba import njit

from depth_people.errors import InputError
from depth_people.geometry.camera import Camera
from depth_people.reading import pinhole
from depth_people.reading.units import metres_per_unit, to_millimetres

_WIDEST_SLOPE = 2.2  # 65 degrees from the axis, beyond any depth camera's view
_FIT_POINTS, _CHECK_POINTS, _FEWEST_POINTS = 60000, 1000, 200
_HIDDEN_MM, _MOST_HIDDEN = 300, 0.04  # in one view, only the edges of things put points behind others
_MOST_GROWTH = 2
_NOT_A_VIEW = "the cloud is not one camera's view from the origin, with z or x forward: give it in the sensor's frame"


class Projector:
    """Finds the camera of a sensor's clouds, and keeps it while it fits, so that tracks are not restarted."""

    def __init__(self) -> None:
        self.camera: Camera | None = None
        self.body_axes = False
        self._layout = ""  # grid: organised by pixels; lattice: on their rays; loose: neither
        self._fitted_points = 0.0

    def depth(self, xyz: Sequence[np.ndarray], unit_m: float = 0.0) -> tuple[np.ndarray, Camera]:
        """The uint16 millimetre image, and its camera, of coordinate arrays (height, width)."""
        with np.errstate(all="ignore"):
            camera = self.camera if self.camera and self._still_fits(self.camera, xyz) else self._fit(xyz)
            forward = xyz[0 if self.body_axes else 2]
            unit_m = metres_per_unit(forward, unit_m)
            if self._layout == "grid":
                return to_millimetres(forward, unit_m), camera
            x, y, z = (np.array(axis, np.float32, order="C").ravel() for axis in _optical(xyz, self.body_axes))
        depth = np.zeros((camera.height, camera.width), np.uint16)
        drawn, hidden = _splat(x, y, z, 1000 * unit_m, camera.intrinsics, depth)
        if self._layout == "loose":
            if hidden > _MOST_HIDDEN * drawn:
                self.camera = None
                raise InputError(_NOT_A_VIEW)
            depth = np.where(depth > 0, depth, cv2.medianBlur(depth, 3))
        return depth, camera

    def _still_fits(self, camera: Camera, xyz: Sequence[np.ndarray]) -> bool:
        points, pixels = _sample(xyz, _CHECK_POINTS)
        found = pinhole.pixels_of(camera, _slopes(points, self.body_axes))
        if self._layout == "grid":
            return xyz[0].shape == (camera.height, camera.width) and pinhole.agrees(found, pixels)
        inside = ((found > -1) & (found < [[camera.width], [camera.height]])).all(axis=0)
        if inside.sum() < 0.99 * inside.size:
            return False
        if self._layout == "lattice":
            return bool(np.all(np.abs(found - np.rint(found)) < 0.3))
        # A camera that was fitted to a starting sensor's first few points is too coarse for its later clouds.
        return inside.size * max(1, xyz[0].size / _CHECK_POINTS) < _MOST_GROWTH * self._fitted_points

    def _fit(self, xyz: Sequence[np.ndarray]) -> Camera:
        points, pixels = _sample(xyz, _FIT_POINTS)
        if points.shape[1] < _FEWEST_POINTS:
            raise InputError("the cloud has too few valid points to recover its camera from")
        height, width = xyz[0].shape
        views = []
        for body_axes in (False, True):
            slopes = _slopes(points, body_axes)
            seen = (np.abs(slopes) < _WIDEST_SLOPE).all(axis=0)
            if seen.mean() > 0.95:
                views.append((body_axes, slopes[:, seen], pixels[:, seen]))
        if not views:
            raise InputError(_NOT_A_VIEW)
        share = min(1.0, _FIT_POINTS / xyz[0].size)
        self._fitted_points = points.shape[1] / share
        fits = (
            ("grid", lambda slopes, pixels: pinhole.fit_grid(slopes, pixels, width, height)),
            ("lattice", lambda slopes, _: pinhole.fit_lattice(slopes)),
            ("loose", lambda slopes, _: pinhole.fit_density(slopes, share)),
        )
        fitted = ((fit(slopes, pixels), body, layout) for layout, fit in fits for body, slopes, pixels in views)
        self.camera, self.body_axes, self._layout = next((found, body, name) for found, body, name in fitted if found)
        return self.camera


def _optical(xyz: Sequence[np.ndarray], body_axes: bool) -> Sequence[np.ndarray]:
    return (xyz[1] * np.float32(-1), xyz[2] * np.float32(-1), xyz[0]) if body_axes else xyz


def _slopes(points: np.ndarray, body_axes: bool) -> np.ndarray:
    """x / z and y / z (2, n); infinite behind the camera."""
    x, y, z = _optical(list(points), body_axes)
    return np.where(z > 0, np.stack([x, y]) / z, np.inf)


@lru_cache(maxsize=2)
def _fractions(count: int) -> np.ndarray:
    return np.sort(np.random.default_rng(0).random(count))


def _sample(xyz: Sequence[np.ndarray], count: int) -> tuple[np.ndarray, np.ndarray]:
    """The valid ones (3, n) of `count` points, and their columns and rows. A fixed stride would miss columns."""
    size = xyz[0].size
    indices = (_fractions(count) * size).astype(np.int64) if size > count else np.arange(size)
    rows, columns = np.divmod(indices, xyz[0].shape[1])
    points = np.array([axis[rows, columns] for axis in xyz], np.float64)
    valid = np.isfinite(points).all(axis=0) & points.any(axis=0)
    return points[:, valid], np.stack([columns, rows])[:, valid]


@njit(cache=True, nogil=True)
def _splat(
    x: np.ndarray,
    y: np.ndarray,
    z: np.ndarray,
    mm_per_unit: float,
    intrinsics: tuple[float, float, float, float],
    depth: np.ndarray,
) -> tuple[int, int]:
    """Z-buffer the points into zeroed `depth`. Counts those drawn, and those far from another on their pixel."""
    fx, fy, cx, cy = intrinsics
    height, width = depth.shape
    drawn, hidden = 0, 0
    for i in range(len(z)):
        millimetres = z[i] * mm_per_unit + 0.5
        if 1 <= millimetres < 65536:
            u, v = fx * x[i] / z[i] + cx + 0.5, fy * y[i] / z[i] + cy + 0.5
            if 0 <= u < width and 0 <= v < height:
                new, old = int(millimetres), int(depth[int(v), int(u)])
                drawn += 1
                if old and (new > old + _HIDDEN_MM or old > new + _HIDDEN_MM):
                    hidden += 1
                if old == 0 or new < old:
                    depth[int(v), int(u)] = new
    return drawn, hidden
