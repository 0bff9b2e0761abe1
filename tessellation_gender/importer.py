"""The model that the paper's authors published, converted from OpenCV 2.4's YAML."""

import hashlib
from typing import Any
from urllib.request import urlopen

import numpy as np
import yaml

from tessellation_gender.errors import GenderInputError
from tessellation_gender.model import Model

PUBLISHED_URL = (
    "https://raw.githubusercontent.com/spencer-project/spencer_human_attribute_recognition/"
    "ea1441861d223b7c5b9c5530aab032f92ca5d14f/top_down_classifier/learned_models/"
    "top_down_classifier_fold207_optimized.yaml"
)
PUBLISHED_SHA256 = "42131e564c6d297d5847f6b99404fee416050baafaa01eaf46fd8b75ecb4ee84"
MAX_YAML_MB = 16
LOG_ODDS_PER_SCORE = 0.2  # a convention: the file holds no calibration


def download() -> bytes:
    """The published file, checked against its hash."""
    try:
        with urlopen(PUBLISHED_URL, timeout=30) as response:
            text = response.read(MAX_YAML_MB << 20)
    except OSError as error:
        raise OSError(f"could not download {PUBLISHED_URL} ({error}); fetch it yourself and give its path") from error
    if hashlib.sha256(text).hexdigest() != PUBLISHED_SHA256:
        raise GenderInputError(f"{PUBLISHED_URL} is not the published model: its SHA-256 differs")
    return text


def convert(text: bytes) -> Model:
    """The model in a YAML file of the authors' program."""
    if len(text) > MAX_YAML_MB << 20:
        raise GenderInputError(f"a model's YAML is at most {MAX_YAML_MB} MB")
    digest = hashlib.sha256(text).hexdigest()
    source = "the model published by Linder, Wehner and Arras (BSD licence), trained on real Kinect v2 recordings"
    provenance = {"source": source if digest == PUBLISHED_SHA256 else "imported from OpenCV YAML", "sha256": digest}
    try:
        # OpenCV's directive is not valid YAML. BaseLoader passes over its tags and builds only strings and containers.
        return _model(yaml.load(text.replace(b"%YAML:", b"#", 1), yaml.BaseLoader), provenance)
    except KeyError as error:
        raise GenderInputError(f"not a tessellation model in OpenCV YAML: it lacks {error}") from error
    except (yaml.YAMLError, TypeError, IndexError, ValueError, OverflowError, RecursionError) as error:
        raise GenderInputError(f"not a tessellation model in OpenCV YAML: {' '.join(str(error).split())}") from error


def _model(document: Any, provenance: dict[str, str]) -> Model:
    if not isinstance(document, dict):
        raise GenderInputError("it is not a mapping")
    corners = ("minCoords", "maxCoords")
    voxels = [[[float(box[c][axis]) for axis in "xyz"] for c in corners] for box in document["tessellation_volumes"]]
    active = document["active_features_per_volume"]
    columns = [(voxel, int(feature)) for voxel, features in enumerate(active) for feature in features]
    if len(document["feature_names"]) != 9 or any(feature >= 9 for _, feature in columns):
        raise GenderInputError("only the paper's nine features can be imported")
    trees = [tree["nodes"] for tree in document["classifier"]["trees"]]
    if any(len(nodes) != 3 for nodes in trees):
        raise GenderInputError("only stumps can be imported")
    return Model(
        voxels=np.array(voxels, np.float32),
        columns=np.array(columns, np.int32),
        splits=np.array([[int(root["splits"][0]["var"])] for root, _, _ in trees], np.int32),
        thresholds=np.array([[float(root["splits"][0]["le"])] for root, _, _ in trees], np.float32),
        missing_right=np.array([[int(right["sample_count"]) >= int(left["sample_count"])] for _, left, right in trees]),
        leaves=np.array([[float(left["value"]), float(right["value"])] for _, left, right in trees]),
        log_odds_per_score=LOG_ODDS_PER_SCORE,
        provenance=provenance,
    )
