"""What people.launch.py makes of its arguments."""

from collections.abc import Iterator, Mapping
from dataclasses import Field, asdict, fields
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from depth_people.errors import InputError
from depth_people.settings import Decoding, Display, Mounting, Playback, Selection, Settings, Topics

SETTINGS = {field.name: field for kind in (Topics, Settings, Mounting, Decoding, Display) for field in fields(kind)}
# play_node's other parameters come from bag, loop, depth_topic and sensor.
PLAYING = {
    field.name: field
    for kind in (Playback, Selection)
    for field in fields(kind)
    if field.name not in ("path", "loop", "topic", "preferred_topic", *SETTINGS)
}


class NodeParameters(NamedTuple):
    """A node's parameter files, and the values that override them."""

    files: list[Path]
    values: dict[str, Any]


def sensors(config: Path) -> list[str]:
    """The presets' names."""
    return ["generic", *sorted(file.stem for file in (config / "sensors").glob("*.yaml"))]


def node_parameters(given: Mapping[str, str], config: Path) -> dict[str, NodeParameters]:
    """The parameters of each node to start."""
    files = [] if given["sensor"] == "generic" else [config / "sensors" / f"{given['sensor']}.yaml"]
    if given["params_file"]:
        files.append(Path(given["params_file"]).expanduser().resolve(strict=True))
    values = _given_values(given, SETTINGS)
    playing = _given_values(given, PLAYING)
    if given["use_sim_time"]:
        values["use_sim_time"] = _typed("use_sim_time", given["use_sim_time"], bool)
    if not given["bag"]:
        for name in playing:
            raise InputError(f"{name}:= is for playing a recording, and no bag:= is given")
        return {"people_node": NodeParameters(files, values)}

    # play_node does the decoding, and publishes plain images on the default topics, stamped with the present.
    meant = _file_values(files, given["namespace"]) | values
    playing |= {name: meant[name] for name in (*asdict(Decoding()), "camera_info_topic") if name in meant}
    playing["path"] = given["bag"]
    playing["loop"] = _typed("loop", given["loop"], bool)
    playing["topic"] = given["depth_topic"]
    if "depth_topic" in meant:
        playing["preferred_topic"] = meant["depth_topic"]
    plain = asdict(Decoding()) | asdict(Topics(input="image", enabled=meant.get("enabled", True)))
    present = {"use_sim_time": False}
    return {
        "people_node": NodeParameters(files, values | plain | present),
        "play_node": NodeParameters(files, playing | present),
    }


def people_node_values(given: Mapping[str, str], config: Path) -> dict[str, Any]:
    """Every parameter that people_node will be given, by a file or an argument."""
    files, values = node_parameters(given, config)["people_node"]
    return _file_values(files, given["namespace"]) | values


def rviz_arguments(given: Mapping[str, str], config: Path) -> list[str]:
    """RViz stands on the frame that people_node publishes, which is there even if the driver has no TF."""
    floor_frame = people_node_values(given, config).get("floor_frame") or Display.floor_frame
    in_namespace = f"{given['namespace'].strip('/')}/{floor_frame}".lstrip("/")
    return ["-d", str(config / "people.rviz"), "-f", in_namespace]


def _given_values(given: Mapping[str, str], declared: Mapping[str, Field]) -> dict[str, Any]:
    return {name: _typed(name, given[name], type(field.default)) for name, field in declared.items() if given[name]}


def _file_values(files: list[Path], namespace: str) -> dict[str, Any]:
    """What these parameter files say to people_node."""
    node = "/" + f"{namespace.strip('/')}/people_node".lstrip("/")
    values: dict[str, Any] = {}
    for file in files:
        for pattern, section in _sections(yaml.safe_load(file.read_bytes())):
            if fnmatchcase(node, pattern.replace("/**", "*")):
                values |= section
    return values


def _sections(tree: Any, path: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    """A parameter file's patterns of node names, each with its parameters. Namespaces may be nested."""
    if not isinstance(tree, dict):
        return
    for key, branch in tree.items():
        if key == "ros__parameters":
            yield path, branch or {}
        else:
            yield from _sections(branch, f"{path}/{str(key).strip('/')}")


def _typed(name: str, text: str, kind: type) -> Any:
    try:
        return {"true": True, "false": False}[text.lower()] if kind is bool else kind(text)
    except (KeyError, ValueError):
        raise InputError(f"{name}:={text} is not {'true or false' if kind is bool else 'a number'}") from None
