"""The pipeline's settings. ROS parameters, command-line options and the reference table derive from them."""

from dataclasses import dataclass, field, fields
from typing import Any


def setting(default: Any, description: str, limits: tuple[float, float] | None = None) -> Any:
    """Declare a dataclass field with its description and, for a number, its inclusive range."""
    return field(default=default, metadata={"description": description, "limits": limits})


def check_settings(settings: Any) -> None:
    """Raise ValueError if a field declared with `setting` is outside its range."""
    for declared in fields(settings):
        limits, value = declared.metadata["limits"], getattr(settings, declared.name)
        if limits and not limits[0] <= value <= limits[1]:
            raise ValueError(f"{declared.name} must be between {limits[0]} and {limits[1]}, not {value}")


@dataclass(frozen=True)
class Settings:
    """What a user may want to change. Everything else derives from the camera and the models."""

    min_score: float = setting(0.5, "Lowest detection score at which a person is reported.", (0.0, 1.0))
    max_range_m: float = setting(8.0, "People further from the camera than this are not reported.", (0.5, 10.0))
    stills: bool = setting(False, "The frames are unrelated: no floor, id or evidence carries over.")
    track_timeout_s: float = setting(2.5, "How long an unseen person keeps their id.", (0.0, 10.0))
    gender: bool = setting(True, "Estimate gender. When off, the classifier is never loaded.")
    gender_confidence: float = setting(0.75, "Lowest probability at which a gender label is given.", (0.5, 1.0))
    gender_model: str = setting("", "Path of a gender model; empty for the bundled one.")
    mask_model: str = setting("", "Path of a mask model; empty for the bundled one.")

    def __post_init__(self) -> None:
        check_settings(self)
