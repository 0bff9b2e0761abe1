"""Gender through the whole pipeline, on stills of one person each."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from depth_people.datasets.gender_metrics import balanced_accuracy, balanced_accuracy_by
from depth_people.datasets.scene_folder import SceneFolder
from depth_people.datasets.tables import Row, read_table
from depth_people.errors import InputError
from depth_people.geometry.floor import Floor
from depth_people.pipeline import Pipeline
from depth_people.result import Result
from depth_people.settings import Settings
from rc_detector import HEAD

_BINS = 10
_MISTAKES = ((0.25, 0.0), (-0.25, 0.0), (0.0, 5.0), (0.0, -5.0))  # of a floor: metres too low, and degrees of tilt
_UPRIGHT = 0.95  # of the subject's median height


def measure_portraits(scenes: Iterable[SceneFolder], settings: Settings) -> dict[str, Any]:
    """Balanced accuracies of `p_male` > 0.5. A person who is missed, or not judged, counts as wrong.

    Under `wrong_floor` are the labels when each frame's floor is given with one of four mistakes in turn.
    """
    rows: list[Row] = []
    found, misled = [], []
    for scene in scenes:
        pipeline = Pipeline(scene.camera, replace(settings, stills=True))
        for row in read_table(scene.path / "subjects.csv", ("frame", "gender")):
            if row.text("gender").lower() not in Result.classes:
                raise InputError(f"{row.where}: the gender '{row.text('gender')}' is neither female nor male")
            segmented = pipeline.segment(scene.depth(row.text("frame")))
            wrong_floor = scene.floor and _mistaken(scene.floor, *_MISTAKES[len(rows) % len(_MISTAKES)])
            rows.append(row)
            found.append(_p_male(pipeline.process(segmented, floor=scene.floor)))
            misled.append(_p_male(pipeline.process(segmented, floor=wrong_floor)))
    p_male = np.array(found)
    male = np.array([row.text("gender").lower() == "male" for row in rows])
    right = _is_right(p_male, male)
    judged = ~np.isnan(p_male)
    groups = np.array([row.cells.get("group", "") for row in rows])
    distances, yaws = (np.array([row.number(column) for row in rows]) for column in ("distance_m", "yaw_deg"))
    return {
        "frames": len(rows),
        "judged": float(judged.mean()),
        "balanced_accuracy": balanced_accuracy(right, male),
        **_labels(p_male, male, settings.gender_confidence),
        "wrong_floor": _labels(np.array(misled), male, settings.gender_confidence),
        "recall": {Result.classes[int(label)]: float(right[male == label].mean()) for label in np.unique(male)},
        "by_group": balanced_accuracy_by(groups, right, male),
        "by_distance_m": balanced_accuracy_by(np.floor(distances * 2) / 2 + 0.25, right, male),
        "by_heading_deg": balanced_accuracy_by(np.round(np.abs((yaws + 180) % 360 - 180) / 45) * 45, right, male),
        **_calibration(p_male[judged], male[judged]),
    }


def _mistaken(floor: Floor, lower_m: float, tilt_deg: float) -> Floor:
    a, b, c, d = floor.plane
    cos, sin = math.cos(math.radians(tilt_deg)), math.sin(math.radians(tilt_deg))
    return Floor((a, cos * b - sin * c, sin * b + cos * c, max(d + lower_m, 0.0)))


def _is_right(p_male: np.ndarray, male: np.ndarray) -> np.ndarray:
    return np.where(male, p_male > 0.5, p_male < 0.5)


def _labels(p_male: np.ndarray, male: np.ndarray, confidence: float) -> dict[str, float]:
    labelled = np.fmax(p_male, 1 - p_male) >= confidence
    right = _is_right(p_male, male)[labelled]
    return {"labelled": float(labelled.mean()), "labels_right": float(right.sum() / max(len(right), 1))}


def _p_male(result: Result) -> float:
    """That of the surest detection; NaN if there is none."""
    p_male = result.people[0].p_male if result.people else None
    return np.nan if p_male is None else p_male


def _calibration(p_male: np.ndarray, male: np.ndarray) -> dict[str, Any]:
    """The expected calibration error over ten equal bins, with the genders weighted equally, as `p_male` assumes."""
    weights = 0.5 / np.where(male, male.sum(), (~male).sum())
    bins = np.minimum(p_male * _BINS, _BINS - 1).astype(int)
    total, said, were = (np.bincount(bins, weights * values, _BINS) for values in (1, p_male, male))
    curve = {f"{said[k] / total[k]:.3f}": were[k] / total[k] for k in np.flatnonzero(total)}
    return {"calibration_error": float(np.abs(said - were).sum()), "calibration": curve}


def measure_agreement(scene: SceneFolder, settings: Settings, reference_model: str) -> dict[str, Any] | None:
    """How often we give the verdict that another model gives most on the subject, over the upright frames.

    It is for masked scenes of one person with the background removed, and is None for others. The camera is taken
    to be level, and the floor to be at the person's lowest point.
    """
    views = []
    for frame in scene.frames:
        depth_mm, mask = scene.depth(frame), scene.labels(frame)
        if mask is None or depth_mm[mask == 0].any() or not (mask == HEAD).any():
            return None
        v, u = np.nonzero(depth_mm)
        down = scene.camera.unproject(u, v, depth_mm[v, u] / 1000)[:, 1]
        feet = np.percentile(down, 99.7)
        views.append((depth_mm, Floor.below(feet), feet - down[mask[v, u] == HEAD].min()))
    least = _UPRIGHT * np.median([height for *_, height in views])
    verdicts = []
    for model in (reference_model, settings.gender_model):
        pipeline = Pipeline(scene.camera, replace(settings, stills=True, gender_model=model))
        upright = (pipeline.process(depth_mm, floor=floor) for depth_mm, floor, height in views if height >= least)
        verdicts.append(np.array([_p_male(result) for result in upright]))
    male = np.sum(verdicts[0] > 0.5) > np.sum(verdicts[0] < 0.5)
    theirs, ours = (float(np.mean(p_male > 0.5 if male else p_male < 0.5)) for p_male in verdicts)
    return {"frames": len(verdicts[0]), "verdict": Result.classes[int(male)], "reference": theirs, "agreement": ours}
