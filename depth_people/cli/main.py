"""`depth-people COMMAND`. A command is the module of that name, with `add_arguments(parser)` and `run(args)`."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from depth_people.errors import InputError, method_refusals

COMMANDS = {
    "demo": "find the people in the bundled, simulated recording",
    "run": "find the people in a bag, scene folder, depth image or point file",
    "classify": "estimate gender from person clouds",
    "import-model": "convert the published tessellation model",
    "simulate": "render labelled depth frames",
    "train": "train a gender or mask model",
    "evaluate": "measure a model on labelled data",
    "inspect": "describe a model file",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command. Bad input, raised as InputError or OSError, becomes one line and exit status 1."""
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="depth-people", description="People, masks and gender from depth images.")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        subparser = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        if words[:1] == [name]:
            command = import_module(f"depth_people.cli.{name.replace('-', '_')}")
            command.add_arguments(subparser)
    args = parser.parse_args(words)
    try:
        with method_refusals():
            command.run(args)
    except (InputError, OSError) as error:
        print(f"depth-people: {' '.join(str(error).split())}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("depth-people: interrupted", file=sys.stderr)
        return 130
    return 0
