"""What Numba can leave out when it compiles our kernels, which shortens a first start by a fifth.

Other packages' kernels compile as they always do.
"""

import gc
from typing import Any

import numba
from numba.core import event
from numba.core.compiler import Compiler

from depth_people.runtime.fingerprint import is_ours

# They are for closures, array expressions and optional arguments, which a kernel that allocates nothing does not have.
_IDLE_PASSES = {"inline_closure_likes", "nopython_rewrites", "inline_overloads", "dead_branch_prune"}
# From this version on, the LLVM passes on each function are those that the whole module gets again.
_OPTIMISES_TWICE = numba.version_info.short >= (0, 62)


class _ShortCompiler(Compiler):
    def define_pipelines(self) -> list[Any]:
        if _OPTIMISES_TWICE:
            library = self.state.targetctx.codegen().create_library(self.state.func_id.func_qualname)
            library.enable_object_caching()
            library._optimize_functions = lambda module: None
            self.state.library = library
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [(step, name) for step, name in pipeline.passes if step.name() not in _IDLE_PASSES]
        return [pipeline]


class _Shortener(event.Listener):
    """It also pauses the garbage collector, which would look at the compiler's objects again and again.

    Numba compiles on one thread at a time. A kernel's parts compile within it, and find the collector off.
    """

    def __init__(self) -> None:
        self._paused_for: Any = None

    def on_start(self, compiling: Any) -> None:
        kernel = compiling.data["dispatcher"]
        if not is_ours(kernel.py_func.__module__):
            return
        if kernel.targetoptions.get("_nrt") is False:
            kernel._compiler.pipeline_class = _ShortCompiler
        if gc.isenabled():
            self._paused_for = kernel
            gc.disable()

    def on_end(self, compiling: Any) -> None:
        if compiling.data["dispatcher"] is self._paused_for:
            self._paused_for = None
            gc.enable()


def install() -> None:
    event.register("numba:compile", _Shortener())
