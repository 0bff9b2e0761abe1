"""Refusals that name their file."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Put the name of a file or topic before any ValueError."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{source}: {error}") from error


@contextmanager
def parsing(what: str) -> Iterator[None]:
    """Turn whatever a library raises on damaged data into a ValueError. Parsers don't keep to one type."""
    try:
        yield
    except (FileNotFoundError, PermissionError):
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise ValueError(f"damaged, truncated or not {what} ({cause})") from error
