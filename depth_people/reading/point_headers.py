"""The lines of text that PCD and PLY files start with."""

from typing import BinaryIO

from depth_people.errors import InputError

_HEADER_BYTES = 2**17


def header_lines(file: BinaryIO, kind: str, last: str) -> list[list[str]]:
    """The words of each line, up to the one that starts with `last`. The file is left at the data."""
    lines = []
    while file.tell() < _HEADER_BYTES and (line := file.readline(_HEADER_BYTES)):
        if words := line.decode("utf-8-sig", errors="replace").split():
            lines.append(words)
            if words[0].lower() == last.lower():
                return lines
    raise InputError(f"not a {kind} file: no header ends with {last}")
