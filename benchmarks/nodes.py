"""`python -m benchmarks.nodes`: people_node at 30 Hz over DDS, on the bundled, simulated 640x480 recording."""

import multiprocessing
import os
import signal
import subprocess
import time
from contextlib import closing
from functools import partial
from typing import NamedTuple

import numpy as np

from benchmarks.feeding import CONFIG, DETECTIONS, Feeder, cpu_seconds, demo_frames, isolate, memory_mb
from depth_people.pipeline import Pipeline
from depth_people.ros.child import child_node
from depth_people.ros.convert import fill, message_class
from depth_people.sensor.feed import SensorPipeline
from depth_people.settings import Settings
from depth_people.writing.hri_bodies import BODY_TOPICS, body_frames, body_id
from depth_people.writing.messages import CLOUD, IMAGE, TF
from depth_people.writing.topics import outputs

RATE_HZ = 30
WARM_UP = 60
FRAMES = 450
IDLE_S = 5
OUTPUTS = outputs("", "people_floor")


class Case(NamedTuple):
    name: str
    cloud: bool
    topics: list[str]  # besides the detections


CASES = [
    Case("image; poses, detections and mask", cloud=False, topics=["people/poses", "people/mask"]),
    Case("cloud; poses, detections and mask", cloud=True, topics=["people/poses", "people/mask"]),
    Case("image; every output", cloud=False, topics=[topic for topic in OUTPUTS if topic != DETECTIONS[0]]),
]


class Measured(NamedTuple):
    row: str
    start_s: float
    stop_s: float


def echo(namespace, cloud):
    """The transport alone: a node that answers each frame at once, with nothing."""
    import rclpy

    rclpy.init(signal_handler_options=rclpy.signals.SignalHandlerOptions.NO)
    node = rclpy.create_node("echo", namespace=namespace)
    answer = message_class(DETECTIONS[1])
    outlet = node.create_publisher(answer, DETECTIONS[0], 5)
    kind, topic = (CLOUD, "points") if cloud else (IMAGE, "depth/image")
    node.create_subscription(message_class(kind), topic, lambda frame: outlet.publish(answer(header=frame.header)), 3)
    rclpy.spin(node)


def stream(feeder, count):
    """Milliseconds from publishing each frame to its detections; NaN if it was lost."""
    sent = {}
    start = time.perf_counter()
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
    pipeline = Pipeline(frames[0].lens.camera)
    times = []
    pipeline.warm_up()
    for index in range(2 * len(frames)):
        start = time.perf_counter()
        pipeline.process(frames[index % len(frames)].depth, index / RATE_HZ)
        times.append(time.perf_counter() - start)
        time.sleep(max(0, 1 / RATE_HZ - times[-1]))
    return 1000 * np.array(times[len(frames) :])


def measure(case, namespace, frames, alone_ms):
    """One life of the node."""
    transport = transport_ms(f"{namespace}_echo", frames, case.cloud)
    subscribed = [(topic, OUTPUTS[topic].kind) for topic in case.topics]
    with closing(Feeder(namespace, frames, case.cloud, subscribed)) as feeder:
        started = time.perf_counter()
        with child_node("people_node", namespace, CONFIG, log=subprocess.DEVNULL) as node:
            feeder.connect()
            start_s = min(feeder.answered.values()) - started
            stream(feeder, WARM_UP)
            own = alone_ms[(feeder.count + np.arange(FRAMES)) % len(frames)]
            before = cpu_seconds(node)
            latencies = stream(feeder, FRAMES)
            share = (cpu_seconds(node) - before) * RATE_HZ / FRAMES
            memory = memory_mb(node)
            interrupted = time.perf_counter()
            node.send_signal(signal.SIGINT)
            node.wait()
            stop_s = time.perf_counter() - interrupted
    beyond = np.nanpercentile(latencies - own - transport, [50, 95])
    row = (
        f"| {case.name} | {np.isnan(latencies).sum()} of {FRAMES} | {share:.1%} | {memory:.0f} MB "
        f"| {np.nanmedian(latencies):.1f} ms | {np.median(own):.1f} ms | {transport:.1f} ms "
        f"| {beyond[0]:.1f} / {beyond[1]:.1f} ms |"
    )
    return Measured(row, start_s, stop_s)


def idle_share(namespace, frames):
    """Of a core, while clouds are published and nobody subscribes to an output."""
    with (
        closing(Feeder(namespace, frames, cloud=True)) as feeder,
        child_node("people_node", namespace, CONFIG, log=subprocess.DEVNULL) as node,
    ):
        feeder.connect()
        for subscription in list(feeder.node.subscriptions):
            feeder.node.destroy_subscription(subscription)
        stream(feeder, WARM_UP)
        before, started = cpu_seconds(node), time.perf_counter()
        stream(feeder, IDLE_S * RATE_HZ)
        return (cpu_seconds(node) - before) / (time.perf_counter() - started)


def output_ms(frames):
    """For each topic, the CPU time in which a frame's message is made and serialised."""
    from rclpy.serialization import serialize_message

    sensor = SensorPipeline(Settings())
    observations = [sensor.process(frame) for frame in frames[: len(frames) // 2]]
    makers = {topic: partial(one_message, output) for topic, output in OUTPUTS.items()}
    makers["humans/bodies/..., all of them"] = body_messages
    times = {}
    for topic, make in makers.items():
        samples = []
        kept = {kind: message_class(kind)() for seen in observations for kind, _ in make(seen)}
        for seen in observations:
            before = time.thread_time()
            for kind, values in make(seen):
                serialize_message(fill(kept[kind], values))
            samples.append(time.thread_time() - before)
        times[topic] = 1000 * np.median(samples)
    return times


def one_message(output, seen):
    return [(output.kind, output.make(seen))]


def body_messages(seen):
    people = seen.result.people
    made = [(topic.kind, topic.make(seen, person)) for person in people for topic in BODY_TOPICS.values()]
    return [*made, (TF, body_frames(seen, {person.id: body_id("", person.id) for person in people}))]


def main():
    isolate()
    import rclpy

    rclpy.init()
    frames = demo_frames()
    alone_ms = pipeline_ms(frames)
    namespace = f"/bench_{os.getpid()}"
    lives = [measure(case, f"{namespace}_{number}", frames, alone_ms) for number, case in enumerate(CASES)]
    idle = idle_share(f"{namespace}_idle", frames)
    rclpy.shutdown()

    columns = "lost | of a core | memory | latency | pipeline | transport | beyond both, median / 95%"
    print(f"| people_node at {RATE_HZ} Hz | {columns} |")
    print("|---|---|---|---|---|---|---|---|", *(life.row for life in lives), sep="\n")
    start_s = np.median([life.start_s for life in lives])
    stop_s = np.median([life.stop_s for life in lives])
    print(f"\nStart to first detections, kernels cached: {start_s:.1f} s. Ctrl-C to exit: {stop_s:.2f} s.")
    print(f"With no subscriber: {idle:.1%} of a core.\n")
    print("| output, up to three people | made and serialised in |", "|---|---|", sep="\n")
    for topic, milliseconds in output_ms(frames).items():
        print(f"| `{topic}` | {milliseconds:.2f} ms |")


if __name__ == "__main__":
    main()
