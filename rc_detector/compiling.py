"""Numba's options for the kernels that every frame needs, chosen so that a first start compiles them quickly.

Such a kernel allocates nothing: its caller gives it any room that it needs. So it does without Numba's reference
counts and array constructors, which would be a third of what is compiled. It writes a square as `** 2.0`, since
Numba compiles a whole loop for `** 2`.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from numba import njit
from numba.extending import register_jitable

_Function = TypeVar("_Function", bound=Callable[..., Any])
_LEAN: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: _Function) -> _Function:
    """For a function that Python calls."""
    return njit(cache=True, nogil=True, **_LEAN)(function)


def inlined(function: _Function) -> _Function:
    """For a part of kernels. It is compiled once, however often it is used, and to Python it stays a plain function."""
    return register_jitable(forceinline=True, **_LEAN)(function)
