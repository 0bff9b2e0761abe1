"""Drive after the nearest person, and keep to them: `python3 follow_person.py [--stamped]`.

The camera must look the way the robot drives. This avoids no obstacles: try it in the open, with a stop button at hand.
"""

import math
import signal
import sys
import time

import rclpy
from geometry_msgs.msg import Twist, TwistStamped
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from scipy.spatial.transform import Rotation
from vision_msgs.msg import Detection3D, Detection3DArray

GAP_M = 1.0
TOP_SPEED_M_S = 0.6
TOP_TURN_RAD_S = 1.0
SPEED_GAIN = 1.0  # metres a second, for each metre too far
TURN_GAIN = 2.0  # radians a second, for each radian off
SILENCE_S = 0.5  # without detections for this long, it stops
PATIENCE_S = 3.0  # it waits this long for its person before it takes another


def distance_and_bearing(detection: Detection3D) -> tuple[float, float]:
    """Along the floor, left positive. A box is upright with x forward, so it tells how the camera is tilted."""
    position = detection.bbox.center.position
    turn = detection.bbox.center.orientation
    level_from_camera = Rotation.from_quat([turn.x, turn.y, turn.z, turn.w]).inv()
    ahead, left, _ = level_from_camera.apply([position.x, position.y, position.z])
    return math.hypot(ahead, left), math.atan2(left, ahead)


class Follower(Node):
    """Answers each frame's detections with a command."""

    def __init__(self, stamped: bool) -> None:
        super().__init__("follow_person")
        self.stamped = stamped
        self.target = ""
        self.target_seen_s = -math.inf
        self.heard_s = time.monotonic()
        self.commands = self.create_publisher(TwistStamped if stamped else Twist, "cmd_vel", 1)
        self.create_subscription(Detection3DArray, "people/detections", self.steer, 1)

    def steer(self, message: Detection3DArray) -> None:
        """Turn towards the target, and slow down for whoever is nearest."""
        self.heard_s = time.monotonic()
        people = {detection.id: distance_and_bearing(detection) for detection in message.detections}
        if people and self.target not in people and self.heard_s - self.target_seen_s > PATIENCE_S:
            self.target = min(people, key=lambda name: people[name])
        if self.target not in people:
            self.drive(0.0, 0.0)
            return
        self.target_seen_s = self.heard_s
        _, bearing = people[self.target]
        nearest_m = min(distance for distance, _ in people.values())
        speed = min(max(SPEED_GAIN * (nearest_m - GAP_M), 0.0), TOP_SPEED_M_S)
        turn = min(max(TURN_GAIN * bearing, -TOP_TURN_RAD_S), TOP_TURN_RAD_S)
        self.drive(speed, turn)

    def drive(self, speed: float, turn: float) -> None:
        """Send metres and radians a second."""
        command = TwistStamped()
        command.header.stamp = self.get_clock().now().to_msg()
        command.twist.linear.x = speed
        command.twist.angular.z = turn
        self.commands.publish(command if self.stamped else command.twist)


if __name__ == "__main__":
    # ROS's own handlers would shut down before the last command could stop the robot.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    follower = Follower(stamped="--stamped" in sys.argv)
    try:
        while True:
            rclpy.spin_once(follower, timeout_sec=0.1)
            if time.monotonic() - follower.heard_s > SILENCE_S:
                follower.drive(0.0, 0.0)
    except KeyboardInterrupt:
        pass
    finally:
        follower.drive(0.0, 0.0)
        time.sleep(0.1)  # for it to be sent
