"""The people of a simulation: who they are, how they stand, and how they are drawn."""

from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from depth_people.simulation.bodies import Bodies
from depth_people.simulation.bodies_avatars import Avatars
from depth_people.simulation.figure import Figure
from depth_people.simulation.mesh import Mesh
from depth_people.simulation.population import draw_traits
from depth_people.simulation.poses import MotionCapture, Pose, standing
from depth_people.simulation.raster import Canvas
from depth_people.simulation.wardrobe import dress
from depth_people.simulation.wardrobe_assets import Garments
from rc_detector import BODY, HEAD


class Subject:
    """A dressed figure, with how much infrared each of its materials returns."""

    def __init__(self, figure: Figure, rng: np.random.Generator) -> None:
        self.figure = figure
        dark = rng.random(4) < (0.0, 0.3, 0.06, 0.12)
        self.reflectance = np.where(dark, rng.uniform(0.015, 0.12, 4), rng.uniform(0.3, 0.9, 4))

    @cached_property
    def head_vertices(self) -> np.ndarray:
        """Whether each vertex is of the head: above the chin at rest, hair and hats included."""
        figure = self.figure
        chin = figure.stature_m - np.interp(figure.stature_m, (1.0, 1.6, 1.9), (0.19, 0.23, 0.255))
        return (figure.mesh.vertices[:, 2] > chin) & (np.abs(figure.mesh.vertices[:, 0]) < 0.18)

    @cached_property
    def _used(self) -> np.ndarray:
        return np.flatnonzero(np.bincount(self.figure.mesh.faces.ravel()))

    def placed(self, pose: Pose, x: float, y: float, heading: float) -> Mesh:
        """Posed on the floor at (x, y), facing `heading` radians from the x axis."""
        vertices = self.figure.posed(pose)[0]
        return Mesh(vertices, self.figure.mesh.faces).moved((x, y, -vertices[self._used, 2].min()), heading + np.pi / 2)

    def draw(self, canvas: Canvas, mesh: Mesh, instance: int) -> None:
        surfaces = np.array(
            [[canvas.add_surface(r, instance, part) for part in (BODY, HEAD)] for r in self.reflectance]
        )
        canvas.draw(mesh, surfaces[self.figure.material, self.head_vertices[mesh.faces[:, 0]].astype(int)])

    def landmarks(self, mesh: Mesh) -> tuple[np.ndarray, np.ndarray]:
        """The centre of the head, and a sample of the surface that is even over the person's height."""
        rest, used = self.figure.mesh.vertices, self._used[::7]
        head = mesh.vertices[used[self.head_vertices[used]]]
        first_in_band = np.unique(np.floor(rest[used] / 0.08) @ (1, 64, 4096), return_index=True)[1]
        return (head.min(axis=0) + head.max(axis=0)) / 2, mesh.vertices[used[first_in_band]]


class Cast:
    """Draws people and poses from anny alone, or also from whichever parts an assets folder has."""

    def __init__(self, assets: Path | None) -> None:
        parts = {name: assets / name for name in ASSET_PARTS if assets and (assets / name).is_dir()}
        self._bodies = Bodies()
        self._garments = Garments(parts["makehuman_assets"]) if "makehuman_assets" in parts else None
        self._avatars = Avatars(parts["valid_avatars"]) if "valid_avatars" in parts else None
        self._motion = MotionCapture(parts["cmu_mocap"]) if "cmu_mocap" in parts else None

    def subject(self, rng: np.random.Generator, child: bool = False) -> Subject:
        traits = draw_traits(rng, child)
        if self._avatars and not child and rng.random() < 0.2:
            figure = self._avatars.build(traits, rng)
        else:
            figure = dress(self._bodies.build(traits, rng), traits.gender, self._garments, rng)
        facts = {
            "subject": f"{rng.integers(2**48):012x}",
            "gender": traits.gender,
            "age": int(traits.age),
            "stature_m": round(traits.stature_m, 3),
            "long_hair": "",
        }
        return Subject(replace(figure, facts=facts | figure.facts), rng)

    def upright_pose(self, rng: np.random.Generator, lean_rad: float) -> Pose:
        return self._motion.draw(rng, lean_rad) if self._motion and rng.random() < 0.5 else standing(rng)


ASSET_PARTS = ("makehuman_assets", "valid_avatars", "cmu_mocap")
shared_cast = cache(Cast)  # one a process
