"""Rerun both papers' experiments, with their comparisons: `python -m experiments --help`."""

import argparse
import sys
from itertools import chain
from pathlib import Path

from depth_people.cli.arguments import add_output, add_seed_and_jobs, at_least, check_new_report
from depth_people.datasets.dataset import Reading
from depth_people.datasets.sources import load_dataset
from depth_people.errors import InputError
from depth_people.evaluation import gender_protocol, mask_protocol
from depth_people.evaluation.reports import attribute_plots, attribute_table, write_report
from experiments.image_methods import image_methods
from experiments.pixel_comparison import pixel_comparison
from rc_detector.training import paper_table

MASK_EXPERIMENTS = (("head", False), ("head", True), ("person", True))  # task, and whether the background stays


def gender(path: Path, name: str, args: argparse.Namespace) -> None:
    data = load_dataset([path], Reading(every=args.every, colour=True))
    recipes = gender_protocol.recipes_named(["paper", "regular"])
    methods = chain(
        gender_protocol.tessellation_methods(data, recipes, args.seed, args.jobs), image_methods(data, args.seed)
    )
    results = gender_protocol.run_protocol(data, methods, args.repeats, args.seed, args.jobs)
    write_report(args.out, name, results, attribute_table(results), attribute_plots(results))
    print(f"{name}: {len(data)} clouds\n{attribute_table(results)}", flush=True)


def masks(args: argparse.Namespace) -> None:
    results = {}
    for task, background in MASK_EXPERIMENTS:
        images = mask_protocol.draw_images(args.masks, args.images, args.pixels, background, args.seed)
        for name, features in (("RC", paper_table), ("PC", pixel_comparison)):
            run = f"{task}, {'with' if background else 'no'} background, {name}"
            results[run] = mask_protocol.run_protocol(images, features, task, 10, 10, args.seed, args.jobs)
    write_report(args.out, "masks", results, mask_protocol.mask_table(results), mask_protocol.mask_plots(results))
    print(f"masks: {len(images)} images\n{mask_protocol.mask_table(results)}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m experiments", description="Rerun both papers' experiments.")
    parser.add_argument("--people", type=Path, nargs="*", default=[], help="data sets with genders, a report each")
    parser.add_argument("--masks", type=Path, nargs="*", default=[], help="scene folders with masks and backgrounds")
    add_output(parser, "the folder for tables, JSON and plots")
    parser.add_argument("--repeats", type=at_least(1), default=10, help="splits by person (default: 10)")
    parser.add_argument("--every", type=at_least(1), default=20, help="of recordings, every Nth frame (default: 20)")
    parser.add_argument("--images", type=at_least(10), default=100, help="masked frames (default: 100)")
    parser.add_argument("--pixels", type=at_least(1), default=2000, help="of each (default: 2000)")
    add_seed_and_jobs(parser)
    args = parser.parse_args()
    reports = {f"gender_{path.resolve().stem}": path for path in args.people}
    if len(reports) < len(args.people) or not (args.people or args.masks):
        parser.error("give --masks, or --people with differently named data sets, or both")
    try:
        for name in [*reports, *["masks"] * bool(args.masks)]:
            check_new_report(args.out, name, args.overwrite)
        for name, path in reports.items():
            gender(path, name, args)
        if args.masks:
            masks(args)
    except (InputError, OSError) as error:
        sys.exit(f"experiments: {error}")


if __name__ == "__main__":
    main()
