"""The pipeline on labelled scenes, with no floor given: people, their postures and facings, masks and the floor."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from depth_people.datasets.scene_folder import SceneFolder
from depth_people.evaluation.playing import PlayedFrame, play
from depth_people.evaluation.scores import SceneScores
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
