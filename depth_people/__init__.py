"""People, masks and gender estimates from depth images."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from depth_people.errors import InputError
from depth_people.runtime import provide_numba_cache

if TYPE_CHECKING:
    from depth_people.geometry.camera import Camera
    from depth_people.geometry.floor import Floor
    from depth_people.pipeline import Pipeline
    from depth_people.reading.camera_file import read_camera_file
    from depth_people.reading.processed import ProcessedFrame, process_recording
    from depth_people.result import Person, Result
    from depth_people.settings import Settings
    from depth_people.writing.drawing import draw

__version__ = "0.2.0"  # as in package.xml
__all__ = [
    "Camera",
    "Floor",
    "InputError",
    "Person",
    "Pipeline",
    "ProcessedFrame",
    "Result",
    "Settings",
    "draw",
    "process_recording",
    "read_camera_file",
]

_MODULES = {
    "Camera": "geometry.camera",
    "Floor": "geometry.floor",
    "Person": "result",
    "Pipeline": "pipeline",
    "ProcessedFrame": "reading.processed",
    "Result": "result",
    "Settings": "settings",
    "draw": "writing.drawing",
    "process_recording": "reading.processed",
    "read_camera_file": "reading.camera_file",
}

provide_numba_cache()


def __getattr__(name: str) -> Any:
    """Import the public names on first use, so that `--help` does not wait for Numba."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
