"""Depth in any unit and type, as uint16 millimetres."""

import numpy as np
from numba import njit

from depth_people.errors import InputError

MILLIMETRE_M = 0.001
_NEAREST_M, _FURTHEST_M = 0.1, 100.0
_FEWEST_SAMPLES, _SAMPLES = 20, 2000
# Floats that are nearly all over the first, and reach the second, are no room in metres.
_FLOAT_NEAR, _FLOAT_FAR = 25.0, 300.0


class UnitFinder:
    """The unit of a stream's numbers, as far as their size shows. A stream that has once looked right is trusted."""

    def __init__(self) -> None:
        self._trusted_m = 0.0

    def metres_per_unit(self, depth: np.ndarray, given_m: float = 0.0) -> float:
        """`given_m` unless it is 0; else REP 118's unit for this type, or millimetres for floats too large for metres.

        Refuses a unit that no depth sensor's view would fit.
        """
        unit_m = given_m or usual_unit_m(depth)
        if unit_m == self._trusted_m:
            return unit_m
        sample = depth.flat[:: depth.size // _SAMPLES | 1]
        sample = np.abs(sample[np.isfinite(sample) & (sample != 0)].astype(float))
        if len(sample) < _FEWEST_SAMPLES:
            return unit_m
        if not given_m and unit_m == 1 and np.percentile(sample, 5) > _FLOAT_NEAR and sample.max() > _FLOAT_FAR:
            _check_span(sample, MILLIMETRE_M)
            return MILLIMETRE_M
        _check_span(sample, unit_m)
        self._trusted_m = unit_m
        return unit_m


def usual_unit_m(depth: np.ndarray) -> float:
    """REP 118: floats are metres, and integers millimetres."""
    return 1.0 if depth.dtype.kind == "f" else MILLIMETRE_M


def to_millimetres(depth: np.ndarray, unit_m: float) -> np.ndarray:
    """A writable, C-ordered uint16 array, with 0 for NaN, infinite, negative and out-of-range depths.

    One that is all that already is not copied.
    """
    if depth.dtype.kind == "u" and depth.itemsize == 2 and unit_m == MILLIMETRE_M:
        return np.require(depth, np.uint16, ["C", "A", "W", "E"])
    rows = kernel_floats(np.atleast_2d(depth))
    millimetres = np.empty(rows.shape, np.uint16)
    _fill_millimetres(rows, np.float32(1000 * unit_m), millimetres)
    return millimetres.reshape(depth.shape)


def kernel_floats(values: np.ndarray) -> np.ndarray:
    """As read-only float32, so that messages and files share one compiled kernel. Floats are not copied."""
    with np.errstate(all="ignore"):
        floats = values.astype(np.float32, copy=False).view()
    floats.flags.writeable = False
    return floats


def _check_span(sample: np.ndarray, unit_m: float) -> None:
    near = float(sample.min()) * unit_m
    far = float(sample.max()) * unit_m
    if near > _FURTHEST_M or far < _NEAREST_M:
        raise InputError(
            f"wrong units: the depth would span {near:.3g} to {far:.3g} m; "
            "set depth_unit_m (--depth-unit-m) to the metres in one unit, such as 0.001 for millimetres"
        )


@njit(inline="always")
def whole_millimetres(millimetres: float) -> int:
    """The nearest whole number, or 0 if uint16 can't hold it."""
    rounded = millimetres + np.float32(0.5)
    return np.int32(rounded if (rounded >= 1) & (rounded < 65536) else np.float32(0))  # type: ignore[return-value]


@njit(cache=True, nogil=True)
def _fill_millimetres(depth: np.ndarray, mm_per_unit: np.float32, out: np.ndarray) -> None:
    for v in range(depth.shape[0]):
        for u in range(depth.shape[1]):
            out[v, u] = whole_millimetres(depth[v, u] * mm_per_unit)
