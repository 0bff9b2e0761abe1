"""`python -m benchmarks.command_line`: start-up, `run` and `export` on simulated 640x480 frames, and `report`."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

import msgspec

from benchmarks.feeding import IMAGE, INFO, demo_frames, memory_mb
from benchmarks.peer import pcl_ms
from depth_people.writing import messages
from depth_people.writing.bag_writer import BagWriter

SHORT = 200  # frames; the time for these is taken from that for the long bag, which leaves out the start-up
LONG = 2200
REPORT_ROWS = 1_000_000
PEOPLE_AT_ONCE = 5
FRAMES_IN_VIEW = 200
PLACES = "kind,name,x,y\nline,door,3,-1\nline,door,3,5\nzone,desk,4,0\nzone,desk,5,0\nzone,desk,5,2\nzone,desk,4,2\n"


class Cost(NamedTuple):
    seconds: float
    peak_mb: float


def write_bag(path, frames, count):
    with closing(BagWriter(path, compressed=False)) as bag:
        for index in range(count):
            frame = frames[index % len(frames)]
            stamp = 10**9 + index * 10**9 // 30
            header = messages.header(stamp, "camera")
            bag.write("depth/camera_info", INFO, messages.camera_info(header, frame.lens), stamp)
            bag.write("depth/image", IMAGE, messages.image(header, frame.depth), stamp)
    return path


def write_crowd(path, example, rows):
    """A people.jsonl of people who walk past side by side, with all the fields of the `example` line's first person."""
    with path.open("wb") as file:
        for index in range(rows // PEOPLE_AT_ONCE):
            group, step = divmod(index, FRAMES_IN_VIEW)
            people = [
                example["people"][0]
                | {"id": group * PEOPLE_AT_ONCE + lane + 1, "ground": [round(0.5 + step / 30, 4), 0.8 * lane]}
                for lane in range(PEOPLE_AT_ONCE)
            ]
            line = example | {"frame": f"{index:06d}.png", "stamp": index / 30, "people": people}
            file.write(msgspec.json.encode(line) + b"\n")
    return path


class Commands:
    """Runs commands with a kernel cache of their own, each into a new folder."""

    def __init__(self, scratch):
        self._scratch = scratch
        self.last_out = None

    def forget_kernels(self):
        shutil.rmtree(self._scratch / "numba", ignore_errors=True)

    def cost(self, *words):
        command = [sys.executable, "-m", "depth_people", *map(str, words)]
        environment = os.environ | {"NUMBA_CACHE_DIR": str(self._scratch / "numba")}
        start = time.perf_counter()
        with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
            peak_mb = 0
            while child.poll() is None:
                peak_mb = max(peak_mb, memory_mb(child, "VmHWM"))
                time.sleep(0.01)
        if child.returncode:
            raise subprocess.CalledProcessError(child.returncode, command)
        return Cost(time.perf_counter() - start, peak_mb)

    def cost_with_output(self, *words):
        self.last_out = Path(tempfile.mkdtemp(dir=self._scratch))
        return self.cost(*words, "-o", self.last_out)


@contextmanager
def on_cores(count):
    """This process, and any that it starts."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def start_up_rows(commands, bag):
    yield "`--help`", f"{median(commands.cost('--help').seconds for _ in range(5)):.2f} s"
    peer_ms = pcl_ms()
    for cores in (1, 2):
        commands.forget_kernels()
        with on_cores(cores):
            seconds = commands.cost_with_output("run", bag).seconds
        in_frames = f", or {1000 * seconds / peer_ms:.0f} of PCL's frames" if peer_ms else ""
        yield f"start to first result, compiling the kernels on {cores} of the cores", f"{seconds:.1f} s{in_frames}"
    cached_s = median(commands.cost_with_output("run", bag).seconds for _ in range(3))
    yield "start to first result, kernels cached", f"{cached_s:.1f} s"


def throughput_rows(commands, short_bag, long_bag):
    commands.cost_with_output("run", short_bag, "--no-video")  # compiles what one frame did not need
    for words in ("export", "export --masks", "run", "run --no-video"):
        short = commands.cost_with_output(*words.split(), short_bag)
        long = commands.cost_with_output(*words.split(), long_bag)
        rate = (LONG - SHORT) / (long.seconds - short.seconds)
        yield f"`{words}` on an MCAP bag, start-up aside", f"{rate:.0f} frames a second"
        yield f"its peak memory for {SHORT} and {LONG} frames", f"{short.peak_mb:.0f} and {long.peak_mb:.0f} MB"


def report_rows(commands, scratch):
    """The people are modelled on one of the last run's."""
    lines = map(json.loads, (commands.last_out / "people.jsonl").read_text().splitlines())
    example = next(line for line in lines if line["floor"] and line["people"] and line["people"][0]["confirmed"])
    crowd = write_crowd(scratch / "crowd.jsonl", example, REPORT_ROWS)
    (scratch / "places.csv").write_text(PLACES)
    cost = commands.cost_with_output("report", crowd, "--places", scratch / "places.csv")
    yield f"`report` on {REPORT_ROWS:,} rows, with a line and a zone", f"{cost.seconds:.1f} s, {cost.peak_mb:.0f} MB"


def main():
    frames = demo_frames()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        one, short, long = (write_bag(scratch / f"bag_{count}", frames, count) for count in (1, SHORT, LONG))
        commands = Commands(scratch)
        print("| command line | measured |\n|---|---|")
        for rows in (
            start_up_rows(commands, one),
            throughput_rows(commands, short, long),
            report_rows(commands, scratch),
        ):
            for name, value in rows:
                print(f"| {name} | {value} |", flush=True)


if __name__ == "__main__":
    main()
