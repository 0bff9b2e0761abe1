"""Any recording's results, for a Python program."""

import warnings
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, fields
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from depth_people.errors import InputError
from depth_people.geometry.camera import Camera
from depth_people.reading.people_file import ground_frame_of
from depth_people.reading.playback import observe
from depth_people.reading.recording import Recording
from depth_people.result import Result
from depth_people.settings import Decoding, Mounting, Selection, Settings


@dataclass(frozen=True)
class ProcessedFrame:
    """A frame and its result, both in the recording's own size and orientation."""

    name: str  # of its file, or its number in a bag
    depth_mm: np.ndarray  # uint16 (height, width)
    camera: Camera  # without the lens's distortion, if it has any
    result: Result
    ground_frame: str | None  # the frame that each person's `ground` is in; None without a floor


def process_recording(path: str | PathLike[str], **options: Any) -> Generator[ProcessedFrame, None, None]:
    """Each frame of anything that `depth-people run` reads. The keywords are its options, such as `topic` or `fx`.

    What `run` would print as a warning, such as a frame that is skipped, comes through the `warnings` module.
    """
    declarations = Decoding, Selection, Settings, Mounting
    known = {field.name for declaration in declarations for field in fields(declaration)}
    if unknown := sorted(options.keys() - known):
        raise InputError(f"there is no option {unknown[0]}; there are {', '.join(sorted(known))}")
    decoding, selection, settings, mounting = (_declared(declaration, options) for declaration in declarations)
    with (
        closing(Recording(Path(path), decoding, selection)) as recording,
        closing(observe(recording, settings, mounting, _warn_of_skip)) as observations,
    ):
        floor_warning = None
        for seen in observations:
            if seen.result.floor_warning not in (None, floor_warning):
                floor_warning = seen.result.floor_warning
                warnings.warn(str(floor_warning), stacklevel=2)
            yield ProcessedFrame(
                name=seen.frame.name,
                depth_mm=seen.frame.depth,
                camera=seen.frame.lens.camera,
                result=seen.result,
                ground_frame=ground_frame_of(seen, mounting.fixed_frame),
            )
        for note in recording.notes:
            warnings.warn(note, stacklevel=2)


def _declared(declaration: Any, options: dict[str, Any]) -> Any:
    return declaration(**{field.name: options[field.name] for field in fields(declaration) if field.name in options})


def _warn_of_skip(reason: str) -> None:
    warnings.warn(f"skipped {reason}", stacklevel=1)
