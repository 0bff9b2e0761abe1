"""`depth-people train masks`."""

import argparse
from dataclasses import replace
from pathlib import Path

from depth_people.cli.arguments import add_output, add_seed_and_jobs, at_least, check_new

_MOST_TESTED = 1000  # frames


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, nargs="+", metavar="DATA", help="scene folders with mask/ or boxes.csv")
    add_output(parser, "the model to write (.npz)")
    parser.add_argument(
        "--recipe",
        choices=("scaled", "paper"),
        default="scaled",
        help="the bundled model's cascade (the default), or the paper's: raw features and ten unpruned trees",
    )
    parser.add_argument("--samples", type=at_least(100), default=1_000_000, help="most for each forest of the cascade")
    parser.add_argument("--hold-out", type=float, default=0.2, help="share of scenes kept to test on (default: 0.2)")
    parser.add_argument("--note", default="", help="what the data is, for the model's provenance")
    add_seed_and_jobs(parser)


def run(args: argparse.Namespace) -> None:
    import numpy as np
    from tqdm import tqdm

    from depth_people.evaluation.counts import Counts
    from depth_people.evaluation.reports import markdown_table
    from depth_people.io.atomic import atomic_path
    from depth_people.io.folders import find_scenes
    from depth_people.training.masks import MaskedFrames
    from rc_detector import HEAD, training

    if not 0 <= args.hold_out < 1:
        raise ValueError(f"--hold-out is a share from 0 to under 1, not {args.hold_out}")
    check_new(args.out, args.overwrite)
    scenes = list({scene.path.resolve(): scene for root in args.data for scene in find_scenes(root)}.values())
    if args.hold_out and len(scenes) == 1:
        raise ValueError(f"{scenes[0].path}: one scene leaves none to test on; add another, or --hold-out 0")
    scenes = [scenes[index] for index in np.random.default_rng(args.seed).permutation(len(scenes))]
    held = min(int(np.ceil(args.hold_out * len(scenes))), len(scenes) - 1)
    test, learned = MaskedFrames(scenes[:held]), MaskedFrames(scenes[held:])
    options = {"seed": args.seed, "jobs": args.jobs, "progress": lambda items, name: tqdm(items, name, disable=None)}
    if args.recipe == "paper":
        segmenter = training.train_paper(learned, **options)
    else:
        stages = [replace(stage, samples=min(stage.samples, args.samples)) for stage in training.STAGES]
        segmenter = training.train(learned, stages, **options)
    person, head = Counts(), Counts()
    for index in tqdm(range(0, len(test), len(test) // _MOST_TESTED + 1), "testing", disable=None):
        depth_mm, fx, true = test[index]
        found = segmenter.predict(depth_mm, fx)
        person.add_pixels(found > 0, true > 0, depth_mm)
        head.add_pixels(found == HEAD, true == HEAD, depth_mm)
    results = {"person": person.measures(), "head": head.measures()}
    source = args.note or "trained with depth-people train masks"
    segmenter.provenance |= {"source": source, "recipe": args.recipe, "held_out": {"scenes": held, **results}}
    with atomic_path(args.out) as path:
        segmenter.save(path)
    print(f"{args.out}: learned from {len(learned)} frames; tested on {held} other scenes")
    if held:
        print(markdown_table({"pixels": name, **found} for name, found in results.items()), end="")
