"""What real depth sensors make of an ideal view."""

import cv2
import numpy as np
from numba import njit

from depth_people.geometry.camera import Camera
from depth_people.simulation.raster import Canvas

# Width, height, and the range of focal lengths among units of that kind.
SENSORS = {
    "kinect_v1": (640, 480, 520, 590),
    "kinect_v1_qvga": (320, 240, 260, 295),
    "kinect_v2": (512, 424, 360, 370),
    "stereo": (424, 240, 148, 330),  # 110 to 65 degrees across
    "time_of_flight": (320, 264, 205, 290),
}
DISPARITY_STEP = 2.87e-3  # of Kinect v1's inverse depth, per metre; the same on every unit measured
BASELINE_M = 0.075


def draw_camera(sensor: str, rng: np.random.Generator) -> Camera:
    width, height, shortest, longest = SENSORS[sensor]
    focal = round(rng.uniform(shortest, longest), 1)
    return Camera(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2)


def sense(
    canvas: Canvas, sensor: str, unit: np.random.Generator, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The uint16 millimetre image that the sensor would report, and the surface id under each reading.

    `unit` draws the quirks of one device, and `rng` the noise of one frame.
    """
    depth_mm, surface = np.zeros(canvas.surface.shape, np.uint16), np.zeros_like(canvas.surface)
    left, top, width, height = cv2.boundingRect((canvas.surface > 0).view(np.uint8))
    window = np.s_[max(top - 8, 0) : top + height + 8, max(left - 8, 0) : left + width + 8]
    view = canvas.inverse_depth[window], canvas.surface[window]
    reflectance, focal = np.array(canvas.reflectance, np.float32), canvas.camera.fx
    if sensor in ("kinect_v2", "time_of_flight"):
        rows, columns = np.ogrid[: canvas.camera.height, : canvas.camera.width]
        off_axis = np.square(np.hypot(columns - canvas.camera.cx, rows - canvas.camera.cy)[window] / focal, dtype="f4")
        inverse, seen, valid = _time_of_flight(*view, reflectance, focal, off_axis, unit, rng)
    else:
        inverse, seen, valid = _triangulation(*view, reflectance, focal, sensor == "stereo", unit, rng)
    valid &= (
        (seen > 0)
        & (inverse < 1 / (0.2 if sensor == "stereo" else 0.4))
        & (inverse > 1 / unit.choice([4.5, 8, 10], p=[0.05, 0.3, 0.65]))
    )
    depth_mm[window] = valid * (1000 / np.maximum(inverse, 0.05) + 0.5)
    surface[window] = seen * valid
    if sensor.startswith("kinect_v1") and unit.random() < 0.5:  # registration to colour leaves a blind border
        border = (unit.random(4) * 0.07 * canvas.camera.width).astype(int) + 1
        for image in (depth_mm, surface):
            image[: border[0]] = image[-border[1] // 3 :] = image[:, : border[2]] = image[:, -border[3] :] = 0
    return depth_mm, surface


def _triangulation(
    inverse: np.ndarray,
    surface: np.ndarray,
    reflectance: np.ndarray,
    focal: float,
    stereo: bool,
    unit: np.random.Generator,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Block matching: fat, ragged outlines, shadows, patchy holes, and noise and steps in disparity."""
    block, shape = focal / 570, inverse.shape  # the matcher's pixel, in the image's pixels
    ragged = unit.uniform(0.5, 4 if stereo else 1.8) * block
    grain = (unit.uniform(8, 30) if stereo else 5) * block
    shift_u, shift_v = (ragged * _noise(shape, grain, rng) for _ in range(2))
    fatten = unit.uniform(0, 6 if stereo else 2.5) * block
    inverse, surface = _resample(inverse, surface, shift_u, shift_v, fatten)
    facing, edge = _facing(inverse, focal)
    signal = reflectance[surface] * facing * inverse * np.exp(unit.uniform(3.2, 5.2)) * (4 if stereo else 1)
    patchiness = 0.5 * _noise(shape, 8 * block, rng) + 0.6 * _noise(shape, unit.uniform(15, 45) * block, rng)
    valid = np.where(edge, 0.5, 1) * signal * np.exp(patchiness) > 1
    valid = cv2.medianBlur(valid.view(np.uint8), 5 if block > 0.75 else 3).view(bool)
    valid &= ~(edge & (_noise(shape, 14 * block, rng) > unit.uniform(-0.3, 2)))
    for turns in {int(unit.choice([0, 2])), int(unit.integers(4))}:  # the projector's shadow, then that of registration
        baseline = unit.uniform(0.15, 1.0) * BASELINE_M * (0.3 if turns % 2 else 0.6 if stereo else 1)
        valid &= np.rot90(_lit(np.ascontiguousarray(np.rot90(inverse, turns)), baseline * focal), -turns)
    if stereo:
        return _smeared(inverse, block, unit, rng), surface, valid
    inverse = inverse + DISPARITY_STEP * unit.uniform(0.3, 0.6) * _noise(shape, 4 * block, rng)
    return np.rint(inverse / DISPARITY_STEP) * DISPARITY_STEP, surface, valid


def _smeared(inverse: np.ndarray, block: float, unit: np.random.Generator, rng: np.random.Generator) -> np.ndarray:
    """What semi-global matching adds: webs across small steps, waves of two sizes, and blots of false matches."""
    shape = inverse.shape
    inverse = cv2.bilateralFilter(inverse, 7, unit.uniform(0.01, 0.2), 3)
    inverse = cv2.GaussianBlur(inverse, (0, 0), min(unit.exponential(2) + 0.3, 9) * block)
    roughness = np.exp(unit.uniform(np.log(0.001), np.log(0.011)))
    inverse += roughness * _noise(shape, unit.uniform(12, 35) * block, rng)
    inverse += roughness * unit.uniform(0.05, 0.35) * _noise(shape, unit.uniform(4, 10) * block, rng)
    is_false = _noise(shape, 14 * block, rng) > unit.uniform(2.3, 5)
    return np.where(is_false, inverse + 0.06 * _noise(shape, 40 * block, rng), inverse)


def _time_of_flight(
    inverse: np.ndarray,
    surface: np.ndarray,
    reflectance: np.ndarray,
    focal: float,
    off_axis: np.ndarray,
    unit: np.random.Generator,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Noise and speckled loss where little light returns (dark, far, oblique, in a corner), and flying pixels."""
    shape = inverse.shape
    facing, edge = _facing(inverse, focal)
    falloff = np.exp(-unit.uniform(2, 9) * off_axis**2)
    signal = reflectance[surface] * facing * inverse**2 * falloff * unit.uniform(150, 900) + 1e-3
    speckle = _noise(shape, 1, rng)
    valid = signal * np.exp(0.4 * speckle) > 1
    flying = edge & (speckle > unit.uniform(0, 2))
    valid &= ~(edge & (speckle < unit.uniform(-2, 1)))
    inverse = np.where(flying, cv2.blur(inverse, (3, 3)), inverse)
    error_m = (0.001 + unit.uniform(0.01, 0.03) / np.sqrt(signal + 1)) * _noise(shape, 1, rng)
    return inverse - error_m * inverse**2, surface, valid


def _facing(inverse: np.ndarray, focal: float) -> tuple[np.ndarray, np.ndarray]:
    """About the cosine between each surface and the line of sight, and where the depth jumps."""
    change = cv2.morphologyEx(inverse, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)) / np.maximum(inverse, 0.02)
    edge = change > 0.05
    return np.where(edge, 0.4, 1 / np.sqrt(1 + (0.8 * change * focal) ** 2)).astype(np.float32), edge


def _noise(shape: tuple[int, ...], grain: float, rng: np.random.Generator) -> np.ndarray:
    """Gaussian noise of about unit variance that is correlated over `grain` pixels."""
    if grain <= 1:
        return rng.standard_normal(shape, np.float32)
    coarse = rng.standard_normal((int(shape[0] / grain) + 2, int(shape[1] / grain) + 2), np.float32)
    return cv2.resize(1.4 * coarse, shape[::-1])


@njit(cache=True, nogil=True)
def _resample(
    inverse: np.ndarray, surface: np.ndarray, shift_u: np.ndarray, shift_v: np.ndarray, reach: float
) -> tuple[np.ndarray, np.ndarray]:
    """Let each pixel take a shifted neighbour that lies across a depth edge, the nearest surface within reach."""
    height, width = inverse.shape
    new_inverse, new_surface = inverse.copy(), surface.copy()
    for v in range(height):
        for u in range(width):
            best, best_v, best_u = -1.0, v, u
            for du, dv in ((reach, 0.0), (-reach, 0.0), (0.0, reach), (0.0, -reach)):
                row = min(max(int(v + shift_v[v, u] + dv + 0.5), 0), height - 1)
                column = min(max(int(u + shift_u[v, u] + du + 0.5), 0), width - 1)
                if inverse[row, column] > best:
                    best, best_v, best_u = inverse[row, column], row, column
            if abs(best - inverse[v, u]) > 0.04 * best:
                new_inverse[v, u], new_surface[v, u] = best, surface[best_v, best_u]
    return new_inverse, new_surface


@njit(cache=True, nogil=True)
def _lit(inverse: np.ndarray, disparity_scale: float) -> np.ndarray:
    """Where a projector to the left reaches: a pixel is in shadow if one to its left hides it from there."""
    lit = np.empty(inverse.shape, np.bool_)
    for v in range(inverse.shape[0]):
        furthest = -np.inf
        for u in range(inverse.shape[1]):
            seen_at = u + disparity_scale * inverse[v, u]
            lit[v, u] = seen_at > furthest - 0.5
            furthest = max(furthest, seen_at)
    return lit
