"""Which of a folder's files are the depth frames, and which describes their camera."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from depth_people.errors import InputError
from depth_people.reading.camera_file import YAML_SUFFIXES, CameraFile, read_camera_file
from depth_people.reading.file_names import names_depth, natural_order
from depth_people.reading.pictures import PICTURE_SUFFIXES, decode_picture

_CAMERA_NAME = re.compile(r"cam|intrinsic|calib|^ost$", re.IGNORECASE)
_MOST_SERIES = 8  # with more kinds of name than this, the files are unrelated stills


def visible_files(folder: Path) -> list[Path]:
    """In natural order, without hidden ones."""
    return sorted(folder.glob("[!.]*"), key=lambda file: natural_order(file.name))


def depth_folder(path: Path) -> Path:
    """The folder `depth` in it, in any letter case; else the path itself."""
    return next((found for found in sorted(path.glob("[dD][eE][pP][tT][hH]")) if found.is_dir()), path)


def depth_files(files: Sequence[Path]) -> list[Path]:
    """Without the infrared, colour and labels that lie beside the depth. Refuses two series that could each be it."""
    said = {file: names_depth(file.stem) for file in files}
    kept = [file for file in files if said[file]] or [file for file in files if said[file] is None] or list(files)
    series = _grouped(kept, _series)
    if 1 < len(series) <= _MOST_SERIES:
        eight_bit = {name for name, members in series.items() if _is_eight_bit(members[0])}
        kept = [file for file in kept if _series(file) not in eight_bit] or kept
    moments = _grouped(kept, lambda file: re.sub(r"(?<=\d)\D*$", "", file.stem))
    if len(moments) > 1 and all(len(members) > 1 for members in moments.values()):
        raise _two_series(*next(iter(moments.values()))[:2])
    return kept


def check_stems(files: Sequence[Path]) -> None:
    """Two files of one stem are one frame twice, and would get one mask."""
    for members in _grouped(files, lambda file: file.stem).values():
        if len(members) > 1:
            raise _two_series(*members[:2])


def find_camera_file(folder: Path, is_needed: bool) -> CameraFile | None:
    """camera.json in the folder, or beside it if it is `depth`. If one `is_needed`, any file named like a camera's."""
    homes = [folder, folder.parent] if folder.name.lower() == "depth" else [folder]
    files = [file for home in homes for file in home.glob("[!.]*") if file.suffix.lower() in (".json", *YAML_SUFFIXES)]
    for file in files:
        if file.name.lower() == "camera.json":
            return read_camera_file(file)
    named = sorted(file for file in files if is_needed and _CAMERA_NAME.search(file.stem))
    named = [file for file in named if names_depth(file.stem)] or named
    found = {}
    faults = []
    for file in named:
        try:
            found[file.name] = read_camera_file(file)
        except InputError as error:
            faults.append(error)
    if len({described.camera for described in found.values()}) > 1:
        raise InputError(f"{folder}: it has several cameras; choose one with --camera-file: {', '.join(found)}")
    if faults and not found:
        raise faults[0]
    return next(iter(found.values()), None)


def _series(file: Path) -> str:
    """What the files of one sequence have in common."""
    return re.sub(r"\d+", "#", file.name.lower())


def _grouped(files: Sequence[Path], key: Callable[[Path], str]) -> dict[str, list[Path]]:
    groups = defaultdict(list)
    for file in files:
        groups[key(file)].append(file)
    return groups


def _is_eight_bit(file: Path) -> bool:
    with suppress(InputError):
        return file.suffix.lower() in PICTURE_SUFFIXES and decode_picture(file.read_bytes()).itemsize == 1
    return False


def _two_series(first: Path, second: Path) -> InputError:
    pattern = "*" + re.sub(r".*\d", "", first.stem) + first.suffix
    return InputError(
        f"{first.parent}: {first.name} and {second.name} may each be the depth of one frame; "
        f"choose with --files, such as --files '{pattern}'"
    )
