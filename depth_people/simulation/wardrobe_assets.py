"""MakeHuman clothes and hair, fitted to anny bodies, which share its base mesh."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from depth_people.errors import InputError
from depth_people.simulation.figure import HAIR, TOP, Figure
from depth_people.simulation.mesh import Mesh, join


class Garment:
    """One .mhclo file: each vertex is a weighted sum of three body vertices plus a scaled offset."""

    def __init__(self, file: Path) -> None:
        fitting, _, deleted = file.read_text(encoding="utf-8").partition("delete_verts")
        lines = [line.split() for line in fitting.splitlines() if line.strip() and not line.startswith("#")]
        header = {line[0]: line[1:] for line in lines if not line[0].isdigit()}
        rows = [line if len(line) == 9 else line * 3 + [1, 0, 0, 0, 0, 0] for line in lines if line[0].isdigit()]
        table = np.array(rows, float)
        self.anchors, self.shares = table[:, :3].astype(int), table[:, 3:6]
        self.offsets = table[:, [6, 8, 7]] * (1, -1, 1)  # from y up to z up
        self.scales = [header[f"{axis}_scale"] for axis in "xzy"]
        spans = re.findall(r"(\d+)(?: - (\d+))?", deleted)
        self.hidden = [vertex for first, last in spans for vertex in range(int(first), int(last or first) + 1)]
        polygons = re.findall(r"^f (.*)", (file.parent / header["obj_file"][0]).read_text(encoding="utf-8"), re.M)
        corners = [[int(corner.split("/")[0]) - 1 for corner in polygon.split()] for polygon in polygons]
        self.faces = np.array([(c[0], c[k - 1], c[k]) for c in corners for k in range(2, len(c))])

    def on(self, figure: Figure, material: int) -> Figure:
        body = figure.mesh.vertices
        scale = [abs(body[int(a), k] - body[int(b), k]) / float(span) for k, (a, b, span) in enumerate(self.scales)]
        piece = Mesh(np.einsum("nk,nka->na", self.shares, body[self.anchors]) + self.offsets * scale, self.faces)
        shown = ~np.isin(figure.mesh.faces, self.hidden).all(axis=1)
        carrier = self.anchors[np.arange(len(self.anchors)), self.shares.argmax(axis=1)]
        return replace(
            figure,
            mesh=join([Mesh(body, figure.mesh.faces[shown]), piece]),
            material=np.r_[figure.material[shown], np.full(len(piece.faces), material)],
            bones=np.r_[figure.bones, figure.bones[carrier]],
            weights=np.r_[figure.weights, figure.weights[carrier]],
        )


class Garments:
    """The assets by kind. Every outfit goes on either gender: the women's are tight and the men's loose."""

    def __init__(self, folder: Path) -> None:
        patterns = {
            "tight_outfit": ("clothes/female_*suit*",),
            "loose_outfit": ("clothes/male_*suit*",),
            "shoes": ("clothes/shoes*",),
            "short_hair": ("hair/short*", "hair/afro*"),
            "long_hair": ("hair/bob*", "hair/braid*", "hair/long*", "hair/ponytail*"),
        }
        self._kinds = {
            kind: [Garment(file) for pattern in globs for file in sorted(folder.glob(f"{pattern}/*.mhclo"))]
            for kind, globs in patterns.items()
        }
        for kind, garments in self._kinds.items():
            if not garments:
                raise InputError(f"{folder}: no .mhclo file under {' or '.join(patterns[kind])}")

    def put_on(self, figure: Figure, kind: str, rng: np.random.Generator) -> Figure:
        """The figure in a random garment of this kind; an outfit comes with shoes."""
        garment = self._kinds[kind][rng.integers(len(self._kinds[kind]))]
        figure = garment.on(figure, HAIR if "hair" in kind else TOP)
        return self.put_on(figure, "shoes", rng) if "outfit" in kind else figure
