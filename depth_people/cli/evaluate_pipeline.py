"""`depth-people evaluate pipeline`: the whole product against its targets."""

import argparse
from pathlib import Path
from typing import Any

from depth_people.cli.arguments import add_output, check_new_report
from depth_people.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scenes", type=Path, help="scene folders with people.json or mask/: people, masks, floor")
    parser.add_argument("--portraits", type=Path, help="scene folders of single people with subjects.csv: gender")
    parser.add_argument("--sequences", type=Path, help="output of `simulate --kind sequence`: ids and pooled labels")
    parser.add_argument("--reference-model", help="a gender model to compare with, on scenes without a background")
    parser.add_argument("--gender-model", default="", help="default: the bundled one")
    parser.add_argument("--mask-model", default="", help="default: the bundled one")
    add_output(parser, "the folder for pipeline.json, .md and .png")


def run(args: argparse.Namespace) -> None:
    from tqdm import tqdm

    from depth_people.datasets.scene_folder import find_scenes
    from depth_people.evaluation.detection import measure_detection, measure_floor
    from depth_people.evaluation.portraits import measure_agreement, measure_portraits
    from depth_people.evaluation.reports import write_report
    from depth_people.evaluation.sequences import measure_sequences
    from depth_people.evaluation.targets import target_plots, target_table
    from depth_people.settings import Settings

    data = {name: find_scenes(root) for name in ("scenes", "portraits", "sequences") if (root := getattr(args, name))}
    if not data or (args.reference_model and not args.scenes):
        raise InputError("give --scenes, --portraits or --sequences; --reference-model needs --scenes")
    check_new_report(args.out, "pipeline", args.overwrite)
    settings = Settings(gender_model=args.gender_model, mask_model=args.mask_model)
    results: dict[str, Any] = {}
    if args.scenes:
        results["detection"] = measure_detection(tqdm(data["scenes"], "people", disable=None), settings)
        results["floor"] = measure_floor(data["scenes"])
    if args.reference_model:
        found = {scene.path.name: measure_agreement(scene, settings, args.reference_model) for scene in data["scenes"]}
        results["agreement"] = {name: agreement for name, agreement in found.items() if agreement}
    if args.portraits:
        results["portraits"] = measure_portraits(tqdm(data["portraits"], "gender", disable=None), settings)
    if args.sequences:
        results["sequences"] = measure_sequences(tqdm(data["sequences"], "tracks", disable=None), settings)
    table = target_table(results)
    write_report(args.out, "pipeline", results, table, target_plots(results))
    print(table, end="")
