"""The pipeline's settings."""

from dataclasses import dataclass

from depth_people.settings.declaration import check_settings, setting


@dataclass(frozen=True)
class Settings:
    """What a user may want to change. Everything else derives from the camera and the models."""

    min_score: float = setting(0.5, "Lowest detection score at which a person is reported.", (0.0, 1.0))
    max_range_m: float = setting(
        8.0, "People deeper in the view than this are neither reported nor masked.", (0.5, 10.0)
    )
    stills: bool = setting(False, "The frames are unrelated: no floor, id or evidence carries over.")
    track_timeout_s: float = setting(2.5, "How long an unseen person keeps their id.", (0.0, 10.0))
    gender: bool = setting(True, "Estimate gender. When off, the classifier is never loaded.")
    gender_confidence: float = setting(0.75, "Lowest probability at which a gender label is given.", (0.5, 1.0))
    gender_model: str = setting("", "Path of a gender model; empty for the bundled one.")
    mask_model: str = setting("", "Path of a mask model; empty for the bundled one.")

    def __post_init__(self) -> None:
        check_settings(self)
