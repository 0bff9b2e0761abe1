"""The pipeline on labelled scenes, one frame at a time and with no floor given: people, masks and the floor."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from depth_people.datasets.counts import Counts
from depth_people.datasets.scene_folder import SceneFolder
from depth_people.detection.floor_finder import FloorFinder
from depth_people.geometry.camera import Camera
from depth_people.geometry.floor import Floor
from depth_people.pipeline import Pipeline
from depth_people.result import Person
from depth_people.settings import Settings
from rc_detector import HEAD, Grid

MATCH_M = 0.25
FLOOR_M, FLOOR_DEG = 0.03, 2.0


def match(people: list[Person], labels: list[dict[str, Any]], depth_mm: np.ndarray, camera: Camera) -> dict[int, int]:
    """For each label that was found, the index of its person: the two head pixels are within MATCH_M in space."""

    def points(pixels: list[Any]) -> np.ndarray:
        u, v = np.array(pixels, int).reshape(-1, 2).T
        return camera.unproject(u, v, depth_mm[v, u] / 1000)

    true, found = points([label["head"] for label in labels]), points([person.head_px for person in people])
    distances = np.linalg.norm(true[:, None] - found, axis=2)
    pairs = zip(*linear_sum_assignment(np.where(distances < MATCH_M, distances, 1e3)), strict=True)
    return {int(label): int(person) for label, person in pairs if distances[label, person] < MATCH_M}


def measure_detection(scenes: Iterable[SceneFolder], settings: Settings) -> dict[str, Any]:
    """People marked `hard` count neither way. Person pixels are scored only where the background was not removed."""
    totals: dict[str, Counts] = defaultdict(Counts)
    groups: dict[str, dict[str, Counts]] = {key: defaultdict(Counts) for key in ("scene", "image", "distance_m")}
    for scene in scenes:
        camera, labelled = scene.camera, scene.people()
        pipeline = Pipeline(camera, replace(settings, stills=True, gender=False))
        for frame in scene.frames:
            true, labels = scene.labels(frame), labelled.get(frame)
            if true is None and labels is None:
                continue
            depth_mm = scene.depth(frame)
            result = pipeline.process(depth_mm)
            if true is None and not labels:
                true = np.zeros_like(result.mask)
            if true is not None:
                totals["head_pixels"].add_pixels(result.mask == HEAD, true == HEAD, depth_mm)
                if depth_mm[true == 0].any():
                    totals["person_pixels"].add_pixels(result.mask > 0, true > 0, depth_mm)
            if labels is None:
                continue
            pairs = match(result.people, labels, depth_mm, camera)
            outcomes: list[tuple[Any, int, int, int]] = [
                (label["head"], k in pairs, k in pairs, 1) for k, label in enumerate(labels) if not label["hard"]
            ]
            outcomes += [(p.head_px, 0, 1, 0) for k, p in enumerate(result.people) if k not in pairs.values()]
            for (u, v), *counted in outcomes:
                keys = scene.path.name, f"{camera.width}x{camera.height}", f"{depth_mm[v, u] // 1000 + 0.5:g}"
                for counts in (
                    totals["people"],
                    *(group[key] for group, key in zip(groups.values(), keys, strict=True)),
                ):
                    counts.add(*counted)
    by = {f"by_{name}": {key: _summary(group[key]) for key in sorted(group)} for name, group in groups.items()}
    return {name: _summary(counts) for name, counts in totals.items()} | by


def _summary(counts: Counts) -> dict[str, float]:
    return {
        "true": counts.true,
        "missed": counts.true - counts.right,
        "false": counts.found - counts.right,
    } | counts.measures()


def measure_floor(scenes: Iterable[SceneFolder]) -> dict[str, Any]:
    """The share of frames whose floor is right, missing or off: from single frames, and followed through each scene."""
    errors: dict[str, list[tuple[float, float]]] = {"single": [], "followed": []}
    for scene in scenes:
        follower = FloorFinder()
        for frame in scene.frames:
            if scene.floor:
                grid = Grid.of(scene.depth(frame), scene.camera.fx)
                for name, finder in (("single", FloorFinder()), ("followed", follower)):
                    errors[name].append(
                        _floor_error(finder.update(grid, scene.camera, 1 / (scene.fps or 30)), scene.floor)
                    )
    results = {}
    for name, (heights, angles) in ((name, np.transpose(found)) for name, found in errors.items() if found):
        results[name] = {
            "frames": len(heights),
            "right": float(np.mean((heights <= FLOOR_M) & (angles <= FLOOR_DEG))),
            "none": float(np.mean(np.isnan(heights))),
            "over_10_cm_or_5_deg": float(np.mean((heights > 0.1) | (angles > 5))),
        }
    return results


def _floor_error(found: Floor | None, true: Floor) -> tuple[float, float]:
    if not found:
        return np.nan, np.nan
    cosine = min(np.dot(found.plane[:3], true.plane[:3]), 1.0)
    return abs(found.height_m - true.height_m), float(np.degrees(np.arccos(cosine)))
