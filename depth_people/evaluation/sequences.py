"""Ids and pooled labels on simulated sequences, whose labels say who is who."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations
from typing import Any

from depth_people.datasets.scene_folder import SceneFolder
from depth_people.datasets.tables import read_table
from depth_people.errors import InputError
from depth_people.evaluation.detection import match
from depth_people.pipeline import Pipeline
from depth_people.settings import Settings

SETTLED_S = 2.0


def measure_sequences(scenes: Iterable[SceneFolder], settings: Settings) -> dict[str, Any]:
    """A switch is any change of a person's id. A crossing is two people changing sides in the image.

    Labels are read in every frame of a track that is at least two seconds old.
    """
    total: Counter[str] = Counter()
    for scene in scenes:
        if not scene.fps:
            raise InputError(f"{scene.path}: not a sequence; make them with `simulate --kind sequence`")
        total += _follow(scene, scene.fps, Pipeline(scene.camera, settings))
    settled = max(total["settled"], 1)
    return {
        **{key: total[key] for key in ("people", "crossings", "switches")},
        "switches_per_crossing": total["switches"] / max(total["crossings"], 1),
        "label_right": total["label_right"] / settled,
        "label_unknown": total["label_unknown"] / settled,
        "p_male_right": total["p_male_right"] / settled,
    }


def _follow(scene: SceneFolder, fps: float, pipeline: Pipeline) -> Counter[str]:
    rows = read_table(scene.path / "subjects.csv", ("instance", "gender"))
    genders = {int(row.number("instance")): row.text("gender") for row in rows}
    counts = Counter(people=len(genders))
    ids: dict[int, int] = {}
    born: dict[int, float] = {}
    sides: dict[tuple[int, int], bool] = {}
    for index, (frame, labels) in enumerate(scene.people().items()):
        depth_mm, stamp = scene.depth(frame), index / fps
        people = pipeline.process(depth_mm, stamp).people
        for label, found in match(people, labels, depth_mm, scene.camera).items():
            instance, person = labels[label]["instance"], people[found]
            counts["switches"] += ids.get(instance, person.id) != person.id
            ids[instance] = person.id
            if stamp - born.setdefault(person.id, stamp) >= SETTLED_S:
                male = genders[instance] == "male"
                counts["settled"] += 1
                counts["label_right"] += person.gender == genders[instance]
                counts["label_unknown"] += person.gender == "unknown"
                counts["p_male_right"] += person.p_male is not None and (person.p_male > 0.5) == male
        bearings = {label["instance"]: label["head_m"][0] / label["head_m"][2] for label in labels}
        for pair in combinations(sorted(bearings), 2):
            apart = bearings[pair[0]] - bearings[pair[1]]
            if abs(apart) > 0.05:
                counts["crossings"] += sides.get(pair, apart > 0) != (apart > 0)
                sides[pair] = apart > 0
    return counts
