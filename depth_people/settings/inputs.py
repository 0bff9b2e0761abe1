"""How to read a sensor or a recording."""

from dataclasses import dataclass

from depth_people.settings.declaration import check_choice, check_settings, setting


@dataclass(frozen=True)
class Decoding:
    """What the data does not say about itself, or says wrongly."""

    depth_unit_m: float = setting(
        0.0,
        "Metres in one unit of depth; 0 takes integers as millimetres and floats as metres, and checks that.",
        (0.0, 1.0),
    )
    upright: bool = setting(False, "The image is upright as it comes: do not check that by the people in it.")
    fx: float = setting(0.0, "Focal length in pixels, in place of camera_info; 0 uses camera_info.", (0.0, 10000.0))
    fy: float = setting(0.0, "Vertical focal length that goes with fx; 0 means fx.", (0.0, 10000.0))
    cx: float = setting(0.0, "Principal column that goes with fx; 0 means the middle.", (0.0, 4096.0))
    cy: float = setting(0.0, "Principal row that goes with fx; 0 means the middle.", (0.0, 4096.0))
    distortion: str = setting(
        "auto", "Lens distortion in camera_info: correct, ignore, or auto (ignore if the topic's name has _rect)."
    )
    frame_axes: str = setting(
        "auto",
        "Axes of the input's TF frame: optical (z forward), body (x forward), name (optical if its name says so), "
        "or auto (optical for images; a cloud's own).",
    )

    def __post_init__(self) -> None:
        check_settings(self)
        check_choice(self, "distortion", ("auto", "correct", "ignore"))
        check_choice(self, "frame_axes", ("auto", "optical", "body", "name"))


@dataclass(frozen=True)
class Selection:
    """What to read of a recording."""

    topic: str = setting("", "Depth topic of a bag; empty finds it.")
    preferred_topic: str = setting("", "Depth topic of a bag to take if it is there.")
    camera_info_topic: str = setting("", "The camera_info of the depth images; empty finds it beside them.")
    camera_file: str = setting("", "A camera.json, ROS calibration YAML or Open3D JSON to take the intrinsics from.")
    files: str = setting("", "Pattern of a folder's depth files, such as *_left.png; empty finds them.")
    fps: float = setting(
        0.0, "Frame rate of a folder; 0 takes it from the names, camera.json, or as 30.", (0.0, 1000.0)
    )

    def __post_init__(self) -> None:
        check_settings(self)
