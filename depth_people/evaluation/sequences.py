"""Ids and pooled labels on simulated sequences, whose labels say who is who."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from depth_people.datasets.scene_folder import SceneFolder
from depth_people.datasets.tables import read_table
from depth_people.errors import InputError
from depth_people.evaluation.identity import Pairing, count_identities, identity_scores
from depth_people.evaluation.matching import to_level
from depth_people.geometry.floor import Floor
from depth_people.pipeline import Pipeline
from depth_people.result import Person
from depth_people.settings import Settings

SETTLED_S = 2.0
_UNLIKE_M = 1.0  # the likeness of two places falls to 0 at this distance over the floor
_SAME_PLACE = 0.5  # of likeness
_LEAST_VISIBLE = 0.3  # somebody who shows less, or whose centre is beside the image, counts neither way
_APART_RAD = 0.05


class _Truth(NamedTuple):
    instance: int
    gender: str
    position: list[float]
    counts: bool


class FollowedFrame(NamedTuple):
    truths: list[_Truth]
    people: list[Person]


def measure_sequences(scenes: Iterable[SceneFolder], settings: Settings) -> dict[str, Any]:
    """Over all scenes and, under `by_kind`, over those whose folders' names begin alike.

    A switch is any change of a person's id. A crossing is two people changing sides in the image. Labels are read in
    every frame of a track that is at least two seconds old. A newcomer first shows after somebody else last has.
    """
    sums: dict[str, Counter[str]] = defaultdict(Counter)
    for scene in scenes:
        sums[scene.path.name.rstrip("_0123456789")].update(count_sequence(follow(scene, settings), scene.floor))
    by_kind = {kind: _summary(counts) for kind, counts in sums.items()}
    return {**_summary(sum(sums.values(), Counter())), "by_kind": by_kind}


def follow(scene: SceneFolder, settings: Settings) -> list[FollowedFrame]:
    """Play a scene with no floor given."""
    entries = scene.people()
    if not scene.fps or any("position" not in entry for people in entries.values() for entry in people):
        raise InputError(f"{scene.path}: not a labelled sequence; make them with `simulate --kind sequence`")
    table = read_table(scene.path / "subjects.csv", ("frame", "instance", "gender", "visible"))
    rows = {(row.text("frame"), int(row.number("instance"))): row for row in table}
    pipeline = Pipeline(scene.camera, settings)
    frames = []
    for index, name in enumerate(scene.frames):
        truths = []
        for entry in entries.get(name, []):
            row = rows[name, entry["instance"]]
            in_image = 0 <= scene.camera.project(entry["position"])[0] < scene.camera.width
            counts = in_image and row.number("visible") >= _LEAST_VISIBLE
            truths.append(_Truth(entry["instance"], row.text("gender"), entry["position"], counts))
        frames.append(FollowedFrame(truths, pipeline.process(scene.depth(name), index / scene.fps).people))
    return frames


def pair_up(frame: FollowedFrame, floor: Floor | None) -> tuple[Pairing, list[tuple[_Truth, Person]]]:
    """The frame without those who count neither way, and everybody who was found with their person."""
    true_places = np.reshape([to_level(truth.position, floor) for truth in frame.truths], (-1, 1, 2))
    found_places = np.reshape([to_level(person.position, floor) for person in frame.people], (1, -1, 2))
    likeness = np.maximum(1 - np.linalg.norm(true_places - found_places, axis=2) / _UNLIKE_M, 0)
    best = zip(*linear_sum_assignment(likeness * (likeness >= _SAME_PLACE), maximize=True), strict=True)
    pairs = {found: true for true, found in best if likeness[true, found] >= _SAME_PLACE}
    rows = [k for k, truth in enumerate(frame.truths) if truth.counts]
    columns = [k for k in range(len(frame.people)) if k not in pairs or pairs[k] in rows]
    true_ids = [frame.truths[k].instance for k in rows]
    pairing = Pairing(true_ids, [frame.people[k].id for k in columns], likeness[np.ix_(rows, columns)])
    return pairing, [(frame.truths[true], frame.people[found]) for found, true in pairs.items()]


def count_sequence(frames: list[FollowedFrame], floor: Floor | None) -> Counter[str]:
    paired = [pair_up(frame, floor) for frame in frames]
    counts = count_identities([pairing for pairing, _ in paired])
    counts["people"] = len({truth.instance for frame in frames for truth in frame.truths})
    counts["crossings"] = _count_crossings(frames)
    found = [pair for _, pairs in paired for pair in pairs]
    ids: dict[int, int] = {}
    for truth, person in found:
        if truth.counts:
            counts["switches"] += ids.get(truth.instance, person.id) != person.id
            ids[truth.instance] = person.id
        if truth.counts and person.age_s >= SETTLED_S:
            counts["settled"] += 1
            counts["label_right"] += person.gender == truth.gender
            counts["label_unknown"] += person.gender == "unknown"
            counts["p_male_right"] += person.p_male is not None and (person.p_male > 0.5) == (truth.gender == "male")
    for leaver, newcomer in _handovers(frames):
        old_ids = {person.id for truth, person in found if truth.instance == leaver.instance}
        people = [person for truth, person in found if truth.instance == newcomer.instance]
        counts["handovers"] += 1
        counts["ids_passed_on"] += bool(people) and people[-1].id in old_ids
        counts["newcomer_frames"] += len(people)
        counts["newcomer_wrong_label"] += sum(person.gender == leaver.gender != newcomer.gender for person in people)
    return counts


def _handovers(frames: list[FollowedFrame]) -> list[tuple[_Truth, _Truth]]:
    shown = [(index, truth) for index, frame in enumerate(frames) for truth in frame.truths]
    last = {truth.instance: (index, truth) for index, truth in shown}
    first = {truth.instance: (index, truth) for index, truth in reversed(shown)}
    return [(leaver, newcomer) for end, leaver in last.values() for start, newcomer in first.values() if end < start]


def _count_crossings(frames: list[FollowedFrame]) -> int:
    crossings = 0
    sides: dict[tuple[int, int], bool] = {}
    for frame in frames:
        bearings = {truth.instance: truth.position[0] / truth.position[2] for truth in frame.truths}
        for pair in combinations(sorted(bearings), 2):
            apart = bearings[pair[0]] - bearings[pair[1]]
            if abs(apart) > _APART_RAD:
                crossings += sides.get(pair, apart > 0) != (apart > 0)
                sides[pair] = apart > 0
    return crossings


def _summary(counts: Counter[str]) -> dict[str, Any]:
    def share(part: str, whole: str) -> float:
        return counts[part] / max(counts[whole], 1)

    return {
        **{key: counts[key] for key in ("people", "crossings", "switches", "handovers")},
        **identity_scores(counts),
        "switches_per_crossing": share("switches", "crossings"),
        **{key: share(key, "settled") for key in ("label_right", "label_unknown", "p_male_right")},
        "ids_passed_on": share("ids_passed_on", "handovers"),
        "newcomer_wrong_label": share("newcomer_wrong_label", "newcomer_frames"),
    }
