"""Everything of ours that ends up in a compiled kernel: its code, its callees' code, and their constants."""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

PACKAGES = ("depth_people", "rc_detector", "tessellation_gender")


def is_ours(module_name: str | None) -> bool:
    """Whether this module is in one of the project's packages."""
    return (module_name or "").partition(".")[0] in PACKAGES


def fingerprint(*values: Any) -> bytes:
    """Differs between two runs if a kernel among these values, or anything that it uses, does.

    It is made from the code in memory, so a file that is replaced meanwhile can't make old code pass for new. Only
    where a kernel uses a plain or an `@inlined` function does that function's whole file count too, comments and all.
    """
    return b"\0".join(_parts(values, seen=set()))


def _parts(value: Any, seen: set[FunctionType]) -> Iterator[bytes]:
    if isinstance(value, tuple | list):
        yield f"{len(value)} {getattr(value, '_fields', '')}".encode()
        for item in value:
            yield from _parts(item, seen)
    elif isinstance(value, dict):
        yield from _parts(sorted(value.items(), key=lambda item: str(item[0])), seen)
    elif isinstance(value, set | frozenset):
        yield from _parts(sorted(value, key=repr), seen)
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype} {value.shape}".encode() + value.tobytes()
    elif isinstance(value, CodeType):
        yield value.co_code
        yield from _parts((value.co_names, value.co_varnames, value.co_consts), seen)
    elif hasattr(value, "instance_class") and hasattr(value, "types"):  # Numba's type of a named tuple
        yield from _parts((str(value), value.instance_class, value.types), seen)
    elif isinstance(value, ModuleType):
        yield value.__name__.encode()
    elif isinstance(value, type):
        yield f"{value.__module__} {value.__qualname__} {getattr(value, '_fields', '')}".encode()
    elif callable(value) and isinstance(function := inspect.unwrap(value), FunctionType):
        yield f"{function.__module__} {function.__qualname__}".encode()
        if is_ours(function.__module__) and function not in seen:
            seen.add(function)
            yield from _parts(_ingredients(value, function), seen)
    else:
        yield re.sub(r" at 0x[0-9a-f]+", "", repr(value)).encode()


def _ingredients(decorated: Any, function: FunctionType) -> list[Any]:
    """What a function of ours is made of, with the options of its decorator."""
    names = sorted(_names(function.__code__))
    used = [function.__globals__[name] for name in names if name in function.__globals__]
    modules = [value for value in used if isinstance(value, ModuleType) and is_ours(value.__name__)]
    used += [vars(module)[name] for module in modules for name in names if name in vars(module)]
    used += [cell.cell_contents for cell in function.__closure__ or ()]
    if decorated is function:  # Numba may compile an overload in its place, which only the file shows
        used.append(Path(inspect.getfile(function)).read_bytes())
    options = getattr(decorated, "targetoptions", None), getattr(decorated, "locals", None)
    return [function.__code__, function.__defaults__, options, used]


def _names(code: CodeType) -> set[str]:
    """The globals and attributes that the code mentions, also in its inner functions."""
    inner = (_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)
