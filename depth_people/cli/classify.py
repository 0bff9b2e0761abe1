"""`depth-people classify`: score person clouds as they are."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from depth_people.errors import InputError, method_refusals, naming
from depth_people.settings import Settings

if TYPE_CHECKING:
    import numpy as np

MIN_POINTS = 100
_FURTHEST_CENTRE_M = 0.3
_LOWEST_TOP_M, _HIGHEST_TOP_M = 0.9, 2.6
_REACH_M, _LEAST_WITHIN_REACH = 0.7, 0.7
_LEAST_HEIGHT_SEEN_M, _LEAST_WIDTH_M = 0.4, 0.1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "clouds",
        type=Path,
        nargs="+",
        metavar="CLOUD",
        help="a PCD or PLY file of one person: metres, x away from the sensor, y left, z up from the floor, centred",
    )
    parser.add_argument("--model", type=Path, help="default: the bundled one")
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")


def run(args: argparse.Namespace) -> None:
    from scipy.special import expit

    from depth_people.reading.point_files import read_points
    from depth_people.tracking import evidence
    from tessellation_gender import Classifier

    classifier = Classifier.load(args.model)
    for path in args.clouds:
        points = read_points(path).reshape(-1, 3)
        with naming(path), method_refusals():
            score = classifier.score(_person_points(points))
        p_second = float(expit(classifier.model.log_odds_per_score * score))
        label = evidence.label(p_second, classifier.classes, Settings.gender_confidence)
        if args.json:
            verdict = {"file": str(path), "score": round(score, 4), "p_male": round(p_second, 4), "gender": label}
            print(json.dumps(verdict))
        else:
            print(f"{path}: {label} (score {score:.3f}, probability of {classifier.classes[1]} {p_second:.2f})")


def _person_points(points: "np.ndarray") -> "np.ndarray":
    """The readings among points (n, 3), where a hole is NaN or the origin. Refuses what can't be one person."""
    import numpy as np

    points = points[np.isfinite(points).all(axis=1) & points.any(axis=1)]
    count = len(np.unique(points, axis=0))
    if count < MIN_POINTS:
        raise InputError(f"{count} points are too few for a person; it takes {MIN_POINTS}")
    x, y, _ = np.median(points, axis=0)
    lowest, highest = np.quantile(points, [0.01, 0.99], axis=0)
    top_m = highest[2]
    _, width_m, height_seen_m = highest - lowest
    is_centred = max(abs(x), abs(y)) <= _FURTHEST_CENTRE_M
    is_alone = np.mean(np.hypot(points[:, 0], points[:, 1]) < _REACH_M) >= _LEAST_WITHIN_REACH
    has_a_body = width_m >= _LEAST_WIDTH_M and height_seen_m >= _LEAST_HEIGHT_SEEN_M
    if not (is_centred and is_alone and has_a_body and _LOWEST_TOP_M < top_m < _HIGHEST_TOP_M):
        raise InputError(
            f"not one upright person in the person frame (centre {x:.2f}, {y:.2f}; width {width_m:.2f} m; "
            f"from {lowest[2]:.2f} to {top_m:.2f} m up); for a whole scene use `depth-people run`"
        )
    return points
