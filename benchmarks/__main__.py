"""Run every benchmark, each in a process of its own, and print the tables of docs/benchmarks.md."""

import subprocess
import sys

from benchmarks.peer import ROOT, pcl_ms


def main() -> None:
    for name in (
        "pipeline",
        "inputs",
        "mask_features",
        "tracking",
        "gender",
        "decoding",
        "reading",
        "nodes",
        "command_line",
        "training",
    ):
        print(f"## {name}\n", flush=True)
        peer = ["--pcl-ms", str(peer_ms)] if name == "gender" and (peer_ms := pcl_ms()) else []
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *peer], cwd=ROOT, check=True)


if __name__ == "__main__":
    main()
