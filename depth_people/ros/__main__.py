"""`python -m depth_people.ros NODE --ros-args ...` runs a node where there is no `ros2 run`."""

import sys

from depth_people.ros.main import run_node

run_node(sys.argv.pop(1))
