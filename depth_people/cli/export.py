"""`depth-people export INPUT -o DIR`."""

import argparse
from contextlib import closing
from pathlib import Path

from depth_people.cli.arguments import at_least
from depth_people.cli.options import add_options, add_recording, from_options
from depth_people.cli.signals import deferring_signals
from depth_people.errors import InputError
from depth_people.runtime import quiet_and_single_threaded
from depth_people.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--out", type=Path, required=True, metavar="DIR", help="a new or empty folder")
    parser.add_argument("--masks", action="store_true", help="also write the predicted masks, and a preview of each")
    parser.add_argument("--every", type=at_least(1), default=1, metavar="N", help="keep every Nth frame")
    add_recording(parser)
    add_options(parser, "detection", Settings, without=["gender", "gender_confidence", "gender_model"])
    parser.set_defaults(gender=False)


def run(args: argparse.Namespace) -> None:
    """There is no --overwrite, because an exported folder is where somebody's corrections are."""
    settings = from_options(args, Settings)
    quiet_and_single_threaded()
    from depth_people.cli.progress import Progress
    from depth_people.datasets.exporter import SceneExporter
    from depth_people.writing.result_folder import locked_folder

    with locked_folder(args.out):
        if any(args.out.iterdir()):
            raise InputError(f"{args.out}: the folder is not empty; choose another or remove it")
        with closing(Progress(args, settings)) as progress:
            observations = progress.start()
            with deferring_signals() as signals, closing(SceneExporter(args.out, args.masks)) as exporter:
                for index, observation in enumerate(observations):
                    if index % args.every == 0:
                        exporter.add(observation)
                    if signals:
                        break
    print(progress)
    print(f"Exported {exporter.frames} of them to {', '.join(map(str, exporter.scenes))}")
