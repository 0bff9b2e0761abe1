"""Imports run one way."""

import ast
from collections import Counter
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
METHODS = ("rc_detector", "tessellation_gender")
PUBLIC_MODULES = {
    "rc_detector.training",
    "rc_detector.fitting",
    "tessellation_gender.training",
    "tessellation_gender.importer",
}
# Each part of depth_people may import those before it.
ORDER = [
    *("errors", "runtime", "data", "settings", "geometry", "result", "detection", "tracking", "models", "pipeline"),
    *("sensor", "reading", "writing", "datasets", "simulation", "training", "evaluation", "ros", "cli"),
]


def sources(package):
    return [(file.relative_to(ROOT), ast.parse(file.read_text())) for file in (ROOT / package).rglob("*.py")]


def imports(package):
    """(file, dotted name) of everything that the package imports, also inside functions."""
    for file, tree in sources(package):
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                yield from ((file, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((file, f"{node.module}.{alias.name}") for alias in node.names)


def is_ros(name):
    package = name.partition(".")[0]
    return package in ("rclpy", "launch", "launch_ros", "tf2_ros") or package.endswith(
        ("_msgs", "_srvs", "_interfaces")
    )


def test_each_part_imports_only_earlier_ones():
    for file, name in imports("depth_people"):
        part = file.parts[1].removesuffix(".py")
        if name.startswith("depth_people.") and not part.startswith("__"):
            imported = name.split(".")[1]
            assert imported in ORDER[: ORDER.index(part) + 1], f"{file} imports {name}"


def test_the_method_packages_stand_alone():
    for package in METHODS:
        others = {"depth_people", *METHODS} - {package}
        for file, name in imports(package):
            assert name.partition(".")[0] not in others and not is_ros(name), f"{file} imports {name}"


def test_the_method_packages_are_used_through_what_they_export():
    for file, name in imports("depth_people"):
        module, _, member = name.rpartition(".")
        if name.startswith(METHODS) and not {name, module} & PUBLIC_MODULES:
            assert module in METHODS and member in import_module(module).__all__, f"{file} imports {name}"


def test_only_the_nodes_import_ros():
    assert {file.parts[1] for file, name in imports("depth_people") if is_ros(name)} == {"ros"}


def test_no_two_classes_share_a_name():
    trees = [tree for package in ("depth_people", *METHODS) for _, tree in sources(package)]
    names = Counter(node.name for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
