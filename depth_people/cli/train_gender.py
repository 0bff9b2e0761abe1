"""`depth-people train gender`."""

import argparse
from functools import partial
from pathlib import Path

from depth_people.cli.arguments import add_labelled_people, add_output, at_least, check_new
from depth_people.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_labelled_people(parser)
    add_output(parser, "the model to write (.npz)")
    parser.add_argument(
        "--recipe",
        choices=("scaled", "paper"),
        default="scaled",
        help="the bundled model's method (the default), or the paper's: 500 stumps over the full tessellation",
    )
    parser.add_argument("--trees", type=at_least(1), help="default: the recipe's")
    held_out = parser.add_mutually_exclusive_group()
    held_out.add_argument("--hold-out", type=float, default=0.2, help="share of people kept to test on (default: 0.2)")
    held_out.add_argument("--test", type=Path, nargs="+", metavar="DATA", help="other people to test on instead")
    parser.add_argument("--note", default="", help="what the data is, for the model's provenance")


def run(args: argparse.Namespace) -> None:
    import numpy as np
    from tqdm import tqdm

    from depth_people.datasets.dataset import Reading
    from depth_people.datasets.sources import load_dataset
    from depth_people.datasets.splits import split_by_subject
    from depth_people.datasets.tables import column_name
    from depth_people.evaluation.reports import attribute_table
    from depth_people.training.gender import train_classifier
    from depth_people.writing.atomic import atomic_path
    from tessellation_gender.training import RECIPES

    if not 0 < args.hold_out < 1:
        raise InputError(f"--hold-out is a share between 0 and 1, not {args.hold_out}")
    check_new(args.out, args.overwrite)
    recipe = RECIPES[args.recipe]().with_trees(args.trees)
    reading = Reading(column_name(args.column), recipe.spacing_m, args.every, rng=np.random.default_rng(args.seed))
    train = load_dataset(args.data, reading)
    if args.test:
        test = load_dataset(args.test, reading, train.classes)
    else:
        train, test = map(train.take, split_by_subject(train, args.hold_out, args.seed))
    about = {"source": args.note or "trained with depth-people train gender", "column": reading.column}
    classifier = train_classifier(train, test, recipe, args.seed, args.jobs, partial(tqdm, disable=None), about)
    with atomic_path(args.out) as path:
        classifier.save(path)
    held_out = classifier.model.provenance["held_out"]
    print(f"{args.out}: learned from {len(train)} clouds; tested on {len(test)} of {held_out['subjects']} other people")
    print(attribute_table({recipe.name: held_out}), end="")
