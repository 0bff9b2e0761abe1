"""Depth in any unit and type, as uint16 millimetres."""

import numpy as np

from depth_people.errors import InputError

_NEAREST_M, _FURTHEST_M = 0.1, 100.0
_SAMPLES = 2000


def metres_per_unit(depth: np.ndarray, unit_m: float = 0.0) -> float:
    """`unit_m`, or REP 118's unit for this type if it is 0. Refuses a unit that no depth sensor's view would fit."""
    unit_m = unit_m or (1.0 if depth.dtype.kind == "f" else 0.001)
    sample = depth.flat[:: depth.size // _SAMPLES | 1]
    sample = sample[np.isfinite(sample)]
    sample = sample[sample > 0]
    if len(sample) >= 20:
        near, far = float(sample.min()) * unit_m, float(sample.max()) * unit_m
        if near > _FURTHEST_M or far < _NEAREST_M:
            raise InputError(
                f"wrong units: the depth would span {near:.3g} to {far:.3g} m; "
                "set depth_unit_m (--depth-unit-m) to the metres in one unit, such as 0.001 for millimetres"
            )
    return unit_m


def to_millimetres(depth: np.ndarray, unit_m: float) -> np.ndarray:
    """A new C-ordered uint16 array, with 0 for NaN, infinite, negative and out-of-range depths."""
    if depth.dtype.kind == "u" and depth.itemsize == 2 and unit_m == 0.001:
        return depth.astype(np.uint16, order="C")
    with np.errstate(all="ignore"):
        millimetres = np.multiply(depth, 1000 * unit_m, dtype=np.float32, order="C")
        millimetres += 0.5
        return millimetres.astype(np.uint16) * ((millimetres >= 1) & (millimetres < 65536))
