"""The pinhole camera that took a cloud, from its points' slopes (2, n): x / z and y / z in the optical frame."""

import math

import numpy as np

from depth_people.geometry.camera import MAX_SIDE, Camera

_TOLERANCE_PX = 0.3
_SMALLEST_GAP = 1e-4  # slopes nearer than this are in one column: no focal length reaches 10,000 pixels
_COARSE_FOCAL = 25.0


def pixels_of(camera: Camera, slopes: np.ndarray) -> np.ndarray:
    """Fractional columns and rows (2, n)."""
    return slopes * [[camera.fx], [camera.fy]] + [[camera.cx], [camera.cy]]


def agrees(found: np.ndarray, expected: np.ndarray) -> bool:
    """Whether two sets of pixels are the same, up to the rounding of coordinates to millimetres."""
    return not found.size or bool(np.sqrt(np.mean((found - expected) ** 2)) < _TOLERANCE_PX)


def fit_grid(slopes: np.ndarray, pixels: np.ndarray, width: int, height: int) -> Camera | None:
    """The camera that puts an organised cloud's points on their own pixels, if there is one."""
    if max(width, height) > MAX_SIDE or min(*np.ptp(slopes, axis=1), *np.ptp(pixels, axis=1)) < _SMALLEST_GAP:
        return None
    (fx, cx), (fy, cy) = _line(slopes[0], pixels[0]), _line(slopes[1], pixels[1])
    if min(fx, fy) <= 0:
        return None
    camera = Camera(width, height, fx, fy, cx, cy)
    return camera if agrees(pixels_of(camera, slopes), pixels) else None


def fit_lattice(slopes: np.ndarray) -> Camera | None:
    """The camera of an unorganised cloud whose points still lie on its pixels' rays, if they do."""
    lines = []
    for along in np.sort(slopes, axis=1):
        gaps = np.diff(along)
        steps = gaps[gaps > _SMALLEST_GAP]
        if not 16 <= len(steps) <= len(along) / 2:
            return None
        pixels = np.concatenate([[0], np.cumsum(np.rint(gaps / np.median(steps)))])
        focal, centre = _line(along, pixels)
        if np.abs(along * focal + centre - pixels).max() > _TOLERANCE_PX:
            return None
        lines.append((focal, centre))
    return _covering(slopes, *lines)


def fit_density(slopes: np.ndarray, share: float) -> Camera:
    """A camera with about one point a pixel where the cloud is sparse. `slopes` is this share of its points."""
    cells = np.floor(slopes * _COARSE_FOCAL).astype(np.int64)
    counts = np.unique(cells[0] * 2**16 + cells[1], return_counts=True)[1]
    focal = _COARSE_FOCAL * math.sqrt(np.percentile(np.repeat(counts, counts), 10) / share)
    return _covering(slopes, (focal, 0.5), (focal, 0.5))


def _line(slopes: np.ndarray, pixels: np.ndarray) -> tuple[float, float]:
    """Focal length and centre by least squares, rounded so that float32 noise does not show."""
    centred = slopes - slopes.mean()
    focal = float(centred @ pixels / (centred @ centred))
    return round(focal, 3), round(float(pixels.mean() - focal * slopes.mean()), 3)


def _covering(slopes: np.ndarray, *lines: tuple[float, float]) -> Camera:
    """The camera with these pixels, centred, whose image takes in the points."""
    sides, centres = [], []
    for along, (focal, centre) in zip(slopes, lines, strict=True):
        half = min(max(8 * math.ceil((np.abs(along).max() * focal - 0.25) / 8), 32), MAX_SIDE // 2)
        sides.append(2 * half)
        middle = half - 0.75 + (centre + 0.75) % 1
        centres.append(middle - (round(along.max() * focal + middle) == 2 * half))
    return Camera(sides[0], sides[1], lines[0][0], lines[1][0], centres[0], centres[1])
