"""The nodes' own settings."""

from dataclasses import dataclass

from depth_people.settings.declaration import check_choice, check_settings, setting
from depth_people.settings.pipeline import Settings

CODECS = "compressedDepth", "compressed", "zstd"  # the image transports that can carry depth


@dataclass(frozen=True)
class Topics:
    """Where the depth comes from."""

    depth_topic: str = setting("depth/image", "Depth images. An Image, CompressedImage or PointCloud2 topic will do.")
    camera_info_topic: str = setting("", "The camera_info of the depth images; empty finds it beside them.")
    points_topic: str = setting("points", "Point clouds in the sensor's frame.")
    input: str = setting(
        "auto", "What to read: image, compressedDepth, compressed, zstd, points, or auto (the first with a publisher)."
    )
    enabled: bool = setting(True, "Process frames. While off, the node does not subscribe to them.")

    def __post_init__(self) -> None:
        check_choice(self, "input", ("auto", "image", *CODECS, "points"))


@dataclass(frozen=True)
class Display:
    """What people_node adds for viewers and other packages."""

    floor_frame: str = setting(
        "people_floor", "TF frame to publish on the floor under the camera, after the node's namespace; empty for none."
    )
    caption: str = setting("", "Words to put on the overlay and among the markers.")
    hri: bool = setting(False, "Also publish people as the bodies of REP-155 (ROS4HRI). Needs hri_msgs.")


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
