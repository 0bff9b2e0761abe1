"""The gender step: score each body that is due, and give each track's verdict."""

import math
from typing import NamedTuple

from depth_people.detection.bodies import Body
from depth_people.detection.detect import Detections
from depth_people.detection.person_cloud import person_cloud
from depth_people.detection.segmented import Segmented
from depth_people.geometry.camera import Camera
from depth_people.geometry.floor import Floor
from depth_people.tracking import evidence
from depth_people.tracking.track import Track
from tessellation_gender import Classifier

_DOWN_TO_THIGHS_M = 1.0  # more than a seated adult shows above the seat
_CROWN_M = 0.11  # above the centre of the head


class Verdict(NamedTuple):
    p_male: float | None
    reason: str | None  # why p_male is None


def judge_gender(
    segmented: Segmented, floor: Floor, detections: Detections, tracks: list[Track], classifier: Classifier | None
) -> list[Verdict]:
    """A verdict for each body. What this frame shows is added to the evidence of its track.

    Without a real floor, `floor` need only say which way is up.
    """
    if classifier is None:
        return [Verdict(None, evidence.OFF)] * len(tracks)
    verdicts = []
    for label, track in enumerate(tracks, 1):
        body, stature = track.body, track.stature
        stature_m = stature.metres if stature else body.stature_m
        reason = evidence.reason_not_to_judge(body, track.attitude.posture, stature_m)
        if not (reason or stature or classifier.judges_shape_alone):
            reason = evidence.NO_FLOOR
        if not (reason or stature) and _shown_height_m(body, segmented.camera) < _DOWN_TO_THIGHS_M:
            reason = evidence.CUT_OFF  # with neither a floor nor legs, nothing says that they stand
        if not reason and track.evidence.is_due:
            top_m = floor.height_of(body.head) + _CROWN_M if body.height_m is None else body.height_m
            cloud = person_cloud(
                segmented.depth_mm,
                detections.instances,
                label,
                body.box_px,
                body.head,
                segmented.camera,
                floor,
                classifier.spacing_m,
                raised_m=stature_m - top_m,
            )
            log_odds = classifier.shape_evidence(cloud, stature_m)
            if not math.isnan(log_odds):
                track.evidence.add(log_odds, body.upper_area_m2)
        verdicts.append(verdict_on(track, classifier, reason))
    return verdicts


def _shown_height_m(body: Body, camera: Camera) -> float:
    _, top, _, bottom = body.box_px
    return (bottom - top) * body.position[2] / camera.fy


def verdict_on(track: Track, classifier: Classifier | None, reason: str | None = None) -> Verdict:
    """It outlasts a bad view, whose fault is `reason`, but is withheld from anyone who is short or not standing."""
    if classifier is None:
        return Verdict(None, evidence.OFF)
    if reason == evidence.SHORT or track.attitude.posture != "standing":
        return Verdict(None, evidence.SHORT)
    stature = track.stature
    p_male = track.evidence.probability(classifier.stature_evidence(*stature) if stature else 0.0)
    return Verdict(p_male, (reason or evidence.CUT_OFF) if p_male is None else None)
