"""Time `simulate` and `train masks` as users run them, on two cores, start-up included."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from depth_people.evaluation.reports import markdown_table


def seconds(*words: object) -> str:
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "depth_people", *map(str, words), "--jobs", "2"], check=True, capture_output=True
    )
    return f"{time.perf_counter() - start:.0f}"


def main() -> None:
    times = {}
    with tempfile.TemporaryDirectory() as scratch:
        for kind, scenes in (("rooms", 2), ("rooms", 30), ("portraits", 30), ("sequence", 30)):
            size = "--scenes", scenes, "--frames", 30
            out = Path(scratch, f"{kind}_{scenes}")
            times[f"simulate {30 * scenes} frames: {kind}"] = seconds("simulate", "--kind", kind, *size, "--out", out)
        command = "train", "masks", Path(scratch, "rooms_30"), "-o", Path(scratch, "masks.npz"), "--samples", 50_000
        times["train masks on 900 simulated frames, 50,000 samples a forest"] = seconds(*command)
    print(markdown_table({"work": name, "seconds": taken} for name, taken in times.items()))


if __name__ == "__main__":
    main()
