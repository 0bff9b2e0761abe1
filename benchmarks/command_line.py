"""`python -m benchmarks.command_line`: start-up, and `run` on a long bag of simulated 640x480 frames."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from benchmarks.feeding import IMAGE, INFO, demo_frames, memory_mb
from depth_people.writing import messages
from depth_people.writing.bag_writer import BagWriter

SHORT, LONG = 200, 2200


def write_bag(path, frames, count):
    with closing(BagWriter(path, compressed=False)) as bag:
        for index in range(count):
            frame, stamp = frames[index % len(frames)], index * 10**9 // 30
            header = messages.header(stamp, "camera")
            bag.write("depth/camera_info", INFO, messages.camera_info(header, frame.lens), stamp)
            bag.write("depth/image", IMAGE, messages.image(header, frame.depth), stamp)
    return path


def measure(*words, **variables):
    """Seconds and peak megabytes of one command."""
    command, start = [sys.executable, "-m", "depth_people", *map(str, words)], time.perf_counter()
    with subprocess.Popen(
        command, env=os.environ | variables, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        peak_mb = 0
        while process.poll() is None:
            peak_mb = max(peak_mb, memory_mb(process, "VmHWM"))
            time.sleep(0.01)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start, peak_mb


def main():
    frames = demo_frames()
    with tempfile.TemporaryDirectory() as scratch:
        one, short, long = (write_bag(Path(scratch, f"bag_{count}"), frames, count) for count in (1, SHORT, LONG))

        def run(bag, *options, **variables):
            return measure("run", bag, "--out", tempfile.mkdtemp(dir=scratch), *options, **variables)

        cache = {"NUMBA_CACHE_DIR": str(Path(scratch, "numba"))}
        rows = {"`--help`": f"{median(measure('--help')[0] for _ in range(5)):.2f} s"}
        rows["start to first result, compiling the kernels"] = f"{run(one, **cache)[0]:.1f} s"
        rows["start to first result, kernels cached"] = f"{median(run(one, **cache)[0] for _ in range(3)):.1f} s"
        run(short, "--no-video", **cache)
        for name, options in (("without video", ["--no-video"]), ("with video", [])):
            (short_s, short_mb), (long_s, long_mb) = run(short, *options, **cache), run(long, *options, **cache)
            rows[f"`run` on an MCAP bag {name}, start-up aside"] = (
                f"{(LONG - SHORT) / (long_s - short_s):.0f} frames a second"
            )
            rows[f"its peak memory for {SHORT} and {LONG} frames, {name}"] = f"{short_mb:.0f} and {long_mb:.0f} MB"
    print(
        "| command line | measured |\n|---|---|", *(f"| {name} | {value} |" for name, value in rows.items()), sep="\n"
    )


if __name__ == "__main__":
    main()
