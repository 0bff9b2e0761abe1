"""`python -m benchmarks.soak [FRAMES [RESTARTS]]`: lost frames and memory of people_node in a long run with faults."""

import copy
import multiprocessing
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

from benchmarks.feeding import CONFIG, Feeder, demo_frames, isolate, memory_mb
from depth_people.geometry.camera import Camera
from depth_people.ros.child import child_node
from depth_people.sensor.lens import Lens
from depth_people.writing.hri_bodies import TRACKED
from depth_people.writing.messages import IMAGE

RESTARTS = 20
BEST_EFFORT_EVERY = 4  # of the driver's lives
MALFORMED_EVERY = 100
MOST_GROWTH_MB = 10
PATIENCE_S = 5  # for an answer: longer than a busy machine stalls
FAULTS = [("step", 3), ("width", 2**31), ("encoding", "mono8"), ("height", 0), ("encoding", "32FC1")]
SUBSCRIBED = [("people/mask", IMAGE), ("people/poses", "geometry_msgs/msg/PoseArray"), TRACKED]


def halved(frame):
    camera = frame.lens.camera
    half = Camera(camera.width // 2, camera.height // 2, *(value / 2 for value in camera.intrinsics))
    return replace(frame, depth=frame.depth[::2, ::2], lens=Lens(half))


def drive(namespace, count, reliable):
    """One life of the driver, which ends without a goodbye. Returns how many good frames went unanswered."""
    import rclpy
    from rclpy.qos import qos_profile_sensor_data

    rclpy.init()
    frames = [halved(frame) for frame in demo_frames()]
    feeder = Feeder(namespace, frames, outputs=SUBSCRIBED, qos=5 if reliable else qos_profile_sensor_data)
    feeder.connect()
    unanswered = 0
    for index in range(count):
        if index % MALFORMED_EVERY == 0:
            bad = copy.copy(feeder.messages[0])
            setattr(bad, *FAULTS[index // MALFORMED_EVERY % len(FAULTS)])
            feeder.spin(time.perf_counter() + 0.02, feeder.send(bad))
        else:
            unanswered += not feeder.spin(time.perf_counter() + PATIENCE_S, feeder.send())
    return unanswered


def main(frames=100_000, restarts=RESTARTS):
    """Frames of 320x240 go as fast as they are answered. The driver restarts with its stamps back at zero."""
    isolate()
    namespace = f"/soak_{os.getpid()}"
    memory = []
    unanswered = 0
    with child_node("people_node", namespace, CONFIG, log=subprocess.DEVNULL, hri=True) as node:
        for life in range(restarts):
            reliable = life % BEST_EFFORT_EVERY != 1
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as driver:
                unanswered += driver.submit(drive, namespace, frames // restarts, reliable).result()
            memory.append(memory_mb(node, "RssAnon"))  # without libraries, whose pages come and go
            sent = (life + 1) * (frames // restarts)
            print(f"{sent} frames: {memory[-1]:.1f} MB, {unanswered} unanswered", file=sys.stderr)
    growth = max(memory[1:]) - memory[1]
    print("| frames | malformed | driver starts | good frames unanswered | heap after warm-up | growth | exit status |")
    print("|---|---|---|---|---|---|---|")
    print(f"| {frames} | 1% | {restarts} | {unanswered} | {memory[1]:.0f} MB | {growth:.1f} MB | {node.returncode} |")
    return int(node.returncode != 0 or unanswered > 0 or growth > MOST_GROWTH_MB)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
