"""The programs in examples/, against the real node."""

import math
import re
import signal
import time
from itertools import count

import numpy as np
import pytest

pytest.importorskip("rclpy", reason="needs ROS 2, or the wheels that `make test` installs")

import forms
import low_robot
import walk
from probe import PATIENCE_S

from depth_people.ros.subscriptions import LATCHED

STEP_S = 0.15


def printed(probe, example, pattern, people):
    """What an example prints of the bundled frame, once it has named that many people."""
    depth, camera, _ = walk.still()
    process = probe.run_example(example)
    probe.start()
    probe.until(
        lambda: len({found[0] for found in re.findall(pattern, probe.log)}) == people,
        seconds=PATIENCE_S,
        again=lambda: probe.send(forms.image(depth), camera),
    )
    process.send_signal(signal.SIGINT)
    assert process.wait(20) == 0 and "Traceback" not in probe.log
    return np.array(list({number: figures for number, *figures in re.findall(pattern, probe.log)}.values()), float)


def test_print_people_says_where_they_stand(probe):
    people = walk.still()[2].people
    pattern = r"#(\d+) at \((\S+), (\S+)\) in \S*people_floor, 0\.\d m/s"
    places = printed(probe, "print_people.py", pattern, len(people))
    walk.assert_same_places(places, [person.ground for person in people], 0.1)


def test_read_cloud_counts_their_points(probe):
    pytest.importorskip("sensor_msgs_py", reason="needs a full ROS 2 install, as under `colcon test`")
    depth, _, result = walk.still()
    pattern = r"#(\d+): (\d+) points, (\d+) on the head"
    points, on_head = printed(probe, "read_cloud.py", pattern, len(result.people)).sum(axis=0)
    assert points == pytest.approx(np.count_nonzero(result.mask[depth > 0]), rel=0.1)
    assert 0 < on_head < points / 3


def test_the_follower_keeps_behind_a_simulated_walker_and_stops_when_the_camera_does(probe):
    commands = probe.listen("cmd_vel", "geometry_msgs/msg/Twist")
    robot = low_robot.Robot()
    probe.publish("tf_static", forms.transform("base_footprint", "camera", low_robot.BASE_FROM_OPTICAL), LATCHED)
    probe.run_example("follow_person.py")
    probe.start()
    probe.until(lambda: commands, PATIENCE_S)
    stamps = (100 + STEP_S * index for index in count())

    def step(walker):
        """One frame, and the command that answers it."""
        stamp_s = next(stamps)
        probe.publish("tf", forms.transform("odom", "base_footprint", robot.odom_from_base, stamp_s))
        depth = forms.image(robot.depth_of(walker))
        commands.clear()
        probe.ask(depth, low_robot.CAMERA, stamp_s=stamp_s)
        # The stop that it sends when a busy machine makes frames late is no answer: give the real one a moment.
        deadline = time.monotonic() + 0.3
        probe.until(lambda: commands and (commands[-1].angular.z or time.monotonic() > deadline))
        return commands[-1]

    route = low_robot.route(STEP_S)
    probe.until(lambda: step(route[0]).linear.x > 0, PATIENCE_S)
    gaps = []
    for walker in route:
        command = step(walker)
        robot.drive(command.linear.x, command.angular.z, STEP_S)
        gaps.append(math.hypot(*robot.offset_to(walker)))
    ahead, left = robot.offset_to(route[-1])
    assert min(gaps) > 0.85 and max(gaps) < 3 and gaps[-1] < 1.35
    assert abs(math.atan2(left, ahead)) < 0.1

    far = route[-1]._replace(x=robot.x + 1.6 * math.cos(robot.yaw), y=robot.y + 1.6 * math.sin(robot.yaw))
    probe.until(lambda: step(far).linear.x > 0.2)
    probe.until(lambda: commands[-1].linear.x == 0)
