"""`depth-people evaluate masks`."""

import argparse
from pathlib import Path

from depth_people.cli.arguments import add_output, add_seed_and_jobs, at_least, check_new_report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, nargs="+", metavar="DATA", help="scene folders with mask/")
    add_output(parser, "the folder for masks.md, masks.json and masks.png")
    parser.add_argument("--tasks", nargs="+", choices=("head", "person"), default=("head", "person"))
    parser.add_argument("--remove-background", action="store_true", help="zero the depth outside the people")
    parser.add_argument("--images", type=at_least(2), default=100, help="drawn at random (default: 100)")
    parser.add_argument("--pixels", type=at_least(1), default=2000, help="drawn from each image (default: 2000)")
    parser.add_argument("--folds", type=at_least(2), default=10, help="default: 10")
    parser.add_argument("--trees", type=at_least(1), default=10, help="the largest forest (default: 10)")
    add_seed_and_jobs(parser)


def run(args: argparse.Namespace) -> None:
    from depth_people.evaluation.mask_protocol import CrossValidation, draw_images, mask_plots, mask_table
    from depth_people.evaluation.reports import average, write_report
    from rc_detector.training import paper_table

    check_new_report(args.out, "masks", args.overwrite)
    images = draw_images(args.data, args.images, args.pixels, not args.remove_background, args.seed)
    validation = CrossValidation(folds=args.folds, trees=args.trees, seed=args.seed, jobs=args.jobs)
    results = {task: average(validation.run(images, paper_table, task)) for task in args.tasks}
    table = mask_table(results)
    write_report(args.out, "masks", results, table, mask_plots(results))
    print(f"{len(images)} images, {args.folds} folds\n{table}", end="")
