"""`depth-people import-model`: convert the model that the tessellation paper's authors published."""

import argparse
from pathlib import Path

from depth_people.cli.arguments import add_output, check_new


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("yaml", type=Path, nargs="?", metavar="YAML", help="default: download the published model")
    add_output(parser, "the model to write (.npz)")


def run(args: argparse.Namespace) -> None:
    from depth_people.errors import method_refusals, naming
    from depth_people.writing.atomic import atomic_path
    from tessellation_gender import importer

    check_new(args.out, args.overwrite)
    if args.yaml:
        with args.yaml.open("rb") as file, naming(args.yaml), method_refusals():
            model = importer.convert(file.read((importer.MAX_YAML_MB << 20) + 1))
    else:
        model = importer.convert(importer.download())
    with atomic_path(args.out) as path:
        model.save(path)
    print(f"{args.out}: {len(model.splits)} stumps over {len(model.voxels)} voxels")
