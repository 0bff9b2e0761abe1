"""Clouds as depth images."""

from collections.abc import Sequence

import cv2
import numpy as np
from numba import njit

from depth_people.errors import InputError
from depth_people.reading.cloud_view import NOT_A_VIEW, CloudView, Layout, fit_view
from depth_people.reading.units import UnitFinder, kernel_floats, to_millimetres, whole_millimetres

_HIDDEN_MM = 300
# In one view, only the edges of things put points behind others. Voxels widen the edges.
_MOST_HIDDEN = {Layout.LOOSE: 0.04, Layout.VOXELS: 0.2}
_COARSEST_VOXEL_M = 0.07  # a head is then two points wide
_SQUARE_SHARE = 0.8  # of the spacing; squares reach out to whole pixels, and so still meet
_WIDEST_CRACK_PX = 9
_WIDEST_VOXEL_PX = 60.0

Intrinsics = tuple[float, float, float, float]


class Projector:
    """Finds the view of a sensor's clouds, and keeps it while it fits, so that the image does not jitter."""

    def __init__(self, left_handed: bool = False) -> None:
        """Only a file may be `left_handed`: a TF frame never is."""
        self.unit_m = 1.0  # of the last cloud
        self._left_handed = left_handed
        self._view: CloudView | None = None
        self._units = UnitFinder()

    def depth(self, xyz: Sequence[np.ndarray], unit_m: float = 0.0) -> tuple[np.ndarray, CloudView]:
        """The uint16 millimetre image of coordinate arrays (height, width), and how they were seen."""
        with np.errstate(all="ignore"):
            view = self._view if self._view and self._view.fits(xyz) else fit_view(xyz, self._left_handed)
        self._view = None  # a view that is refused below is fitted anew to the next cloud
        forward = view.axes.picked(xyz)[2]
        self.unit_m = self._units.metres_per_unit(forward, unit_m)
        if view.layout is Layout.GRID:
            depth = to_millimetres(forward, view.axes.signs[2] * self.unit_m)
        else:
            depth = _drawn(xyz, view, self.unit_m)
        self._view = view
        return depth, view


def warm_up_projection() -> None:
    """Compile the kernels, for coordinates that lie side by side and for those that lie apart."""
    intrinsics = 1.0, 1.0, 0.0, 0.0
    depth = np.zeros((2, 2), np.uint16)
    for numbers in (np.ones((2, 2), np.float32), np.ones((2, 2, 3), np.float32)[..., 0]):
        to_millimetres(numbers, 1.0)
        axis = kernel_floats(numbers).reshape(-1)
        _splat(axis, axis, axis, 1000.0, intrinsics, depth)
    _splat_voxels(axis, axis, axis, 1000.0, intrinsics, 1.0, depth)


def _drawn(xyz: Sequence[np.ndarray], view: CloudView, unit_m: float) -> np.ndarray:
    camera = view.camera
    x, y, z = (kernel_floats(axis).reshape(-1) for axis in view.axes.picked(xyz))
    # The axes' signs go into the factors, so that no coordinate has to be copied.
    right, down, forward = view.axes.signs
    intrinsics = right * forward * camera.fx, down * forward * camera.fy, camera.cx, camera.cy
    mm_per_unit = forward * 1000.0 * unit_m
    depth = np.zeros((camera.height, camera.width), np.uint16)
    if view.layout is Layout.VOXELS:
        voxel_m = view.voxel * unit_m
        if voxel_m > _COARSEST_VOXEL_M:
            raise InputError(
                f"the cloud is too sparse to show people: its points are {100 * voxel_m:.0f} cm apart, "
                f"and the limit is {100 * _COARSEST_VOXEL_M:.0f} cm"
            )
        drawn, hidden = _splat_voxels(x, y, z, mm_per_unit, intrinsics, 1000 * _SQUARE_SHARE * voxel_m, depth)
    else:
        drawn, hidden = _splat(x, y, z, mm_per_unit, intrinsics, depth)
    if view.is_exact:
        return depth
    if hidden > _MOST_HIDDEN[view.layout] * drawn:
        raise InputError(NOT_A_VIEW)
    if view.layout is Layout.VOXELS:
        return _smoothed(depth)
    return cv2.copyTo(depth, (depth > 0).view(np.uint8), cv2.medianBlur(depth, 3))


def _smoothed(squares: np.ndarray) -> np.ndarray:
    """With the squares rounded off, their cracks closed, and a pixel taken back from the outlines that they widened."""
    one = np.uint16(1)
    holes_furthest = cv2.medianBlur(squares, 5) - one  # 0 wraps round
    closed = cv2.morphologyEx(holes_furthest, cv2.MORPH_OPEN, np.ones((_WIDEST_CRACK_PX,) * 2, np.uint8))
    filled = np.where(holes_furthest + one, holes_furthest, closed)
    return cv2.dilate(filled, np.ones((3, 3), np.uint8)) + one


@njit(inline="always")
def _pixel(x: float, y: float, z: float, intrinsics: Intrinsics) -> tuple[float, float]:
    """The column and row, counted from the image's corner, so that cutting off the fraction rounds them."""
    fx, fy, cx, cy = intrinsics
    inverse = 1.0 / z
    return fx * x * inverse + cx + 0.5, fy * y * inverse + cy + 0.5


@njit(cache=True, nogil=True, error_model="numpy")
def _splat(
    x: np.ndarray, y: np.ndarray, z: np.ndarray, mm_per_unit: float, intrinsics: Intrinsics, depth: np.ndarray
) -> tuple[int, int]:
    """Z-buffer the points into zeroed `depth`. Counts those drawn, and those far from another on their pixel."""
    height, width = depth.shape
    drawn = hidden = 0
    for i in range(len(z)):
        new = whole_millimetres(z[i] * mm_per_unit)
        u, v = _pixel(x[i], y[i], z[i], intrinsics)
        if new and 0 <= u < width and 0 <= v < height:
            at = np.uint32(v), np.uint32(u)
            old = depth[at]
            drawn += 1
            if old:
                hidden += abs(new - old) > _HIDDEN_MM
                new = min(new, old)
            depth[at] = new
    return drawn, hidden


@njit(cache=True, nogil=True, error_model="numpy")
def _splat_voxels(
    x: np.ndarray,
    y: np.ndarray,
    z: np.ndarray,
    mm_per_unit: float,
    intrinsics: Intrinsics,
    voxel_mm: float,
    depth: np.ndarray,
) -> tuple[int, int]:
    """Z-buffer each point as a square `voxel_mm` wide. Counts those drawn, and those that end up far behind another."""
    height, width = depth.shape
    drawn = hidden = 0
    for counting in (False, True):
        for i in range(len(z)):
            new = whole_millimetres(z[i] * mm_per_unit)
            u, v = _pixel(x[i], y[i], z[i], intrinsics)
            if not (new and 0 <= u < width and 0 <= v < height):
                continue
            if counting:
                drawn += 1
                hidden += new > depth[int(v), int(u)] + _HIDDEN_MM
                continue
            reach = min(abs(intrinsics[0]) * voxel_mm / new, _WIDEST_VOXEL_PX) / 2
            for row in range(max(int(v - reach), 0), min(int(v + reach) + 1, height)):
                for column in range(max(int(u - reach), 0), min(int(u + reach) + 1, width)):
                    if depth[row, column] == 0 or new < depth[row, column]:
                        depth[row, column] = new
    return drawn, hidden
