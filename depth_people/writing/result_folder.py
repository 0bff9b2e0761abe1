"""The folder that `run` writes to: one run at a time, and nothing replaced that a run did not write.

A run signs its masks, pictures and other files, and they are recognised by that. Those of format 1 are unsigned:
they are recognised by the people.jsonl beside them.
"""

import fcntl
import os
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from depth_people.errors import InputError
from depth_people.reading.people_file import MAX_LINE_BYTES, read_frames
from depth_people.writing.pictures import is_signed_png

SIGNATURE = "depth-people run"
LINES = "people.jsonl"
MASKS = "mask"
PICTURE = "annotated.png"
VIDEO = "annotated.mp4"
BAG = "people_bag"
SURROUNDINGS = "surroundings.json"
_OUTPUTS = LINES, MASKS, PICTURE, VIDEO, BAG, SURROUNDINGS
_BAG_FILES = f"{BAG}.mcap", "metadata.yaml"
_START_OF_A_LINE = re.compile(rb'\{"frame": ?".*?", ?"stamp": ?[^,]+, ?"floor":')
_HEAD_BYTES = 4096  # the signature of a file that is no PNG is within these
_EDITED_AFTER_S = 60  # an unsigned file that is this much newer than people.jsonl was not written with it


def mask_name(frame_name: str) -> str:
    stem, _, _ = frame_name.rpartition(".")
    return f"{stem or frame_name}.png"


@contextmanager
def locked_folder(out: Path) -> Iterator[None]:
    """Make the folder and keep other runs out of it. The lock ends with the process, however that ends."""
    is_new = not out.exists()
    out.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(out, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        raise InputError(f"{out}: another run is writing there; wait for it, or choose another --out") from None
    try:
        yield
    finally:
        if is_new and not any(out.iterdir()):
            out.rmdir()
        os.close(descriptor)


def earlier_results(out: Path, source: Path, wanted: Collection[str], overwrite: bool) -> list[Path]:
    """The files of an earlier run, which must go before the `wanted` outputs are written.

    Raises InputError if the input or somebody's own files are in the way, or if results are and `overwrite` is off.
    """
    holds_source = any(source.resolve().is_relative_to((out / name).resolve()) for name in _OUTPUTS)
    if holds_source or (out / "camera.json").exists():
        raise InputError(f"{out}: the results would replace a scene's own files; choose another --out")
    unsigned = _outputs_of_format_1(out)
    ours: dict[str, list[Path]] = {}
    for name in _OUTPUTS:
        for file in _files_of(out / name):
            if _is_ours(file, out, unsigned):
                ours.setdefault(name, []).append(file)
            elif name in wanted:
                raise InputError(f"{file}: no run wrote this, or it was edited since; move it or choose another --out")
    if ours and not overwrite:
        raise InputError(f"{out}: it already holds {', '.join(ours)}; choose another --out, or add --overwrite")
    # The lines go last, because the others may be known only by them.
    return [file for files in reversed(ours.values()) for file in files]


def remove_results(out: Path, files: Collection[Path]) -> None:
    """Delete what `earlier_results` found."""
    for file in files:
        file.unlink(missing_ok=True)
    with suppress(OSError):  # it isn't there, or is somebody's own
        (out / BAG).rmdir()


def _files_of(output: Path) -> list[Path]:
    """Among the masks, only pictures are in a run's way."""
    if output.name == MASKS and output.is_dir():
        return sorted(file for file in output.glob("[!.]*") if file.suffix.lower() == ".png")
    if output.name == BAG and output.is_dir():
        return sorted(output.iterdir())
    return [output] if os.path.lexists(output) else []


def _is_ours(file: Path, out: Path, unsigned: Collection[Path]) -> bool:
    if not file.is_file():
        return False
    status = file.stat()
    if status.st_size == 0:  # what a killed run leaves, and no loss in any case
        return True
    if file in unsigned and status.st_mtime < (out / LINES).stat().st_mtime + _EDITED_AFTER_S:
        return True
    if file.parent == out / BAG:
        return file.name in _BAG_FILES and (out / LINES).exists() and (out / BAG / _BAG_FILES[0]).exists()
    if file.suffix == ".png":
        return is_signed_png(file.read_bytes(), SIGNATURE)
    if file.name == LINES:
        return bool(_START_OF_A_LINE.match(_first_line(file)))
    with file.open("rb") as opened:
        return SIGNATURE.encode() in opened.read(_HEAD_BYTES)


def _outputs_of_format_1(out: Path) -> set[Path]:
    first = _first_line(out / LINES) if (out / LINES).is_file() else b""
    if not _START_OF_A_LINE.match(first) or b'"ground_frame":' in first:
        return set()
    return {out / PICTURE, out / VIDEO, *(out / MASKS / mask_name(line.frame) for line in read_frames(out / LINES))}


def _first_line(file: Path) -> bytes:
    with file.open("rb") as opened:
        return opened.readline(MAX_LINE_BYTES)
