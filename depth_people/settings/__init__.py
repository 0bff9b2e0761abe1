"""Every setting. ROS parameters, launch arguments, command-line options and the reference table derive from here."""

from depth_people.settings.inputs import Decoding, Selection
from depth_people.settings.mounting import Mounting
from depth_people.settings.nodes import Display, MaskModel, Playback, Topics
from depth_people.settings.pipeline import Settings

__all__ = ["Decoding", "Display", "MaskModel", "Mounting", "Playback", "Selection", "Settings", "Topics"]
