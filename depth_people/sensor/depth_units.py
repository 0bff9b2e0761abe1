"""What a depth image's own numbers say of their unit. A scale is the millimetres in one unit."""

import numpy as np

FINER_SCALES = 0.2, 0.25, 0.1  # TUM's 5000 a metre; RealSense's L515 and D405
CENTIMETRES = 10.0
# A Kinect v1 or Xtion measures disparity, so at z metres its readings are z² / 340 metres apart.
_KINECT_STEPS_M, _STEPS_TOLERANCE = 340.0, 0.1
_STEPS_SPREAD = 1.25  # between the quartiles; more, and the readings do not come from disparity
_FEWEST_VALUES = 30
# A view of people has its middle depth within the first two, and next to nothing nearer or further than the others.
_MIDDLE_MM = 700, 9000
_NEAREST_MM, _FURTHEST_MM = 300, 25000


def readings(depth: np.ndarray) -> np.ndarray:
    """A sample of the valid values."""
    sample = depth[::3, ::3]
    return sample[sample > 0]


def possible_scales(values: np.ndarray) -> list[float]:
    """Those other than 1 at which the values would be a view of people."""
    if len(values) < _FEWEST_VALUES or kinect_scale(values) == 1:
        return []
    near, middle, far = np.percentile(values, [2, 50, 98])
    return [
        scale
        for scale in (*FINER_SCALES, CENTIMETRES)
        if _MIDDLE_MM[0] < middle * scale < _MIDDLE_MM[1] and near * scale > _NEAREST_MM and far * scale < _FURTHEST_MM
    ]


def kinect_scale(values: np.ndarray) -> float | None:
    """The scale at which the values have a Kinect's steps. Alone that proves only 1: stereo cameras have finer ones."""
    distinct = np.unique(values).astype(float)
    if len(distinct) < _FEWEST_VALUES:
        return None
    further = distinct[len(distinct) // 2 :]  # where the steps are well over one unit
    low, steps_m, high = np.percentile(further[:-1] ** 2 / np.diff(further) / 1000, [25, 50, 75])
    fitting = (scale for scale in (1.0, *FINER_SCALES) if abs(steps_m * scale / _KINECT_STEPS_M - 1) < _STEPS_TOLERANCE)
    return next(fitting, None) if high < _STEPS_SPREAD * low else None


def multiplied_scale(values: np.ndarray) -> float | None:
    """The scale at which the values are whole millimetres, if they have been multiplied from those."""
    distinct = np.unique(values)
    scale = 1 / int(np.gcd.reduce(distinct)) if len(distinct) >= _FEWEST_VALUES else None
    return scale if scale in FINER_SCALES else None
