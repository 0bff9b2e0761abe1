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
    parser.add_argument("--ignore-masks", action="store_true", help="let the pipeline cut out each lone person")
    parser.add_argument("--note", default="", help="what the data is, for the model's provenance")


def run(args: argparse.Namespace) -> None:
    import numpy as np
    from tqdm import tqdm

    from depth_people.datasets.dataset import Reading
    from depth_people.datasets.sources import load_dataset
    from depth_people.datasets.tables import column_name
    from depth_people.evaluation.reports import attribute_table
    from depth_people.training.gender import Trainer
    from depth_people.training.provenance import origin
    from depth_people.writing.atomic import atomic_path
    from tessellation_gender.training import RECIPES

    if not 0 < args.hold_out < 1:
        raise InputError(f"--hold-out is a share between 0 and 1, not {args.hold_out}")
    check_new(args.out, args.overwrite)
    recipe = RECIPES[args.recipe]().with_trees(args.trees)
    rng = np.random.default_rng(args.seed)
    reading = Reading(column_name(args.column), recipe.spacing_m, args.every, rng=rng, ignore_masks=args.ignore_masks)
    source = args.note or "trained with depth-people train gender"
    about = {"source": source, "column": reading.column, **origin("train gender", args)}
    trainer = Trainer(recipe, args.seed, args.jobs, partial(tqdm, disable=None), about)
    data = load_dataset(args.data, reading)
    if args.test:
        classifier = trainer.with_test(data, load_dataset(args.test, reading, data.classes))
    else:
        classifier = trainer.with_hold_out(data, args.hold_out)
    with atomic_path(args.out) as path:
        classifier.save(path)
    learned, held_out = (classifier.model.provenance[key] for key in ("trained_on", "held_out"))
    tested = f"{held_out['clouds']} of {held_out['subjects']} people" + ("" if args.test else " before learning them")
    print(f"{args.out}: learned from {learned['clouds']} clouds; tested on {tested}")
    print(attribute_table({recipe.name: held_out}), end="")
