"""In a ROS workspace nothing installs setup.py's requirements but rosdep and the lines of docs/install.md."""

import ast
import re
import shlex
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ROSDEP_NAMES = {"opencv-python-headless": "opencv", "PyYAML": "yaml"}
PIP_LINES = [
    shlex.split(line)
    for line in (ROOT / "docs" / "install.md").read_text().splitlines()
    if line.startswith("python3 -m pip install")
]


def name_of(requirement):
    return re.match(r"[\w-]*", requirement)[0]


def test_every_requirement_comes_from_rosdep_or_a_documented_step():
    keywords = (node for node in ast.walk(ast.parse((ROOT / "setup.py").read_text())) if isinstance(node, ast.keyword))
    required = ast.literal_eval(next(node.value for node in keywords if node.arg == "install_requires"))
    from_rosdep = re.findall(r"<exec_depend>python3-(\w+)<", (ROOT / "package.xml").read_text())
    provided = {*from_rosdep, *(name_of(word) for line in PIP_LINES for word in line)}
    assert {ROSDEP_NAMES.get(name, name) for name in map(name_of, required)} <= provided


def test_pip_keeps_numpy_and_gives_numba_a_coverage_that_it_can_import():
    assert all("$NUMPY" in line for line in PIP_LINES)
    assert ["coverage>=7.6.1" in line for line in PIP_LINES if "numba" in line] == [True]
