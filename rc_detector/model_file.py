"""The mask model's file: one .npz of plain arrays. Kernels trust their indices, so reading checks every one."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from rc_detector.cues import CUES
from rc_detector.errors import MaskInputError
from rc_detector.features import FEATURE
from rc_detector.forest import NODE, Forest
from rc_detector.view import CHANNELS

KIND, VERSION = "rc_detector", 1
MAX_BYTES = 1 << 29  # unpacked


def write_model(path: Path, forests: list[Forest], scaled: bool, provenance: dict[str, Any]) -> None:
    arrays: dict[str, Any] = {"kind": KIND, "format_version": VERSION, "provenance": json.dumps(provenance)}
    arrays |= {"scaled": scaled, "forests": len(forests)}
    for k, forest in enumerate(forests):
        nodes = forest.nodes
        arrays |= {f"{name}_{k}": forest.features[name] for name in ("channel", "count", "squares")}
        arrays |= {f"threshold_{k}": nodes["threshold"], f"feature_{k}": nodes["feature"].astype(np.uint16)}
        steps = np.where(nodes["child"] > 0, nodes["child"] - np.arange(len(nodes)), 0)  # small numbers pack well
        arrays |= {f"to_child_{k}": steps.astype(np.uint32), f"votes_{k}": forest.votes, f"roots_{k}": forest.roots}
    with path.open("wb") as file:
        np.savez_compressed(file, **arrays)


def read_model(path: Path) -> tuple[list[Forest], bool, dict[str, Any]]:
    with path.open("rb") as file:
        try:
            arrays: Any = np.lib.npyio.NpzFile(file)
            _require(sum(entry.file_size for entry in arrays.zip.infolist()) <= MAX_BYTES, "it unpacks to over 512 MB")
            _require("kind" in arrays and str(arrays["kind"]) == KIND, "it is another kind of file")
            version = int(arrays["format_version"])
            _require(version == VERSION, f"its format is version {version}, and this release reads {VERSION}")
            scaled, count = bool(arrays["scaled"]), int(arrays["forests"])
            _require(count == 1 or (scaled and count > 1), f"it has {count} forests")
            forests = [_forest(arrays, k, (CHANNELS if k else CUES) if scaled else 1) for k in range(count)]
            return forests, scaled, dict(json.loads(str(arrays["provenance"])))
        except Exception as error:  # zipfile, zlib and NumPy each raise their own kinds on a damaged file
            raise MaskInputError(f"{path}: not a usable mask model: {error}") from error


def _forest(arrays: Any, k: int, channels: int) -> Forest:
    features, nodes = np.zeros(len(arrays[f"channel_{k}"]), FEATURE), np.zeros(len(arrays[f"feature_{k}"]), NODE)
    for table, names in ((features, ("channel", "count", "squares")), (nodes, ("threshold", "feature"))):
        for name in names:
            table[name] = arrays[f"{name}_{k}"].astype(table[name].dtype, casting="safe").reshape(table[name].shape)
    steps, roots = (arrays[f"{name}_{k}"].astype(np.uint32, casting="safe").ravel() for name in ("to_child", "roots"))
    votes = arrays[f"votes_{k}"].astype(np.uint8, order="C", casting="safe").reshape(len(nodes), 2)
    children = np.where(steps > 0, steps + np.arange(len(nodes)), 0)
    _require(
        len(roots) and roots.max() < len(nodes) and children.max() + (children.max() > 0) < len(nodes),
        "a node is out of range",
    )
    _require(nodes["feature"].max() < len(features), "a node's feature is out of range")
    _require(((features["channel"] >= 0) & (features["channel"] < channels)).all(), "a channel is out of range")
    _require(
        (np.abs(features["squares"]) < 1000).all() and np.isfinite(nodes["threshold"]).all(), "a number is invalid"
    )
    nodes["child"] = children
    return Forest(features, nodes, votes, roots)


def _require(holds: Any, otherwise: str) -> None:
    if not holds:
        raise MaskInputError(otherwise)
