"""`depth-people evaluate pipeline`: the whole product against its targets."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from depth_people.cli.arguments import add_output, check_new, check_new_report
from depth_people.errors import InputError

if TYPE_CHECKING:
    from depth_people.datasets.scene_folder import SceneFolder
    from depth_people.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--scenes",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        metavar="FOLDER",
        help="scene folders with people.json or mask/, or folders of them: people, posture, facing, masks, floor",
    )
    parser.add_argument("--portraits", type=Path, help="scenes of single people with subjects.csv: gender and facing")
    parser.add_argument("--sequences", type=Path, help="output of `simulate --kind sequence`: ids and pooled labels")
    parser.add_argument("--reference-model", help="a gender model to compare with, on scenes without a background")
    parser.add_argument("--gender-model", default="", help="default: the bundled one")
    parser.add_argument("--mask-model", default="", help="default: the bundled one")
    parser.add_argument("--mistakes", action="store_true", help="draw the frames with a missed or a false person")
    parser.add_argument("--check", action="store_true", help="exit with status 1 if a target is missed")
    add_output(parser, "the folder for pipeline.json, .md and .png, and for mistakes_001.png and so on")


def run(args: argparse.Namespace) -> None:
    from depth_people.evaluation.pipeline_report import group_tables, pipeline_plots, target_table
    from depth_people.evaluation.reports import write_report
    from depth_people.evaluation.targets import list_measures

    if not (args.scenes or args.portraits or args.sequences):
        raise InputError("give --scenes, --portraits or --sequences")
    if (args.reference_model or args.mistakes) and not args.scenes:
        raise InputError("--reference-model and --mistakes need --scenes")
    results = _measure(args)
    measures = list_measures(results)
    if not measures:
        raise InputError("nothing to measure: the scenes have no people.json, mask/ or floor")
    tables = "\n".join([target_table(measures), *group_tables(results)])
    write_report(args.out, "pipeline", results, tables, pipeline_plots(results))
    print(tables, end="")

    if args.check:
        targets = [measure for measure in measures if measure.has_target]
        if not targets:
            raise InputError("nothing to check: no target applies to these scenes")
        if missed := sum(target.missed for target in targets):
            sys.exit(f"depth-people: {missed} of {len(targets)} targets missed")


def _measure(args: argparse.Namespace) -> dict[str, Any]:
    from tqdm import tqdm

    from depth_people.datasets.scene_folder import find_scenes
    from depth_people.evaluation.facing import measure_facing
    from depth_people.evaluation.portraits import measure_agreement, measure_portraits
    from depth_people.evaluation.sequences import measure_sequences
    from depth_people.settings import Settings

    # A scene that two of the folders hold counts once.
    scenes = list({scene.path.resolve(): scene for root in args.scenes for scene in find_scenes(root)}.values())
    portraits = find_scenes(args.portraits) if args.portraits else []
    sequences = find_scenes(args.sequences) if args.sequences else []
    check_new_report(args.out, "pipeline", args.overwrite)
    settings = Settings(gender_model=args.gender_model, mask_model=args.mask_model)

    results: dict[str, Any] = {}
    if scenes:
        results["detection"] = _measure_scenes(scenes, settings, args)
    if args.reference_model:
        found = {scene.path.name: measure_agreement(scene, settings, args.reference_model) for scene in scenes}
        results["agreement"] = {name: agreement for name, agreement in found.items() if agreement}
    if portraits:
        results["portraits"] = measure_portraits(tqdm(portraits, "gender", disable=None), settings)
        results["facing"] = measure_facing(tqdm(portraits, "facing", disable=None), settings)
    if sequences:
        results["sequences"] = measure_sequences(tqdm(sequences, "tracks", disable=None), settings)
    return results


def _measure_scenes(scenes: list["SceneFolder"], settings: "Settings", args: argparse.Namespace) -> dict[str, Any]:
    from tqdm import tqdm

    from depth_people.evaluation.detection import measure_detection
    from depth_people.evaluation.mistakes import MistakeSheets, sheets_in

    if not args.mistakes:
        return measure_detection(tqdm(scenes, "people", disable=None), settings)
    for earlier in sheets_in(args.out):
        check_new(earlier, args.overwrite)
    sheets = MistakeSheets(args.out)
    detection = measure_detection(tqdm(scenes, "people", disable=None), settings, on_frame=sheets.add)
    sheets.flush()
    return detection
