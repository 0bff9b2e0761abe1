"""The pipeline on labelled scenes, with no floor given: people, their postures and facings, masks and the floor."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np

from depth_people.datasets.scene_folder import SceneFolder
from depth_people.evaluation.labelled_people import place_labels
from depth_people.evaluation.matching import match_people
from depth_people.evaluation.playing import PlayedFrame, play
from depth_people.evaluation.scores import SceneScores
from depth_people.geometry.camera import Camera
from depth_people.result import Person
from depth_people.settings import Settings


def measure_detection(
    scenes: Iterable[SceneFolder], settings: Settings, on_frame: Callable[[PlayedFrame], None] | None = None
) -> dict[str, Any]:
    """`SceneScores.summary` over all scenes and, under `by_data_set`, over those that lie in the same folder."""
    total = SceneScores()
    data_sets: dict[Path, SceneScores] = defaultdict(SceneScores)
    for scene in scenes:
        folder = scene.path.resolve().parent
        for frame in play(scene, settings):
            total.add(frame)
            data_sets[folder].add(frame)
            if on_frame:
                on_frame(frame)
    namesakes = Counter(folder.name for folder in data_sets)
    by_data_set = {
        folder.name if namesakes[folder.name] == 1 else str(folder): scores.summary()
        for folder, scores in data_sets.items()
    }
    return {**total.summary(), "by_data_set": by_data_set}


def match(people: list[Person], labels: list[dict[str, Any]], depth_mm: np.ndarray, camera: Camera) -> dict[int, int]:
    """For each entry of people.json that was found, the index of its person, by their heads alone."""
    heads = [{"head": label["head"]} for label in labels]
    return match_people(place_labels(heads, depth_mm, camera), people)
