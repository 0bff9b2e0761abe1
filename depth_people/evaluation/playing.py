"""A labelled scene, played through the pipeline with no floor given."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from depth_people.datasets.scene_folder import SceneFolder
from depth_people.errors import InputError, naming
from depth_people.evaluation.labelled_people import LabelledPerson, place_labels
from depth_people.evaluation.matching import match_people
from depth_people.geometry.floor import Floor
from depth_people.pipeline import Pipeline
from depth_people.result import Person, Result
from depth_people.settings import Settings


@dataclass(frozen=True)
class PlayedFrame:
    """What is known of a frame, beside what the pipeline made of it."""

    scene: SceneFolder
    name: str
    depth_mm: np.ndarray
    result: Result
    true_mask: np.ndarray | None
    labelled: bool  # whether people.json lists the frame; if not, the three lists are empty
    in_empty_room: bool  # whether it is labelled, and nobody is in any frame of its scene
    found: list[tuple[LabelledPerson, Person]]
    missed: list[LabelledPerson]
    false: list[Person]

    @property
    def floor(self) -> Floor | None:
        """The scene's own, or else the estimated one."""
        return self.scene.floor or self.result.floor


def play(scene: SceneFolder, settings: Settings) -> Iterator[PlayedFrame]:
    """A scene with an `fps` is played in order. Of any other, the frames of which something is known are stills.

    People labelled beyond `max_range_m` are neither found nor missed, and whoever is matched to them is not false.
    """
    labels_file = scene.path / "people.json"
    entries = scene.people()
    if absent := entries.keys() - set(scene.frames):
        raise InputError(f"{labels_file}: it labels {min(absent)}, which is not in depth/")
    nobody_in_scene = not any(entries.values())
    pipeline = Pipeline(scene.camera, replace(settings, stills=not scene.fps, gender=False))
    for index, name in enumerate(scene.frames):
        labelled = name in entries
        true_mask = scene.labels(name)
        if not (labelled or scene.fps or scene.floor or true_mask is not None):
            continue
        depth_mm = scene.depth(name)
        result = pipeline.process(depth_mm, index / scene.fps if scene.fps else 0.0)
        with naming(f"{labels_file}, {name}"):
            labels = place_labels(entries.get(name, []), depth_mm, scene.camera)
        people = result.people if labelled else []
        pairs = match_people(labels, people, result.instances, scene.floor or result.floor)
        in_range = [k for k, label in enumerate(labels) if label.depth_m <= settings.max_range_m]
        yield PlayedFrame(
            scene=scene,
            name=name,
            depth_mm=depth_mm,
            result=result,
            true_mask=true_mask,
            labelled=labelled,
            in_empty_room=labelled and nobody_in_scene,
            found=[(labels[k], people[pairs[k]]) for k in in_range if k in pairs],
            missed=[labels[k] for k in in_range if k not in pairs],
            false=[person for k, person in enumerate(people) if k not in pairs.values()],
        )
