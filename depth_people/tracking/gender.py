"""The gender step: score each body that can be judged, and give its track's verdict."""

from typing import NamedTuple

from depth_people.detection.detect import Detections
from depth_people.detection.person_cloud import person_cloud
from depth_people.detection.segmented import Segmented
from depth_people.geometry.floor import Floor
from depth_people.tracking import evidence
from depth_people.tracking.tracks import Track
from tessellation_gender import Classifier


class Verdict(NamedTuple):
    p_male: float | None
    reason: str | None  # why p_male is None


def judge_gender(
    segmented: Segmented,
    floor: Floor | None,
    detections: Detections,
    tracks: list[Track],
    classifier: Classifier | None,
    elapsed_s: float,
) -> list[Verdict]:
    """A verdict for each body. What this frame shows is added to the evidence of its track."""
    if classifier is None:
        return [Verdict(None, evidence.OFF)] * len(tracks)
    verdicts = []
    for label, (body, track) in enumerate(zip(detections.bodies, tracks, strict=True), 1):
        reason = evidence.obstacle(body.height_m, body.head[2], body.upper_area_m2, body.at_edge)
        if floor and not reason:
            cloud = person_cloud(
                segmented.depth_mm,
                detections.instances,
                label,
                body.box_px,
                body.head,
                segmented.camera,
                floor,
                classifier.spacing_m,
            )
            track.evidence.add(classifier.evidence(cloud, body.height_m), body.upper_area_m2, elapsed_s)
        # A verdict outlasts a bad view, but is withheld from anyone who is now too short to be judged.
        p_male = None if reason == evidence.SHORT else track.evidence.probability()
        verdicts.append(Verdict(p_male, reason if p_male is None else None))
    return verdicts
