"""`depth-people evaluate`: measure a method or the whole product."""

import argparse

from depth_people.cli.arguments import add_subcommands

REPORTS = {
    "pipeline": "measure the whole pipeline on labelled scenes",
    "gender": "run the tessellation paper's protocol, or measure one gender model",
    "masks": "run the Region Comparison paper's protocol",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_subcommands(parser, "evaluate", REPORTS)


def run(args: argparse.Namespace) -> None:
    args.run_subcommand(args)
