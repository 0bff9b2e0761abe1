"""people_node on a live sensor or a recording, with RViz if wanted."""

from pathlib import Path

from ament_index_python.packages import get_package_share_directory
from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from depth_people.ros.environment import node_environment
from depth_people.ros.launching import PLAYING, SETTINGS, node_parameters, people_node_values, rviz_arguments, sensors

CONFIG = Path(get_package_share_directory("depth_people")) / "config"


def generate_launch_description():
    flag = ["true", "false", "True", "False"]
    return LaunchDescription(
        [
            DeclareLaunchArgument("sensor", default_value="generic", choices=sensors(CONFIG), description="Preset."),
            DeclareLaunchArgument("bag", default_value="", description="A recording to play in place of a sensor."),
            DeclareLaunchArgument("loop", default_value="true", choices=flag, description="Repeat the recording."),
            DeclareLaunchArgument("rviz", default_value="false", choices=flag, description="Open RViz."),
            DeclareLaunchArgument("namespace", default_value="", description="Namespace of the nodes and topics."),
            DeclareLaunchArgument("use_sim_time", default_value="", choices=["", *flag], description="Follow /clock."),
            DeclareLaunchArgument("params_file", default_value="", description="Parameters over the preset's."),
            *(
                DeclareLaunchArgument(name, default_value="", description=field.metadata["description"])
                for name, field in (SETTINGS | PLAYING).items()
            ),
            OpaqueFunction(function=nodes),
        ]
    )


def nodes(context):
    given = context.launch_configurations
    started = []
    for executable, (files, values) in node_parameters(given, CONFIG).items():
        typed = {name: ParameterValue(value, value_type=type(value)) for name, value in values.items()}
        started.append(
            Node(
                package="depth_people",
                executable=executable,
                name=executable,
                namespace=given["namespace"],
                parameters=[*files, typed],
                additional_env=node_environment(CONFIG),
                output="screen",
                on_exit=Shutdown(reason=f"{executable} has ended"),
            )
        )
    if given["rviz"].lower() == "true":
        get_package_share_directory("rviz2")  # if it is missing, fail now: failing later leaves the nodes running
        started.append(
            Node(
                package="rviz2",
                executable="rviz2",
                namespace=given["namespace"],
                arguments=rviz_arguments(given, CONFIG),
                parameters=[{"use_sim_time": people_node_values(given, CONFIG).get("use_sim_time", False)}],
            )
        )
    return started
