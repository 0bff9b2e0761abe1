"""`depth-people simulate`: render labelled scene folders."""

import argparse
from pathlib import Path

from depth_people.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, help="a new or empty folder for the scene folders")
    parser.add_argument(
        "--kind",
        choices=("rooms", "pasted", "portraits", "sequence", "handover", "approach"),
        default="rooms",
        help="the first three are stills, and the others recordings at 15 Hz (default: rooms)",
    )
    parser.add_argument("--scenes", type=int, default=10, help="how many cameras (default: 10)")
    parser.add_argument("--frames", type=int, default=24, help="frames of each (default: 24)")
    sensors = ("kinect_v1", "kinect_v1_qvga", "kinect_v2", "time_of_flight", "stereo")
    parser.add_argument("--sensor", choices=sensors, help="default: a mix")
    parser.add_argument("--assets", type=Path, help="a folder of further clothes, avatars and motion")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=-1, help="processes (default: one a core)")


def run(args: argparse.Namespace) -> None:
    from joblib import Parallel, delayed
    from tqdm import tqdm

    from depth_people.simulation.bodies import Bodies
    from depth_people.simulation.cast import ASSET_PARTS
    from depth_people.simulation.writer import write_scene

    if args.scenes < 1 or args.frames < 1 or args.seed < 0:
        raise InputError("--scenes and --frames must be at least 1, and --seed at least 0")
    if args.assets and not any((args.assets / part).is_dir() for part in ASSET_PARTS):
        raise InputError(f"{args.assets}: an assets folder has at least one of {', '.join(ASSET_PARTS)}")
    if args.out.exists() and any(args.out.iterdir()):
        raise InputError(f"{args.out}: the folder is not empty; choose another or remove it")
    if args.jobs != 1:
        Bodies()  # build anny's cache once, before the workers race for it
    jobs = (
        delayed(write_scene)(
            args.out / f"{args.kind}_{scene:04d}", args.kind, args.frames, [args.seed, scene], args.sensor, args.assets
        )
        for scene in range(args.scenes)
    )
    for _ in tqdm(Parallel(args.jobs, return_as="generator")(jobs), total=args.scenes, unit="scene", disable=None):
        pass
    print(f"{args.scenes * args.frames} simulated frames in {args.out}")
