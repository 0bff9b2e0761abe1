"""Files that appear whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a path beside `path`, with its suffix, to write to. It replaces `path` if the block succeeds."""
    partial = path.with_name(f".{path.stem}.{os.getpid()}.partial{path.suffix}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def append_whole(descriptor: int, data: bytes, path: str | Path) -> None:
    """Add all of `data` to an open file. If the disk takes only a part, that is removed again, and OSError raised."""
    written = 0
    try:
        while written < len(data):
            written += os.write(descriptor, data[written:])
    except OSError as error:
        os.ftruncate(descriptor, os.lseek(descriptor, -written, os.SEEK_CUR))
        raise OSError(error.errno, error.strerror, str(path)) from error


def create_whole(path: Path, data: bytes) -> None:
    """Write a file that does not exist yet, or leave none. Each frame's mask comes this way: it saves a rename."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666)
    try:
        append_whole(descriptor, data, path)
    except OSError:
        path.unlink()
        raise
    finally:
        os.close(descriptor)
