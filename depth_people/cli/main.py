"""`depth-people COMMAND`. A command is the module of that name, with `add_arguments(parser)` and `run(args)`."""

import argparse
import atexit
import gc
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

import depth_people
from depth_people.cli.signals import Interrupted, raising_signals
from depth_people.errors import InputError, method_refusals

COMMANDS = {
    "demo": "find the people in the bundled, simulated recording",
    "run": "find the people in a bag, scene folder, depth image or point file",
    "report": "count people, and draw their paths, from the results of a run",
    "export": "write a recording as a scene folder, to label and train on",
    "classify": "estimate gender from person clouds",
    "import-model": "convert the published tessellation model",
    "simulate": "render labelled depth frames",
    "train": "train a gender or mask model",
    "evaluate": "measure a model on labelled data",
    "inspect": "describe a model file",
}
# What the extras of setup.py bring, by the name that is imported.
_OF_SIMULATION = {"anny", "roma", "torch"}
_OF_LEARNING = {"joblib", "sklearn"}
_EXTRA_OF_COMMAND = {"simulate": "simulation", "train": "training"}
_PIP_NAMES = {"cv2": "opencv-python-headless", "sklearn": "scikit-learn", "yaml": "PyYAML"}
_OWN_PACKAGES = {"depth_people", "rc_detector", "tessellation_gender"}


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command. Bad input, raised as InputError or OSError, or a missing package gives one line and status 1."""
    atexit.register(gc.freeze)  # or the end of the process takes half a second to collect Numba's objects
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        with raising_signals(), method_refusals():
            args = _parser(words).parse_args(words)
            args.run_command(args)
    except (InputError, OSError) as error:
        _complain(str(error))
        return 1
    except ModuleNotFoundError as error:
        if not error.name or "." in error.name or error.name in _OWN_PACKAGES:
            raise
        _complain(_how_to_install(error.name, words[0]))
        return 1
    except Interrupted as interruption:
        _complain("interrupted")
        return 128 + interruption.number  # as a shell reports a signal
    return 0


def _parser(words: Sequence[str]) -> argparse.ArgumentParser:
    """Only the command that is asked for is imported."""
    parser = argparse.ArgumentParser(prog="depth-people", description="People, masks and gender from depth images.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {depth_people.__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        subparser = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        if name in words[:1]:
            command = import_module(f"depth_people.cli.{name.replace('-', '_')}")
            command.add_arguments(subparser)
            subparser.set_defaults(run_command=command.run)
    return parser


def _how_to_install(module: str, command: str) -> str:
    package = _PIP_NAMES.get(module, module)
    missing = f"`{command}` needs {package}, which is not installed"
    if module not in _OF_SIMULATION | _OF_LEARNING:
        return f"{missing}: pip install {package}"
    extra = "simulation" if module in _OF_SIMULATION else _EXTRA_OF_COMMAND.get(command, "evaluation")
    return f"{missing}. In the clone of depth_people: pip install '.[{extra}]'"


def _complain(text: str) -> None:
    with suppress(OSError):  # after SIGHUP there may be no terminal to write to
        print(f"depth-people: {' '.join(text.split())}", file=sys.stderr)
