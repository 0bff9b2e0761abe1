"""`depth-people train masks`."""

import argparse
from pathlib import Path

from depth_people.cli.arguments import add_output, add_seed_and_jobs, at_least, check_new


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, nargs="+", metavar="DATA", help="scene folders with mask/ or boxes.csv")
    add_output(parser, "the model to write (.npz)")
    parser.add_argument(
        "--recipe",
        choices=("guided", "scaled", "paper"),
        default="guided",
        help="guided (the default) improves the bundled model; scaled and paper are forests alone, from nothing",
    )
    parser.add_argument("--start", type=Path, help="another guided model to improve")
    parser.add_argument(
        "--tuning-steps", type=at_least(0), default=0, help="also tune the network, with PyTorch; try 300 (default: 0)"
    )
    parser.add_argument("--samples", type=at_least(100), default=1_000_000, help="most for each forest")
    parser.add_argument("--hold-out", type=float, default=0.2, help="share of scenes kept to test on (default: 0.2)")
    parser.add_argument("--note", default="", help="what the data is, for the model's provenance")
    add_seed_and_jobs(parser)


def run(args: argparse.Namespace) -> None:
    from depth_people.datasets.masked_frames import MaskedFrames
    from depth_people.datasets.scene_folder import find_scenes
    from depth_people.evaluation.reports import markdown_table
    from depth_people.training.masks import (
        improve_segmenter,
        load_start,
        measure_segmenter,
        split_scenes,
        train_segmenter,
    )
    from depth_people.training.provenance import origin
    from depth_people.writing.atomic import atomic_path

    check_new(args.out, args.overwrite)
    made_by = origin("train masks", args)
    scenes = [scene for root in args.data for scene in find_scenes(root)]
    learned_scenes, test_scenes = split_scenes(scenes, args.hold_out, args.seed)
    learned = MaskedFrames(learned_scenes)
    test = MaskedFrames(test_scenes)
    if args.recipe == "guided":
        start = load_start(args.start)
        segmenter = improve_segmenter(learned, start, args.tuning_steps, args.samples, args.seed, args.jobs)
    else:
        segmenter = train_segmenter(learned, args.recipe, args.samples, args.seed, args.jobs)
    results = measure_segmenter(segmenter, test)
    segmenter.provenance |= {
        "source": args.note or "trained with depth-people train masks",
        "recipe": args.recipe,
        **made_by,
        "held_out": {"scenes": len(test_scenes), **results},
    }
    with atomic_path(args.out) as path:
        segmenter.save(path)
    tested = f"tested on {len(test_scenes)} other scenes" if test_scenes else "no scene was left to test on"
    print(f"{args.out}: learned from {len(learned)} frames; {tested}")
    if test_scenes:
        print(markdown_table({"pixels": name, **found} for name, found in results.items()), end="")
