"""`depth-people run INPUT --out DIR`."""

import argparse
from contextlib import closing
from pathlib import Path

from depth_people.cli.options import add_options, add_recording, from_options
from depth_people.cli.signals import deferring_signals
from depth_people.runtime import quiet_and_single_threaded
from depth_people.settings import Mounting, Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The input, the outputs and every setting."""
    parser.add_argument("-o", "--out", type=Path, required=True, metavar="DIR", help="the folder for the results")
    parser.add_argument("--caption", default="", metavar="TEXT", help="words to put on the picture or video")
    add_output_arguments(parser)
    add_recording(parser)


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    """What `demo` shares."""
    parser.add_argument("--overwrite", action="store_true", help="replace the results of an earlier run in DIR")
    parser.add_argument("--no-video", action="store_true", help="write no annotated picture or video")
    parser.add_argument("--bag", action="store_true", help="also write the node's topics as an MCAP bag")
    add_options(parser, "detection", Settings)


def run(args: argparse.Namespace) -> None:
    """Process the recording, and say what was found and written."""
    settings = from_options(args, Settings)
    mounting = from_options(args, Mounting)
    quiet_and_single_threaded()
    from depth_people.cli.progress import Progress
    from depth_people.writing.result_folder import earlier_results, locked_folder, remove_results
    from depth_people.writing.results import Results, wanted_outputs

    with locked_folder(args.out), closing(Progress(args, settings)) as progress:
        is_single = progress.recording.count == 1
        annotate = not args.no_video
        wanted = wanted_outputs(picture=annotate and is_single, video=annotate and not is_single, bag=args.bag)
        earlier = earlier_results(args.out, args.input, wanted, args.overwrite)
        observations = progress.start()  # before anything is removed, so that a refusal leaves earlier results alone
        with deferring_signals() as signals:
            remove_results(args.out, earlier)
            with closing(Results(args.out, wanted, mounting.fixed_frame, args.caption)) as results:
                for observation in observations:
                    results.add(observation)
                    if signals:
                        break
    print(f"{args.caption}: {progress}" if args.caption else progress)
    print(f"Results are in {args.out}")
