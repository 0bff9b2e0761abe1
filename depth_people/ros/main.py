"""The nodes' entry points."""

import os
import signal
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from importlib import import_module
from typing import Any

from depth_people.errors import InputError
from depth_people.runtime import quiet_and_single_threaded

_SIGNALS = signal.SIGINT, signal.SIGTERM


def run_node(name: str) -> None:
    """Run a node until it finishes or a signal arrives. A bad setting or file is one line and exit status 1."""
    for number in _SIGNALS:
        signal.signal(number, lambda *_: os._exit(0))
    quiet_and_single_threaded()
    import rclpy
    from rclpy.signals import SignalHandlerOptions

    node_class = getattr(import_module(f"depth_people.ros.{name}"), name.title().replace("_", ""))
    signals: list[int] = []
    for number in _SIGNALS:
        signal.signal(number, lambda received, _: signals.append(received))
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    status = 0
    try:
        _serve(node_class(), stopped=lambda: bool(signals))
    except (InputError, OSError) as error:
        rclpy.logging.get_logger(name).fatal(" ".join(str(error).split()))
        status = 1
    rclpy.shutdown()
    sys.stdout.flush()
    os._exit(status)  # without waiting for a compiler that may still be at work


def _serve(node: Any, stopped: Callable[[], bool]) -> None:
    from rclpy.executors import SingleThreadedExecutor

    warming = ThreadPoolExecutor(1).submit(node.warm_up)
    while not wait([warming], timeout=0.05).done:
        if stopped():
            return
    warming.result()
    node.start()
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    while not (stopped() or node.finished):
        node.step(executor)
    executor.shutdown()
    node.destroy_node()


people_node = partial(run_node, "people_node")
mask_node = partial(run_node, "mask_node")
play_node = partial(run_node, "play_node")
