"""Numba's options for the kernels that score a person, chosen so that a first start compiles them quickly.

Their callers give them all the room that they need, so that they can do without Numba's reference counts.
"""

from typing import Any

from numba import njit
from numba.extending import register_jitable

_OPTIONS: dict[str, Any] = {"_nrt": False, "no_cfunc_wrapper": True, "error_model": "numpy", "fastmath": {"contract"}}

kernel: Any = njit(cache=True, nogil=True, **_OPTIONS)  # for a function that Python calls
inlined: Any = register_jitable(forceinline=True, **_OPTIONS)  # for a part of one
