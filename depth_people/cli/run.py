"""`depth-people run INPUT --out DIR`."""

import argparse
from contextlib import ExitStack, closing
from itertools import chain
from pathlib import Path

from depth_people.cli.options import add_options, from_options
from depth_people.runtime import quiet_and_single_threaded
from depth_people.settings import Decoding, Mounting, Selection, Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The input, the outputs and every setting."""
    parser.add_argument(
        "input", type=Path, help="a bag, scene folder, depth image, PCD or PLY file, or folder of files"
    )
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder for the results")
    parser.add_argument("--caption", default="", metavar="TEXT", help="words to put on the picture or video")
    add_output_arguments(parser)
    add_options(parser, "input", Selection, without=["preferred_topic"])
    add_options(parser, "decoding", Decoding)
    add_options(parser, "mounting", Mounting)


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    """What `demo` shares."""
    parser.add_argument("--overwrite", action="store_true", help="replace earlier results in DIR")
    parser.add_argument("--no-video", action="store_true", help="write no annotated picture or video")
    parser.add_argument("--bag", action="store_true", help="also write the node's topics as an MCAP bag")
    add_options(parser, "detection", Settings)


def run(args: argparse.Namespace) -> None:
    """Process the recording, and say what was found and written."""
    settings, mounting = from_options(args, Settings), from_options(args, Mounting)
    decoding, selection = from_options(args, Decoding), from_options(args, Selection)
    quiet_and_single_threaded()
    from tqdm import tqdm

    from depth_people.reading.playback import observe
    from depth_people.reading.recording import Recording
    from depth_people.writing.results import Results, check_folder
    from depth_people.writing.tally import Tally

    check_folder(args.out, args.input, args.overwrite)
    tally = Tally()
    with ExitStack() as stack:
        recording = stack.enter_context(closing(Recording(args.input, decoding, selection)))
        observations = stack.enter_context(closing(observe(recording, settings, mounting, tally.skip)))
        first = next(observations)  # before any writing, so that a refusal leaves earlier results alone
        picture = not args.no_video and recording.count == 1
        video = not args.no_video and recording.count != 1
        results = Results(args.out, picture=picture, video=video, bag=args.bag, caption=args.caption)
        stack.callback(results.close)
        for seen in tqdm(chain([first], observations), total=recording.count, unit="frame", disable=None):
            results.add(seen)
            tally.add(seen.upright)
    source = f" of {recording.topic}" if recording.topic else ""
    print(
        f"{args.caption + ': ' if args.caption else ''}{tally.frames} frame{'s' * (tally.frames != 1)}{source}, {tally}"
    )
    print(f"Results are in {args.out}")
