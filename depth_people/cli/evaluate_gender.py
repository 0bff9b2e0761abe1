"""`depth-people evaluate gender`."""

import argparse
from itertools import groupby
from pathlib import Path

from depth_people.cli.arguments import add_labelled_people, add_output, at_least, check_new_report

METHODS = ("paper", "regular", "scaled")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_labelled_people(parser)
    add_output(parser, "the folder for gender.md, gender.json and gender.png")
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--model", type=Path, help="train nothing, and measure this model file, or the word bundled")
    what.add_argument(
        "--methods",
        nargs="+",
        choices=METHODS,
        default=METHODS[:2],
        help="the paper's tessellation, cubes of 0.1 to 0.3 m, the bundled model's recipe (default: the first two)",
    )
    parser.add_argument("--repeats", type=at_least(1), default=10, help="random 1:1 splits by person (default: 10)")


def run(args: argparse.Namespace) -> None:
    from depth_people.datasets.dataset import Reading
    from depth_people.datasets.gender_metrics import measures, score_all
    from depth_people.datasets.sources import load_dataset
    from depth_people.datasets.tables import column_name
    from depth_people.evaluation.gender_protocol import recipes_named, run_protocol, tessellation_methods
    from depth_people.evaluation.reports import attribute_plots, attribute_table, write_report
    from tessellation_gender import Classifier

    check_new_report(args.out, "gender", args.overwrite)
    column = column_name(args.column)
    if args.model:
        classifier = Classifier.load(None if str(args.model) == "bundled" else args.model)
        data = load_dataset(args.data, Reading(column, classifier.spacing_m, args.every), classifier.classes)
        results = {args.model.name: measures(data, score_all(classifier, data))}
    else:
        results = {}
        for spacing_m, recipes in groupby(recipes_named(args.methods), lambda recipe: recipe.spacing_m):
            data = load_dataset(args.data, Reading(column, spacing_m, args.every))
            methods = tessellation_methods(data, recipes, args.seed, args.jobs)
            results |= run_protocol(data, methods, args.repeats, args.seed, args.jobs)
    table = attribute_table(results)
    write_report(args.out, "gender", results, table, attribute_plots(results))
    print(table, end="")
