"""`python -m benchmarks.nodes`: people_node at 30 Hz over DDS, on the bundled, simulated 640x480 recording."""

import multiprocessing
import os
import signal
import subprocess
import time
from contextlib import closing

import numpy as np

from benchmarks.feeding import CLOUD, CONFIG, DETECTIONS, IMAGE, Feeder, cpu_seconds, demo_frames, isolate, memory_mb
from depth_people.pipeline import Pipeline
from depth_people.ros.child import child_node
from depth_people.writing.topics import outputs

RATE_HZ, WARM_UP, FRAMES = 30, 60, 450
MASK = [("people/mask", IMAGE)]
EVERYTHING = [(topic, kind) for topic, (kind, _) in outputs("", "").items() if topic != DETECTIONS[0]]
CASES = [
    ("image; detections and mask", False, MASK),
    ("cloud; detections and mask", True, MASK),
    ("image; every output", False, EVERYTHING),
]


def echo(namespace, cloud):
    """The transport alone: a node that answers each frame at once, with nothing."""
    import rclpy

    from depth_people.ros.convert import message_class

    rclpy.init(signal_handler_options=rclpy.signals.SignalHandlerOptions.NO)
    node, answer = rclpy.create_node("echo", namespace=namespace), message_class(DETECTIONS[1])
    outlet = node.create_publisher(answer, DETECTIONS[0], 5)
    kind, topic = (CLOUD, "points") if cloud else (IMAGE, "depth/image")
    node.create_subscription(message_class(kind), topic, lambda frame: outlet.publish(answer(header=frame.header)), 3)
    rclpy.spin(node)


def stream(feeder, count):
    """Milliseconds from publishing each frame to its detections; NaN if it was lost."""
    sent, start = {}, time.perf_counter()
    for index in range(count):
        before = time.perf_counter()
        sent[feeder.send()] = before
        feeder.spin(start + (index + 1) / RATE_HZ)
    feeder.spin(time.perf_counter() + 1, max(sent))
    return np.array([1000 * (feeder.answered.get(stamp, np.nan) - before) for stamp, before in sent.items()])


def transport_ms(namespace, frames, cloud):
    process = multiprocessing.get_context("spawn").Process(target=echo, args=(namespace, cloud), daemon=True)
    process.start()
    with closing(Feeder(namespace, frames, cloud)) as feeder:
        feeder.connect()
        latencies = stream(feeder, 2 * WARM_UP)[WARM_UP:]
    process.terminate()
    return np.nanmedian(latencies)


def pipeline_ms(frames):
    """Each frame's time in the pipeline alone, at the same pace, since a core that idles between frames is slower."""
    pipeline, times = Pipeline(frames[0].lens.camera), []
    pipeline.warm_up()
    for index in range(2 * len(frames)):
        start = time.perf_counter()
        pipeline.process(frames[index % len(frames)].depth, index / RATE_HZ)
        times.append(time.perf_counter() - start)
        time.sleep(max(0, 1 / RATE_HZ - times[-1]))
    return 1000 * np.array(times[len(frames) :])


def main():
    isolate()
    import rclpy

    rclpy.init()
    frames = demo_frames()
    alone, rows, lives = pipeline_ms(frames), [], []
    for number, (name, cloud, subscribed) in enumerate(CASES):
        namespace = f"/bench_{os.getpid()}_{number}"
        transport = transport_ms(f"{namespace}_echo", frames, cloud)
        with closing(Feeder(namespace, frames, cloud, subscribed)) as feeder:
            started = time.perf_counter()
            with child_node("people_node", namespace, CONFIG, log=subprocess.DEVNULL) as node:
                feeder.connect()
                first = min(feeder.answered.values()) - started
                stream(feeder, WARM_UP)
                own = alone[(feeder.count + np.arange(FRAMES)) % len(frames)]
                before = cpu_seconds(node)
                latencies = stream(feeder, FRAMES)
                share, memory = (cpu_seconds(node) - before) * RATE_HZ / FRAMES, memory_mb(node)
                interrupted = time.perf_counter()
                node.send_signal(signal.SIGINT)
                node.wait()
                lives.append((first, time.perf_counter() - interrupted))
        beyond = np.nanpercentile(latencies - own - transport, [50, 95])
        rows.append(
            f"| {name} | {np.isnan(latencies).sum()} of {FRAMES} | {share:.0%} | {memory:.0f} MB "
            f"| {np.nanmedian(latencies):.1f} ms | {np.median(own):.1f} ms | {transport:.1f} ms "
            f"| {beyond[0]:.1f} / {beyond[1]:.1f} ms |"
        )
    rclpy.shutdown()
    columns = "lost | of a core | memory | latency | pipeline | transport | beyond both, median / 95%"
    print(f"| people_node at {RATE_HZ} Hz | {columns} |")
    print("|---|---|---|---|---|---|---|---|", *rows, sep="\n")
    first, stop = np.median(lives, axis=0)
    print(f"\nStart to first detections, kernels cached: {first:.1f} s. Ctrl-C to exit: {stop:.2f} s.")


if __name__ == "__main__":
    main()
