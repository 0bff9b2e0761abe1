"""The pinhole camera that took a cloud, from its points' slopes (2, n): x / z and y / z in the optical frame."""

import math
from typing import NamedTuple

import numpy as np

from depth_people.geometry.camera import MAX_SIDE, Camera

TOLERANCE_PX = 0.3  # coordinates that were rounded to millimetres stay within this of their pixel
_SMALLEST_GAP = 1e-4  # slopes nearer than this are in one column: no focal length reaches 10,000 pixels
_FEWEST_COLUMNS = 16
_COARSE_FOCAL = 25.0  # of the cells in which points are counted, about two degrees wide
_SPARSE_PERCENT = 10
_SIDE_STEP, _SHORTEST_SIDE = 16, 64  # image sizes are rounded up to these, which gives the sensors' usual ones


class AxisFit(NamedTuple):
    """pixel = focal * slope + centre, along the image's columns or rows. A negative focal length runs backwards."""

    focal: float
    centre: float


def pixels_of(camera: Camera, slopes: np.ndarray) -> np.ndarray:
    """Fractional columns and rows (2, n)."""
    return slopes * [[camera.fx], [camera.fy]] + [[camera.cx], [camera.cy]]


def agrees(found: np.ndarray, expected: np.ndarray) -> bool:
    """Whether two sets of pixels are the same, up to the rounding of coordinates."""
    return not found.size or bool(np.sqrt(np.mean((found - expected) ** 2)) < TOLERANCE_PX)


def fit_grid(slopes: np.ndarray, pixels: np.ndarray) -> tuple[AxisFit, AxisFit] | None:
    """The fits across and down that put an organised cloud's points on their own pixels, if there are any."""
    if min(np.ptp(slopes, axis=1).min(), np.ptp(pixels, axis=1).min()) < _SMALLEST_GAP:
        return None
    across = _fit_axis(slopes[0], pixels[0])
    down = _fit_axis(slopes[1], pixels[1])
    found = slopes * [[across.focal], [down.focal]] + [[across.centre], [down.centre]]
    return (across, down) if across.focal and down.focal and agrees(found, pixels) else None


def fit_lattice(slopes: np.ndarray) -> Camera | None:
    """The camera of an unorganised cloud whose points still lie on its pixels' rays, if they do."""
    across = _fit_evenly_spaced(slopes[0])
    down = across and _fit_evenly_spaced(slopes[1])
    return _covering(slopes, across, down) if across and down else None


def fit_density(slopes: np.ndarray, share: float) -> Camera:
    """A camera with about one point a pixel where the cloud is sparse. `slopes` is this share of its points."""
    columns, rows = np.floor(slopes * _COARSE_FOCAL)
    _, points_in_cell = np.unique(columns + 1j * rows, return_counts=True)
    neighbours_of_point = np.repeat(points_in_cell, points_in_cell)
    sparse_count = np.percentile(neighbours_of_point, _SPARSE_PERCENT) / share
    return with_focal(slopes, _COARSE_FOCAL * math.sqrt(sparse_count))


def with_focal(slopes: np.ndarray, focal: float) -> Camera:
    """The camera of this focal length that takes in the points."""
    fit = AxisFit(focal, centre=0.5)
    return _covering(slopes, fit, fit)


def _fit_evenly_spaced(slopes: np.ndarray) -> AxisFit | None:
    """Sorted, the slopes of one column are equal, and the next column is a pixel further."""
    ordered = np.sort(slopes)
    gaps = np.diff(ordered)
    steps = gaps[gaps > _SMALLEST_GAP]
    if not _FEWEST_COLUMNS <= len(steps) <= len(ordered) / 2:
        return None
    pixels = np.concatenate([[0], np.cumsum(np.rint(gaps / np.median(steps)))])
    fit = _fit_axis(ordered, pixels)
    worst_px = np.abs(ordered * fit.focal + fit.centre - pixels).max()
    return fit if worst_px <= TOLERANCE_PX else None


def _fit_axis(slopes: np.ndarray, pixels: np.ndarray) -> AxisFit:
    """By least squares, rounded so that float32 noise does not show."""
    centred = slopes - slopes.mean()
    focal = float(centred @ pixels / (centred @ centred))
    centre = float(pixels.mean() - focal * slopes.mean())
    return AxisFit(round(focal, 3), round(centre, 3))


def _covering(slopes: np.ndarray, across: AxisFit, down: AxisFit) -> Camera:
    """The camera with these pixels, centred, whose image takes in the points."""
    width, cx = _side_and_centre(slopes[0], across)
    height, cy = _side_and_centre(slopes[1], down)
    return Camera(width, height, fx=across.focal, fy=down.focal, cx=cx, cy=cy)


def _side_and_centre(slopes: np.ndarray, fit: AxisFit) -> tuple[int, float]:
    """The centre moves by whole pixels only, so that the rays stay on pixels."""
    slack_px = 0.25  # keeps rounding noise from tipping a centre of 319.5 or 320 over a boundary
    reach_px = np.abs(slopes).max() * fit.focal - slack_px
    side = _SIDE_STEP * math.ceil(2 * reach_px / _SIDE_STEP)
    side = min(max(side, _SHORTEST_SIDE), MAX_SIDE)
    lowest_centre = (side - 1) / 2 - slack_px
    centre = lowest_centre + (fit.centre - lowest_centre) % 1
    last_pixel = round(slopes.max() * fit.focal + centre)
    return side, centre - 1 if last_pixel == side else centre
