"""How far `Person.facing` is from a labelled yaw."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from numpy.typing import ArrayLike

from depth_people.datasets.scene_folder import SceneFolder
from depth_people.datasets.tables import read_table
from depth_people.evaluation.matching import to_level
from depth_people.geometry.floor import Floor
from depth_people.pipeline import Pipeline
from depth_people.result import Person
from depth_people.settings import Settings


def yaw_of(facing: ArrayLike, floor: Floor | None) -> float:
    """Degrees from 0 to 360, as labels give it: 0 faces the camera, 90 the image's right.

    It is taken from the camera's axis, not the line of sight, so people who stand parallel have the same yaw.
    """
    forward, left = to_level(facing, floor)
    return math.degrees(math.atan2(-left, -forward)) % 360


@dataclass
class FacingErrors:
    """Over the people whose yaw is labelled."""

    people: int = 0
    without_facing: int = 0  # missed, or reported with none
    total_error_deg: float = 0.0

    def add(self, true_yaw_deg: float, person: Person | None, floor: Floor | None) -> None:
        """`person` is None for somebody who was missed."""
        self.people += 1
        if person is None or person.facing is None:
            self.without_facing += 1
        else:
            turn_deg = yaw_of(person.facing, floor) - true_yaw_deg
            self.total_error_deg += abs((turn_deg + 180) % 360 - 180)

    def summary(self) -> dict[str, Any]:
        """The mean is over those who have a facing, and None if nobody has."""
        with_facing = self.people - self.without_facing
        return {
            "people": self.people,
            "without_facing": self.without_facing,
            "mean_error_deg": self.total_error_deg / with_facing if with_facing else None,
        }


def measure_facing(portraits: Iterable[SceneFolder], settings: Settings) -> dict[str, Any]:
    """On stills of one person each, with `yaw_deg` in subjects.csv. The pipeline is given no floor."""
    errors = FacingErrors()
    for scene in portraits:
        pipeline = Pipeline(scene.camera, replace(settings, stills=True, gender=False))
        for row in read_table(scene.path / "subjects.csv", ("frame",)):
            true_yaw_deg = row.number("yaw_deg")
            if math.isnan(true_yaw_deg):
                continue
            result = pipeline.process(scene.depth(row.text("frame")))
            surest = max(result.people, key=lambda person: person.score, default=None)
            errors.add(true_yaw_deg, surest, scene.floor or result.floor)
    return errors.summary()
