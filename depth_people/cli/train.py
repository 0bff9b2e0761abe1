"""`depth-people train`: learn a model."""

import argparse

from depth_people.cli.arguments import add_subcommands

MODELS = {
    "gender": "learn gender, or another two-valued attribute, from labelled people",
    "masks": "learn which pixels are body and head",
    "network": "learn the mask model's network from simulated rooms",
    "verifier": "learn from simulated rooms which candidates are people",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_subcommands(parser, "train", MODELS)


def run(args: argparse.Namespace) -> None:
    args.run_subcommand(args)
