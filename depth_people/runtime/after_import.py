"""Acting once a library is imported, without being the one to import it."""

import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import find_spec
from types import ModuleType


def after_import(name: str, action: Callable[[], None]) -> None:
    """Call `action` as soon as this top-level package is imported, or now if it has been."""
    if name in sys.modules:
        action()
    else:
        sys.meta_path.insert(0, _WatchingFinder(name, action))


class _WatchingFinder:
    def __init__(self, name: str, action: Callable[[], None]) -> None:
        self._name = name
        self._action = action
        self._searching = False

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name != self._name or self._searching:
            return None
        self._searching = True  # the search below asks every finder, and so this one again
        try:
            spec = find_spec(name)
        finally:
            self._searching = False
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _ActingLoader(name, spec.origin, self._action)
        return spec


class _ActingLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, action: Callable[[], None]) -> None:
        super().__init__(name, path)
        self._action = action

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        self._action()
