"""Artist-made, clothed avatars from the VALID library, rescaled so that their size says nothing of their gender."""

import csv
from pathlib import Path

import numpy as np

from depth_people.simulation.figure import HAIR, TOP, Figure
from depth_people.simulation.mesh import Mesh
from depth_people.simulation.population import Traits
from depth_people.simulation.wardrobe_extras import with_extras


class Avatars:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        with (folder / "labels.csv").open(newline="", encoding="utf-8-sig") as table:
            self._rows = list(csv.DictReader(table))

    def build(self, traits: Traits, rng: np.random.Generator) -> Figure:
        """An avatar of the person's gender, at their stature, and wider or slimmer with their BMI."""
        rows = [row for row in self._rows if row["gender"] == traits.gender]
        row = rows[rng.integers(len(rows))]
        with np.load(self._folder / row["file"]) as file:
            avatar = dict(file)
        vertices, faces = avatar["vertices"].astype(float), avatar["faces"]
        height = vertices[:, 2].max()
        girth = (min(traits.bmi, 33) / 24) ** 0.4 * rng.normal(1, 0.02, 2)

        def scaled(points: np.ndarray) -> np.ndarray:
            below_head = np.interp(points[:, 2] / height, (0.82, 0.88), (1, 0.2))[:, None]
            return (
                points
                * np.c_[1 + (girth ** (0.6, 1) - 1) * below_head, np.ones(len(points))]
                * traits.stature_m
                / height
            )

        figure = Figure(
            Mesh(scaled(vertices), faces),
            np.where(vertices[faces[:, 0], 2] > height - 0.07, HAIR, TOP),
            avatar["skin_index"].astype(np.int32),
            avatar["skin_weight"].astype(np.float32),
            scaled(avatar["joints"]),
            list(avatar["parents"]),
            list(avatar["joint_names"]),
            traits.stature_m,
            {"subject": row["character"]},
        )
        trunk = np.flatnonzero(figure.share("Arm", "Hand") < 0.3)
        return with_extras(figure, np.flatnonzero(avatar["head"])[::4], trunk, rng)
