"""The folder of results that `run` writes."""

import json
import shutil
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import cv2

from depth_people.errors import InputError
from depth_people.sensor.observation import Observation
from depth_people.writing.atomic import atomic_path
from depth_people.writing.drawing import draw
from depth_people.writing.pictures import write_png
from depth_people.writing.video import Video

_OUTPUTS = ("people.jsonl", "mask", "annotated.png", "annotated.mp4", "people_bag")


def check_folder(out: Path, source: Path, overwrite: bool) -> None:
    """Raise InputError if writing to `out` would destroy the input, labels, or results unasked."""
    outputs = [out / name for name in _OUTPUTS]
    if (out / "camera.json").exists() or any(source.resolve().is_relative_to(path.resolve()) for path in outputs):
        raise InputError(f"{out}: the results would replace a scene's own files; choose another --out")
    existing = [path.name for path in outputs if path.exists()]
    if existing and not overwrite:
        raise InputError(f"{out}: it already holds {', '.join(existing)}; choose another --out, or add --overwrite")


def record(observation: Observation) -> dict[str, Any]:
    """A frame's line of people.jsonl."""
    result = observation.result
    people = [{name: _rounded(value) for name, value in vars(person).items()} for person in result.people]
    floor = result.floor and {"plane": _rounded(result.floor.plane), "source": result.floor.source}
    return {"frame": observation.frame.name, "stamp": result.stamp, "floor": floor, "people": people}


class Results:
    """Replaces earlier results. However it ends, lines and masks are whole and a line's mask exists."""

    def __init__(self, out: Path, *, picture: bool, video: bool, bag: bool, caption: str = "") -> None:
        for path in (out / name for name in _OUTPUTS):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)
        (out / "mask").mkdir(parents=True)
        self._out, self._picture, self._caption, self._bag = out, picture, caption, None
        self._files = ExitStack()
        self._lines = self._files.enter_context((out / "people.jsonl").open("wb", buffering=0))
        self._video = self._files.enter_context(closing(Video(out / "annotated.mp4"))) if video else None
        if bag:
            from depth_people.writing.bag_writer import ResultBag

            self._bag = self._files.enter_context(closing(ResultBag(out / "people_bag", caption)))

    def add(self, observation: Observation) -> None:
        """Write one frame."""
        frame, result = observation.frame, observation.result
        with atomic_path((self._out / "mask" / frame.name).with_suffix(".png")) as path:
            write_png(path, result.mask)
        self._lines.write(json.dumps(record(observation)).encode() + b"\n")
        if self._video:
            self._video.add(draw(frame.depth, result, self._caption), result.stamp)
        if self._picture:
            with atomic_path(self._out / "annotated.png") as path:
                write_png(path, cv2.cvtColor(draw(frame.depth, result, self._caption), cv2.COLOR_RGB2BGR))
        if self._bag:
            self._bag.add(observation)

    def close(self) -> None:
        """Finish the video and the bag."""
        self._files.close()


def _rounded(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_rounded(item) for item in value]
    return round(value, 4) if isinstance(value, float) else value
