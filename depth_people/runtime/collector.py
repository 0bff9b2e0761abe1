"""No garbage collection while one of our kernels compiles: it would look at the compiler's objects again and again."""

import gc
from typing import Any

from numba.core import event

from depth_people.runtime.fingerprint import is_ours


class _CollectorPause(event.Listener):
    """Numba compiles on one thread at a time. A kernel's parts compile within it, and find the collector off."""

    def __init__(self) -> None:
        self._paused_for: Any = None

    def on_start(self, compiling: Any) -> None:
        kernel = compiling.data["dispatcher"]
        if gc.isenabled() and is_ours(kernel.py_func.__module__):
            self._paused_for = kernel
            gc.disable()

    def on_end(self, compiling: Any) -> None:
        if compiling.data["dispatcher"] is self._paused_for:
            self._paused_for = None
            gc.enable()


def install() -> None:
    event.register("numba:compile", _CollectorPause())
