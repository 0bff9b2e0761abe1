"""A node as a child process, where there is no `ros2 launch`."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from depth_people.ros.environment import node_environment


@contextmanager
def child_node(
    name: str, namespace: str, config: Path, ros_args: Sequence[str] = (), log: IO | None = None, **parameters: Any
) -> Iterator[subprocess.Popen]:
    """Run the node until the block ends."""
    command = [sys.executable, "-m", "depth_people.ros", name, "--ros-args", "-r", f"__ns:={namespace}", *ros_args]
    for key, value in parameters.items():
        command += ["-p", f"{key}:={json.dumps(value, ensure_ascii=False)}"]
    with subprocess.Popen(command, env=os.environ | node_environment(config), stdout=log, stderr=log) as process:
        try:
            yield process
        finally:
            process.terminate()
