"""How a setting is declared and checked."""

from dataclasses import field, fields
from typing import Any

from depth_people.errors import InputError


def setting(default: Any, description: str, limits: tuple[float, float] | None = None) -> Any:
    """Declare a dataclass field with its description and, for a number, its inclusive range."""
    return field(default=default, metadata={"description": description, "limits": limits})


def check_settings(settings: Any) -> None:
    """Raise InputError if a field declared with `setting` is outside its range."""
    for declared in fields(settings):
        limits, value = declared.metadata["limits"], getattr(settings, declared.name)
        if limits and not limits[0] <= value <= limits[1]:
            raise InputError(f"{declared.name} must be between {limits[0]} and {limits[1]}, not {value}")


def check_choice(settings: object, name: str, choices: tuple[object, ...]) -> None:
    """Raise InputError if a field is none of its choices."""
    if getattr(settings, name) not in choices:
        raise InputError(f"{name} must be one of {', '.join(map(str, choices))}, not {getattr(settings, name)!r}")
