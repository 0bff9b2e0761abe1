"""Command-line options from declared settings."""

import argparse
from collections.abc import Collection
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

from depth_people.settings import Decoding, Mounting, Selection

Declared = TypeVar("Declared")


def add_options(parser: argparse.ArgumentParser, title: str, declaration: Any, without: Collection[str] = ()) -> None:
    """A group with an option for each field of a settings dataclass."""
    group = parser.add_argument_group(title)
    for field in fields(declaration):
        if field.name in without:
            continue
        flag = f"--{field.name.replace('_', '-')}"
        default = field.default
        described = field.metadata["description"]
        if isinstance(default, bool):
            action = argparse.BooleanOptionalAction if default else "store_true"
            group.add_argument(flag, action=action, default=default, help=described)
        else:
            described += f" Default: {default}." if default else ""
            metavar = "TEXT" if isinstance(default, str) else "N"
            group.add_argument(flag, type=type(default), default=default, metavar=metavar, help=described)


def add_recording(parser: argparse.ArgumentParser) -> None:
    """The input, and the settings for reading it."""
    parser.add_argument("input", type=Path, help="a bag, scene folder, depth image, point file, or folder of files")
    add_options(parser, "input", Selection, without=["preferred_topic"])
    add_options(parser, "decoding", Decoding)
    add_options(parser, "mounting", Mounting)


def from_options(args: argparse.Namespace, declaration: type[Declared]) -> Declared:
    """The settings that the parsed options give."""
    names = [field.name for field in fields(declaration)]  # type: ignore[arg-type]
    return declaration(**{name: getattr(args, name) for name in names if name in args})
