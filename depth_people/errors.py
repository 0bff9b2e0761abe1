"""The one exception for bad input. Any other error is a bug, and shows its traceback."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from textwrap import shorten

_LONGEST_CAUSE = 160


class InputError(ValueError):
    """A file, message, setting or argument that can't be used. The text names the cause."""


class LimitError(InputError):
    """An input that may be sound, but is larger than is accepted. It is never reported as damaged."""


class DamageError(InputError):
    """An input that a parser failed on."""


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Put the name of a file or topic before any InputError."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from error


@contextmanager
def parsing(what: str) -> Iterator[None]:
    """Turn whatever a library raises on damaged data into an InputError. Parsers don't keep to one type."""
    try:
        yield
    except (FileNotFoundError, PermissionError, ImportError, LimitError, DamageError):
        raise
    except (struct.error, EOFError) as error:
        raise DamageError(f"damaged, truncated or not {what} (it ends early)") from error
    except Exception as error:
        cause = shorten(str(error), _LONGEST_CAUSE, placeholder="...") or type(error).__name__
        raise DamageError(f"damaged, truncated or not {what} ({cause})") from error


@contextmanager
def method_refusals() -> Iterator[None]:
    """Turn what the two method packages refuse into an InputError, which they can't import. Also a decorator."""
    try:
        yield
    except ValueError as error:
        from rc_detector import MaskInputError
        from tessellation_gender import GenderInputError

        if isinstance(error, MaskInputError | GenderInputError):
            raise InputError(str(error)) from error
        raise
