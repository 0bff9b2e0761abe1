"""Rerun both papers' experiments, with their comparisons: `python -m experiments --help`."""

import argparse
import sys
from itertools import chain
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from depth_people.cli.arguments import add_output, add_seed_and_jobs, at_least, check_new_report
from depth_people.datasets.dataset import Reading
from depth_people.datasets.sources import load_dataset
from depth_people.errors import InputError
from depth_people.evaluation import gender_protocol
from depth_people.evaluation.mask_protocol import CrossValidation
from depth_people.evaluation.reports import attribute_plots, attribute_table, write_report
from experiments.image_methods import image_methods
from experiments.masks.binned_forest import BinnedLearner
from experiments.masks.report import changes_plot, changes_table, tasks_plots, tasks_table
from experiments.masks.scenes import Studio
from experiments.masks.study import Study, recorded_tasks

SIMULATED_REPORTS = ("simulated_masks", "simulated_changes", "simulated_forests")


def gender(path: Path, name: str, args: argparse.Namespace) -> None:
    data = load_dataset([path], Reading(every=args.every, colour=True))
    recipes = gender_protocol.recipes_named(["paper", "regular"])
    methods = chain(
        gender_protocol.tessellation_methods(data, recipes, args.seed, args.jobs), image_methods(data, args.seed)
    )
    results = gender_protocol.run_protocol(data, methods, args.repeats, args.seed, args.jobs)
    print(f"{path}: {len(data)} clouds")
    _publish(args.out, name, results, attribute_table(results), attribute_plots(results))


def recorded_masks(args: argparse.Namespace) -> None:
    validation = CrossValidation(seed=args.seed, jobs=args.jobs, learner=BinnedLearner)
    results = recorded_tasks(args.masks, args.images, args.pixels, validation)
    _publish(args.out, "masks", results, tasks_table(results), tasks_plots(results, "the given scene folders"))


def simulated_masks(args: argparse.Namespace) -> None:
    validation = CrossValidation(seed=args.seed, jobs=args.jobs, tested_folds=args.tested_folds, learner=BinnedLearner)
    study = Study(Studio(args.assets, args.images, args.pixels, args.seed), validation)
    tasks = study.tasks()
    _publish(args.out, "simulated_masks", tasks, tasks_table(tasks), tasks_plots(tasks, "simulated frames"))
    changes = study.changes()
    _publish(args.out, "simulated_changes", changes, changes_table(changes), changes_plot(changes))
    learners = study.learners()
    _publish(args.out, "simulated_forests", learners, tasks_table(learners), None)


def _publish(folder: Path, name: str, results: Any, table: str, figure: Figure | None) -> None:
    write_report(folder, name, results, table, figure)
    print(f"{name}:\n{table}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m experiments", description="Rerun both papers' experiments.")
    parser.add_argument("--people", type=Path, nargs="*", default=[], help="data sets with genders, a report each")
    parser.add_argument("--masks", type=Path, nargs="*", default=[], help="scene folders with masks and backgrounds")
    parser.add_argument("--simulate", action="store_true", help="the mask study, on frames that it renders itself")
    parser.add_argument("--assets", type=Path, help="the simulator's assets folder, for --simulate")
    parser.add_argument("--tested-folds", type=at_least(1), help="of the ten, for --simulate (default: all)")
    add_output(parser, "the folder for tables, JSON and plots")
    parser.add_argument("--repeats", type=at_least(1), default=10, help="splits by person (default: 10)")
    parser.add_argument("--every", type=at_least(1), default=20, help="of recordings, every Nth frame (default: 20)")
    parser.add_argument("--images", type=at_least(10), default=100, help="masked frames (default: 100)")
    parser.add_argument("--pixels", type=at_least(1), default=2000, help="of each (default: 2000)")
    add_seed_and_jobs(parser)
    args = parser.parse_args()
    people = {f"gender_{path.resolve().stem}": path for path in args.people}
    if len(people) < len(args.people):
        parser.error("the data sets of --people need different names")
    if not (args.people or args.masks or args.simulate):
        parser.error("give at least one of --people, --masks and --simulate")
    if args.assets and not args.assets.is_dir():
        parser.error(f"{args.assets}: no such folder; `make assets` makes one")
    reports = [*people, *(["masks"] if args.masks else []), *(SIMULATED_REPORTS if args.simulate else [])]
    try:
        for name in reports:
            check_new_report(args.out, name, args.overwrite)
        for name, path in people.items():
            gender(path, name, args)
        if args.masks:
            recorded_masks(args)
        if args.simulate:
            simulated_masks(args)
    except (InputError, OSError) as error:
        sys.exit(f"experiments: {error}")


if __name__ == "__main__":
    main()
