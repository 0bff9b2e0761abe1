"""The figures that the bundled models are held to, beside what was measured."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

# Scenes of the rendered test views, each with 30 people.
_VIEWS = (
    "ankle_camera",
    "ankle_camera_wide",
    "waist_camera_near",
    "overhead",
    "children",
    "seated",
    "lying",
    "ceiling_corner",
    "eye_level",
)
_FACING_SCENES = ("eye_level", "nicr_turning_male")
_FACING_ERROR_DEG = 12
_EMPTY_FRAMES_A_FALSE_PERSON = 104  # all of those in the real test scenes
_GENDER_ACCURACIES = {"standing": 0.94, "walking": 0.95, "equal_height": 0.90}
_OTHER_GENDER_ACCURACY = 0.92


@dataclass(frozen=True)
class Measure:
    """A figure, and its target if it has one."""

    data: str
    name: str
    value: float | None  # None if the pipeline gave nothing to measure, which misses any target
    at_least: float | None = None
    at_most: float | None = None
    note: str = ""

    @property
    def has_target(self) -> bool:
        return self.at_least is not None or self.at_most is not None

    @property
    def missed(self) -> bool:
        if self.value is None:
            return self.has_target
        if self.at_least is not None:
            return not self.value >= self.at_least  # so that NaN misses
        return self.at_most is not None and not self.value <= self.at_most


def list_measures(results: dict[str, Any]) -> list[Measure]:
    """Those that the results of `evaluate pipeline` have the data for."""
    measures: list[Measure] = []
    for data, found in results.get("detection", {}).get("by_data_set", {}).items():
        measures += _people(data, found)
        measures += _named_scenes(data, found["by_scene"])
        measures += _masks_and_floor(data, found)
    if results.get("facing", {}).get("people"):
        measures.append(_facing("portraits", "facing: mean error in degrees", results["facing"]))
    if "portraits" in results:
        measures += _gender(results["portraits"])
    for scene, found in results.get("agreement", {}).items():
        name = "gender: agreement with the reference model"
        measures.append(Measure(scene, name, found["agreement"], at_least=0.9, note=found["verdict"]))
    if "sequences" in results:
        measures += _tracks(results["sequences"])
    return measures


def _people(data: str, found: dict[str, Any]) -> Iterator[Measure]:
    """The targets for detection are for scenes labelled with heads, and that for posture for those with positions."""
    by_head = found["matched_by"] == "head"
    people = found["everybody"]
    for name, group, target in (("recall", people, 0.88), ("recall of those not hard", people["not_hard"], 0.98)):
        if group["true"]:
            note = f"{group['found']} of {group['true']}"
            yield Measure(data, f"people: {name}", group["recall"], at_least=target if by_head else None, note=note)
    if "precision" in people:
        note = f"{people['false']} false"
        yield Measure(data, "people: precision", people["precision"], at_least=0.97 if by_head else None, note=note)
    if frames := found["empty_rooms"]["frames"]:
        allowed = max(1, frames // _EMPTY_FRAMES_A_FALSE_PERSON) if by_head else None
        false = found["empty_rooms"]["false"]
        yield Measure(data, "false people in empty rooms", false, at_most=allowed, note=f"in {frames} frames")
    posture = people["posture"]
    if posture["people"]:
        note = f"of {posture['people']} found"
        yield Measure(data, "posture right", posture["right"], at_least=None if by_head else 0.92, note=note)


def _named_scenes(data: str, scenes: dict[str, Any]) -> Iterator[Measure]:
    views = {name: scenes[name] for name in _VIEWS if name in scenes}
    for name, people in views.items():
        yield Measure(data, f"found in {name}", people["found"], at_least=28, note=f"of {people['true']}")
    if views:
        false = sum(people["false"] for people in views.values())
        yield Measure(data, "false people in these views", false, at_most=4)
    for name in _FACING_SCENES:
        if name in scenes:
            yield _facing(data, f"facing in {name}: mean error in degrees", scenes[name]["facing"])


def _facing(data: str, name: str, facing: dict[str, Any]) -> Measure:
    note = f"{facing['without_facing']} of {facing['people']} have no facing"
    return Measure(data, name, facing["mean_error_deg"], at_most=_FACING_ERROR_DEG, note=note)


def _masks_and_floor(data: str, found: dict[str, Any]) -> Iterator[Measure]:
    by_head = found["matched_by"] == "head"
    for part, target in (("person", 0.97), ("head", 0.93)):
        pixels = found[f"{part}_pixels"]
        if "f1" in pixels:
            yield Measure(data, f"{part} pixels: F1", pixels["f1"], at_least=target if by_head else None)
    for kind, floor in found["floor"].items():
        note = f"of {floor['frames']}; {floor['none']:.0%} have none"
        yield Measure(data, f"floor within 3 cm and 2 degrees, {kind} frames", floor["right"], note=note)


def _gender(found: dict[str, Any]) -> Iterator[Measure]:
    data = "portraits"
    for group, accuracy in found["by_group"].items():
        target = _GENDER_ACCURACIES.get(group, _OTHER_GENDER_ACCURACY)
        yield Measure(data, f"gender: balanced accuracy, {group}", accuracy, at_least=target)
    recalls = found["recall"]
    note = ", ".join(f"{gender} {recall:.3f}" for gender, recall in recalls.items())
    gap = max(recalls.values()) - min(recalls.values())
    yield Measure(data, "gender: gap between recalls", gap, at_most=0.03, note=note)
    yield Measure(data, "gender: calibration error", found["calibration_error"], at_most=0.03)
    for name, labels in (("gender", found), ("gender with a wrong floor", found["wrong_floor"])):
        yield Measure(data, f"{name}: wrong labels among those given", 1 - labels["labels_right"], at_most=0.04)
        yield Measure(data, f"{name}: share labelled", labels["labelled"], at_least=0.85)


def _tracks(found: dict[str, Any]) -> Iterator[Measure]:
    data = "simulated sequences"
    yield Measure(data, "right label after 2 s (unknown is wrong)", found["label_right"], at_least=0.96)
    yield Measure(data, "id switches a crossing", found["switches_per_crossing"], at_most=0.02)
    for kind, of_kind in found["by_kind"].items():
        yield Measure(data, f"IDF1, {kind}", of_kind["idf1"], at_least=0.95, note=f"HOTA {of_kind['hota']:.3f}")
    if handovers := found["handovers"]:
        yield Measure(data, "ids passed on to a newcomer", found["ids_passed_on"], at_most=0.1, note=f"of {handovers}")
        yield Measure(data, "newcomer's frames with the other's gender", found["newcomer_wrong_label"], at_most=0.02)
