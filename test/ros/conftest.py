import os
from contextlib import ExitStack
from itertools import count

import pytest

_namespaces = count()


@pytest.fixture(scope="session")
def ros():
    """rclpy on a domain of its own, on this machine only."""
    rclpy = pytest.importorskip("rclpy", reason="needs ROS 2, or the wheels that `make test` installs")
    os.environ["ROS_DOMAIN_ID"] = str(20 + os.getpid() % 70)
    if os.environ.get("ROS_DISTRO") == "humble":
        os.environ["ROS_LOCALHOST_ONLY"] = "1"
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    os.environ["ROS_PYTHON_CHECK_FIELDS"] = "1"  # the nodes' messages check their fields' types, as on Humble
    rclpy.init(signal_handler_options=rclpy.signals.SignalHandlerOptions.NO)
    yield rclpy
    rclpy.shutdown()


@pytest.fixture
def make_probe(ros, tmp_path):
    from probe import Probe

    with ExitStack() as stack:
        yield lambda listening=True: Probe(f"/test_{next(_namespaces)}", tmp_path, stack, listening)


@pytest.fixture
def probe(make_probe):
    return make_probe()
