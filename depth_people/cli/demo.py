"""`depth-people demo`."""

import argparse
from pathlib import Path

from depth_people.cli import run as run_command
from depth_people.data import DEMO_BAG, DEMO_CAPTION


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `run`, less those about the input."""
    parser.add_argument("-o", "--out", type=Path, default=Path("out/demo"), metavar="DIR", help="default: %(default)s")
    run_command.add_output_arguments(parser)
    parser.set_defaults(input=DEMO_BAG, caption=DEMO_CAPTION)


def run(args: argparse.Namespace) -> None:
    """`run` on the bundled recording."""
    run_command.run(args)
