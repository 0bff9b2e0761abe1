"""The mask model's file: one .npz of plain arrays. Kernels trust their indices, so reading checks every one."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rc_detector.context import COARSE_STEP, FINE_STEP, INPUTS
from rc_detector.cues import CUES
from rc_detector.errors import MaskInputError
from rc_detector.features import FEATURE
from rc_detector.forest import NODE, Forest
from rc_detector.guided import GUIDED_CHANNELS
from rc_detector.network import Network
from rc_detector.view import CHANNELS

KIND, VERSION = "rc_detector", 2  # version 1 is the same without a network
MAX_BYTES = 1 << 29  # unpacked


class StoredModel(NamedTuple):
    forests: list[Forest]
    scaled: bool
    provenance: dict[str, Any]
    network: Network | None


def write_model(path: Path, model: StoredModel) -> None:
    forests, scaled, provenance, network = model
    arrays: dict[str, Any] = {"kind": KIND, "format_version": VERSION, "provenance": json.dumps(provenance)}
    arrays |= {"scaled": scaled, "forests": len(forests)}
    arrays |= network.arrays() if network else {}
    for k, forest in enumerate(forests):
        nodes = forest.nodes
        arrays |= {f"{name}_{k}": forest.features[name] for name in ("channel", "count", "squares")}
        arrays |= {f"threshold_{k}": nodes["threshold"], f"feature_{k}": nodes["feature"].astype(np.uint16)}
        steps = np.where(nodes["child"] > 0, nodes["child"] - np.arange(len(nodes)), 0)  # small numbers pack well
        arrays |= {f"to_child_{k}": steps.astype(np.uint32), f"votes_{k}": forest.votes, f"roots_{k}": forest.roots}
    with path.open("wb") as file:
        np.savez_compressed(file, **arrays)


def read_model(path: Path) -> StoredModel:
    with path.open("rb") as file:
        try:
            arrays: Any = np.lib.npyio.NpzFile(file)
            _require(sum(entry.file_size for entry in arrays.zip.infolist()) <= MAX_BYTES, "it unpacks to over 512 MB")
            _require("kind" in arrays and str(arrays["kind"]) == KIND, "it is another kind of file")
            version = int(arrays["format_version"])
            _require(
                1 <= version <= VERSION, f"its format is version {version}, and this release reads up to {VERSION}"
            )
            scaled, count = bool(arrays["scaled"]), int(arrays["forests"])
            network = _network(arrays) if "wiring" in arrays else None
            if network:
                _require(scaled and count in (0, 1), f"it has {count} forests after its network")
                channels = [GUIDED_CHANNELS] * count
            else:
                _require(count == 1 or (scaled and count > 1), f"it has {count} forests")
                channels = [CUES, *[CHANNELS] * (count - 1)] if scaled else [1]
            forests = [_forest(arrays, k, channels[k]) for k in range(count)]
            return StoredModel(forests, scaled, dict(json.loads(str(arrays["provenance"]))), network)
        except Exception as error:  # zipfile, zlib and NumPy each raise their own kinds on a damaged file
            raise MaskInputError(f"{path}: not a usable mask model: {error}") from error


def _network(arrays: Any) -> Network:
    network = Network.from_arrays(arrays)
    steps = [2 ** network.halvings[index] for index in network.results]
    _require(network.inputs == INPUTS and steps == [FINE_STEP, COARSE_STEP], "its network is of another kind")
    return network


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
