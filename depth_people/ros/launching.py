"""What people.launch.py makes of its arguments."""

from collections.abc import Mapping
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import yaml

from depth_people.errors import InputError
from depth_people.settings import Decoding, Display, Mounting, Settings, Topics

SETTINGS = {field.name: field for kind in (Topics, Settings, Mounting, Decoding, Display) for field in fields(kind)}


def sensors(config: Path) -> list[str]:
    """The presets' names."""
    return ["generic", *sorted(file.stem for file in (config / "sensors").glob("*.yaml"))]


def node_parameters(given: Mapping[str, str], config: Path) -> dict[str, tuple[list[Path], dict[str, Any]]]:
    """For each node to start, its parameter files and the values that override them."""
    files = [] if given["sensor"] == "generic" else [config / "sensors" / f"{given['sensor']}.yaml"]
    if given["params_file"]:
        files.append(Path(given["params_file"]).expanduser().resolve(strict=True))
    values = {name: _typed(name, given[name], type(field.default)) for name, field in SETTINGS.items() if given[name]}
    values["use_sim_time"] = _typed("use_sim_time", given["use_sim_time"], bool)
    if not given["bag"]:
        return {"people_node": (files, values)}
    # play_node does the decoding, and publishes plain images on the default topics.
    playing = {name: values[name] for name in (*asdict(Decoding()), "camera_info_topic") if name in values}
    playing |= {"path": given["bag"], "loop": _typed("loop", given["loop"], bool), "topic": given["depth_topic"]}
    if given["sensor"] != "generic":
        playing["preferred_topic"] = yaml.safe_load(files[0].read_bytes())["/**"]["ros__parameters"]["depth_topic"]
    plain = asdict(Decoding()) | asdict(Topics(input="image", enabled=values.get("enabled", True)))
    return {"people_node": (files, values | plain | {"use_sim_time": False}), "play_node": (files, playing)}


def rviz_arguments(given: Mapping[str, str], config: Path) -> list[str]:
    """RViz stands on the frame that people_node publishes, which is there even if the driver has no TF."""
    floor_frame = f"{given['namespace'].strip('/')}/{given['floor_frame'] or Display().floor_frame}".lstrip("/")
    return ["-d", str(config / "people.rviz"), "-f", floor_frame]


def _typed(name: str, text: str, kind: type) -> Any:
    try:
        return {"true": True, "false": False}[text.lower()] if kind is bool else kind(text)
    except (KeyError, ValueError):
        raise InputError(f"{name}:={text} is not {'true or false' if kind is bool else 'a number'}") from None
