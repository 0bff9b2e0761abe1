"""`depth-people classify`: score person clouds as they are."""

import argparse
import json
from pathlib import Path

from depth_people.errors import InputError
from depth_people.settings import Settings

MIN_POINTS = 100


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
    import numpy as np
    from scipy.special import expit

    from depth_people.errors import method_refusals, naming
    from depth_people.reading.point_files import read_points
    from depth_people.tracking import evidence
    from tessellation_gender import Classifier

    classifier = Classifier.load(args.model)
    for path in args.clouds:
        points = read_points(path).reshape(-1, 3)
        points = points[np.isfinite(points).all(axis=1)]
        with naming(path), method_refusals():
            if len(points) < MIN_POINTS:
                raise InputError(f"{len(points)} points are too few for a person; it takes {MIN_POINTS}")
            (x, y, _), top = np.median(points, axis=0), np.quantile(points[:, 2], 0.99)
            if max(abs(x), abs(y)) > 0.3 or not 0.9 < top < 2.6 or np.mean(np.hypot(*points[:, :2].T) < 0.7) < 0.7:
                raise InputError(
                    f"not one upright person in the person frame (centre {x:.2f}, {y:.2f}; top {top:.2f} m); "
                    "for a whole scene use `depth-people run`"
                )
            score = classifier.score(points)
        p_second = float(expit(classifier.model.log_odds_per_score * score))
        label = evidence.label(p_second, classifier.classes, Settings.gender_confidence)
        if args.json:
            print(
                json.dumps({"file": str(path), "score": round(score, 4), "p_male": round(p_second, 4), "gender": label})
            )
        else:
            print(f"{path}: {label} (score {score:.3f}, probability of {classifier.classes[1]} {p_second:.2f})")
