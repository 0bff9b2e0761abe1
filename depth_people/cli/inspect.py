"""`depth-people inspect`: what a model learned from, and what it asks about."""

import argparse
import json
from pathlib import Path
from typing import Any

from depth_people.cli.arguments import check_new
from depth_people.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", help="a model file, or the word gender or masks for the bundled one")
    parser.add_argument("-o", "--out", type=Path, help="draw a gender model's voxels over a body (.png, .svg, .pdf)")
    parser.add_argument("--overwrite", action="store_true", help="replace the picture")


def run(args: argparse.Namespace) -> None:
    import numpy as np

    from depth_people.errors import naming, parsing

    path, kind = None, {"gender": "tessellation_gender", "masks": "rc_detector"}.get(args.model)
    if not kind:
        path = Path(args.model)
        with naming(path), parsing("a model file"), path.open("rb") as file:
            arrays = np.lib.npyio.NpzFile(file)
            kind, provenance = str(arrays["kind"]), str(arrays["provenance"])
    if args.out:
        if kind != "tessellation_gender":
            raise InputError(f"{args.model}: only a gender model has voxels to draw")
        check_new(args.out, args.overwrite)
    if kind == "verifier":
        described: dict[str, Any] = {"kind": kind, "provenance": provenance}
    else:
        described = _masks(path) if kind == "rc_detector" else _gender(path, args.out)
    print(json.dumps(described, indent=2))


def _gender(path: Path | None, picture: Path | None) -> dict[str, Any]:
    from collections import Counter

    from tessellation_gender import NAMES, Classifier

    model = Classifier.load(path).model
    if picture:
        from depth_people.evaluation.voxel_picture import draw_voxels
        from depth_people.writing.atomic import atomic_path

        with atomic_path(picture) as partial:
            draw_voxels(model).savefig(partial, format=picture.suffix[1:] or "png", dpi=90)
    asked = Counter(NAMES[feature] for feature in model.columns[model.splits.ravel(), 1])
    settings = ("classes", "spacing_m", "normalised", "bias", "stature_weight", "log_odds_per_score")
    return {
        "kind": "gender",
        "provenance": model.provenance,
        **{name: getattr(model, name) for name in settings},
        "trees": len(model.splits),
        "depth": model.splits.shape[1],
        "voxels": len(model.voxels),
        "splits_by_feature": dict(asked.most_common()),
    }


def _masks(path: Path | None) -> dict[str, Any]:
    from collections import Counter

    from rc_detector import Segmenter

    segmenter, forests = Segmenter.load(path), []
    for forest in segmenter.forests:
        asked = forest.features[forest.nodes["feature"][forest.nodes["child"] > 0]]
        forests.append(
            {
                "trees": len(forest.roots),
                "nodes": len(forest.nodes),
                "features": len(forest.features),
                "splits_by_channel": dict(sorted(Counter(asked["channel"].tolist()).items())),
                "splits_by_number_of_squares": dict(sorted(Counter(asked["count"].tolist()).items())),
            }
        )
    layers = segmenter.network.layers if segmenter.network else []
    return {
        "kind": "masks",
        "provenance": segmenter.provenance,
        "scaled": segmenter.scaled,
        "network": {"layers": len(layers), "weights": sum(layer.weights.size for layer in layers)} if layers else None,
        "forests": forests,
    }
