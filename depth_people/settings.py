"""Every setting. ROS parameters, launch arguments, command-line options and the reference table derive from here."""

from dataclasses import dataclass, field, fields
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


@dataclass(frozen=True)
class Decoding:
    """What the data does not say about itself, or says wrongly."""

    depth_unit_m: float = setting(
        0.0, "Metres in one unit of depth; 0 means millimetres for integers and metres for floats.", (0.0, 1.0)
    )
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
class Mounting:
    """Where the camera is."""

    base_frame: str = setting("base_footprint", "TF frame that lies on the floor. If absent, the floor is estimated.")
    fixed_frame: str = setting("odom", "TF frame in which people are tracked. If absent, they move with the camera.")
    camera_height_m: float = setting(0.0, "Height of a fixed camera; 0 takes the floor from TF or depth.", (0.0, 10.0))
    camera_pitch_deg: float = setting(0.0, "Downward tilt that goes with camera_height_m.", (-90.0, 90.0))
    rotation_deg: int = setting(
        0, "Clockwise turn that makes the image upright: 0, 90, 180 or 270. At 0, a known floor decides.", (0, 270)
    )

    def __post_init__(self) -> None:
        check_settings(self)
        check_choice(self, "rotation_deg", (0, 90, 180, 270))


@dataclass(frozen=True)
class Selection:
    """What to read of a recording."""

    topic: str = setting("", "Depth topic of a bag; empty finds it.")
    preferred_topic: str = setting("", "Depth topic of a bag to take if it is there.")
    camera_info_topic: str = setting("", "The camera_info of the depth images; empty finds it beside them.")
    fps: float = setting(0.0, "Frame rate of a folder; 0 takes it from camera.json, else 30.", (0.0, 1000.0))

    def __post_init__(self) -> None:
        check_settings(self)


@dataclass(frozen=True)
class Topics:
    """Where the depth comes from."""

    depth_topic: str = setting("depth/image", "Depth images. An Image, CompressedImage or PointCloud2 topic will do.")
    camera_info_topic: str = setting("", "The camera_info of the depth images; empty finds it beside them.")
    points_topic: str = setting("points", "Point clouds in the sensor's frame.")
    input: str = setting(
        "auto", "What to read: image, compressedDepth, compressed, points, or auto (the first with a publisher)."
    )
    enabled: bool = setting(True, "Process frames. While off, the node does not subscribe to them.")

    def __post_init__(self) -> None:
        check_choice(self, "input", ("auto", "image", "compressedDepth", "compressed", "points"))


@dataclass(frozen=True)
class Display:
    """What people_node adds for viewers."""

    floor_frame: str = setting(
        "people_floor", "TF frame to publish on the floor under the camera, after the node's namespace; empty for none."
    )
    caption: str = setting("", "Words to put on the overlay and among the markers.")


@dataclass(frozen=True)
class MaskModel:
    """The one setting of the pipeline that mask_node has."""

    mask_model: str = setting("", Settings.__dataclass_fields__["mask_model"].metadata["description"])


@dataclass(frozen=True)
class Playback:
    """What play_node plays."""

    path: str = setting("", "Anything that `depth-people run` reads; empty for the bundled, simulated recording.")
    loop: bool = setting(False, "Start again at the end, instead of exiting.")
    rate: float = setting(1.0, "Speed, as a multiple of the recording's.", (0.01, 100.0))

    def __post_init__(self) -> None:
        check_settings(self)
