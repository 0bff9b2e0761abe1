"""`depth-people train verifier`: rebuild the network that says which candidates are people."""

import argparse
import json
from pathlib import Path

from depth_people.cli.arguments import add_output, add_seed_and_jobs, at_least, check_new
from depth_people.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, nargs="+", metavar="DATA", help="output of `simulate --kind rooms`")
    add_output(parser, "the model file to write")
    parser.add_argument("--mask-model", type=Path, help="the mask model that proposes (default: the bundled one)")
    parser.add_argument("--epochs", type=at_least(1), default=12, help="default: 12")
    add_seed_and_jobs(parser)


def run(args: argparse.Namespace) -> None:
    import numpy as np
    from tqdm import tqdm

    from depth_people.datasets.scene_folder import find_scenes
    from depth_people.training.candidates import Candidates, scene_candidates
    from depth_people.writing.atomic import atomic_path
    from rc_detector import Segmenter

    try:
        from depth_people.training.verifier import fit
    except ImportError as error:
        raise InputError(f"training the verifier needs {error.name}: install depth_people[simulation]") from error

    check_new(args.out, args.overwrite)
    scenes, segmenter = [scene for root in args.data for scene in find_scenes(root)], Segmenter.load(args.mask_model)
    if len(scenes) < 2:
        raise InputError("at least two scenes are needed, since one in twenty is held out")
    parts: tuple[list[Candidates], ...] = ([], [])
    for index, scene in enumerate(tqdm(scenes, "proposing", disable=None)):
        parts[index % 20 == 1].extend(scene_candidates(scene, segmenter, [args.seed, index]))
    learned, held_out = (Candidates(*map(np.concatenate, zip(*part, strict=True))) for part in parts)
    verifier = fit(learned, args.epochs, args.seed, args.jobs)
    batches = np.array_split(np.arange(len(held_out.patches)), len(held_out.patches) // 500 + 1)
    scores = np.concatenate([verifier.judge(held_out.patches[rows], held_out.facts[rows])[0] for rows in batches])
    right = (scores > 0.5) == held_out.is_person
    report = {
        "simulated_scenes": len(scenes),
        "candidates": len(learned.patches),
        "epochs": args.epochs,
        "seed": args.seed,
        "held_out_people_accepted": round(float(right[held_out.is_person > 0].mean()), 3),
        "held_out_others_refused": round(float(right[held_out.is_person == 0].mean()), 3),
    }
    with atomic_path(args.out) as partial:
        verifier.save(partial, json.dumps(report))
    print(json.dumps(report, indent=1))
