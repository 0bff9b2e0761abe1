"""`depth-people train network`: rebuild the network that gives each cell its context."""

import argparse
from pathlib import Path

from depth_people.cli.arguments import add_output, add_seed_and_jobs, at_least, check_new


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, nargs="+", metavar="DATA", help="output of `simulate`: rooms, or pasted")
    add_output(parser, "a mask model with no forest yet, for `train masks --start`")
    parser.add_argument("--start", type=Path, help="a mask model whose network to go on from (default: none)")
    parser.add_argument("--steps", type=at_least(1), default=40_000, help="default: %(default)s")
    add_seed_and_jobs(parser)


def run(args: argparse.Namespace) -> None:
    from depth_people.datasets.scene_folder import find_scenes
    from depth_people.training.context import learn_context
    from depth_people.training.masks import load_start
    from depth_people.training.provenance import origin
    from depth_people.writing.atomic import atomic_path

    check_new(args.out, args.overwrite)
    made_by = origin("train network", args)
    start = load_start(args.start) if args.start else None
    scenes = [scene for root in args.data for scene in find_scenes(root)]
    segmenter = learn_context(scenes, start, args.steps, args.seed, args.jobs)
    segmenter.provenance |= made_by
    with atomic_path(args.out) as path:
        segmenter.save(path)
    print(f"{args.out}: learned from {segmenter.provenance['frames']} frames")
