"""The bundled, simulated recording through people_node, in RViz."""

from pathlib import Path

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription
from launch.launch_description_sources import PythonLaunchDescriptionSource

from depth_people.data import DEMO_BAG, DEMO_CAPTION


def generate_launch_description():
    people = PythonLaunchDescriptionSource(str(Path(__file__).with_name("people.launch.py")))
    return LaunchDescription(
        [
            DeclareLaunchArgument("rviz", default_value="true", description="Open RViz."),
            IncludeLaunchDescription(people, launch_arguments={"bag": str(DEMO_BAG), "caption": DEMO_CAPTION}.items()),
        ]
    )
