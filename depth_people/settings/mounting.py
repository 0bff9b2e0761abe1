"""Where the camera is."""

from dataclasses import dataclass

from depth_people.settings.declaration import check_choice, check_settings, setting


@dataclass(frozen=True)
class Mounting:
    """Where the camera is."""

    base_frame: str = setting("base_footprint", "TF frame that lies on the floor. If absent, the floor is estimated.")
    fixed_frame: str = setting("odom", "TF frame in which people are tracked. If absent, they move with the camera.")
    camera_height_m: float = setting(0.0, "Height of a fixed camera; 0 takes the floor from TF or depth.", (0.0, 10.0))
    camera_pitch_deg: float = setting(0.0, "Downward tilt that goes with camera_height_m; 0 finds it.", (-90.0, 90.0))
    rotation_deg: int = setting(
        0, "Clockwise turn that makes the image upright: 0, 90, 180 or 270. At 0, a known floor decides.", (0, 270)
    )

    def __post_init__(self) -> None:
        check_settings(self)
        check_choice(self, "rotation_deg", (0, 90, 180, 270))
