"""Unclothed bodies from the anny model, fitted to a person's measures."""

from typing import Any

import numpy as np

from depth_people.simulation.figure import SKIN, Figure
from depth_people.simulation.mesh import Mesh
from depth_people.simulation.population import Traits
from depth_people.simulation.poses import walking

SKIN_VERTICES = 13380  # the rest of the base mesh is scaffolding for clothes, and eyes and teeth
# The shape controls that are solved for, so that a body has the measures drawn for it.
_CONTROLS = (
    "measure-shoulder-dist-incr",
    "torso-scale-horiz-incr",
    "torso-scale-depth-incr",
    "measure-bust-circ-incr",
    "measure-waist-circ-incr",
    "stomach-pregnant-incr",
    "hip-scale-horiz-incr",
    "hip-scale-depth-incr",
    "measure-hips-circ-incr",
    "measure-neck-circ-incr",
    "head-scale-horiz-incr",
    "head-scale-depth-incr",
    "measure-upperarm-circ-incr",
    "l-lowerarm-muscle-incr r-lowerarm-muscle-incr l-lowerarm-fat-incr r-lowerarm-fat-incr",
    "measure-thigh-circ-incr",
    "upperlegs-height-incr",
    "measure-neck-height-incr",
)
_LIMB_GIRTHS = ("measure-upperarm-circ-incr", "measure-thigh-circ-incr", "l-lowerarm-fat-incr", "r-lowerarm-fat-incr")
_LEAST_RING = 40  # vertices; a slice grows until it has as many
_VARIED = ("neck-trans-forward", "head-scale-vert-incr", "torso-vshape-incr", "breast-trans-up", "hip-waist-up")


class Bodies:
    """Builds figures. The first use on a machine builds anny's cache, which takes a minute or two and 1 GB."""

    def __init__(self) -> None:
        import anny
        import torch

        torch.set_num_threads(1)
        options = {"phenotypes": "all", "local_changes": "default", "skinning_method": "lbs"}
        self._model = anny.Anny(rig="cmu_mb", topology="anny-full", **options).to(torch.float32)
        faces = self._model.faces.numpy()
        self._faces = faces[faces.max(axis=1) < SKIN_VERTICES]
        mean = {"gender": 0.5, "age": 0.7}
        base = self._shape(mean, {}, 1.7)
        effects = [self._shape(mean, dict.fromkeys(names.split(), 0.5), 1.7) for names in _CONTROLS]
        self._vertex_slopes = np.array([2 * (effect.mesh.vertices - base.mesh.vertices) for effect in effects])
        self._joint_slopes = np.array([2 * (effect.joints - base.joints) for effect in effects])
        before = measure(base)
        changes = [[2 * (after[name] - before[name]) for name in before] for after in map(measure, effects)]
        slopes = np.array(changes).T
        self._solve = np.linalg.solve(slopes.T @ slopes + 0.004**2 * np.eye(len(_CONTROLS)), slopes.T)

    def build(self, traits: Traits, rng: np.random.Generator) -> Figure:
        """A body with the person's stature and, after two damped Gauss-Newton steps, about their measures."""
        phenotype = {
            "gender": abs((traits.gender == "female") - rng.uniform(0, 0.15)),
            "age": np.interp(traits.age, (1, 11, 19, 80), (0, 0.33, 0.67, 1)),
            "weight": np.interp(traits.bmi, (16, 22, 33), (0.1, 0.55, 1)),
            "muscle": rng.uniform(0.2, 0.75),
            "height": rng.uniform(0.25, 0.5),
            "proportions": rng.uniform(0.2, 0.8),
            "cupsize": rng.uniform(0.35, 0.9),
            "firmness": rng.uniform(0.4, 0.9),
        } | dict(zip(("african", "asian", "caucasian"), rng.dirichlet([0.5] * 3), strict=True))
        changes = {name: rng.uniform(-0.4, 0.4) for name in _VARIED}
        changes |= dict.fromkeys(_LIMB_GIRTHS, np.interp(traits.bmi, (17, 35), (0.0, 0.9)))
        figure = self._shape(phenotype, changes, traits.stature_m)
        if not traits.measures:
            return figure
        vertices, joints = figure.mesh.vertices, figure.joints
        for limit in (1.3, 0.6):
            errors = [traits.measures[name] - value for name, value in measure(figure).items()]
            amounts = np.clip(self._solve @ errors, -limit, limit)
            vertices += np.tensordot(amounts, self._vertex_slopes, 1)
            joints += np.tensordot(amounts, self._joint_slopes, 1)
        return figure

    def _shape(self, phenotype: dict[str, Any], changes: dict[str, float], stature_m: float) -> Figure:
        model = self._model
        rest = model(phenotype_kwargs=phenotype, local_changes_kwargs=changes)
        vertices, joints = (rest[key][0].numpy().astype(float) for key in ("rest_vertices", "rest_bone_heads"))
        heights = vertices[:SKIN_VERTICES, 2]
        ground, scale = np.array([0, 0, heights.min()]), stature_m / np.ptp(heights)
        return Figure(
            Mesh((vertices - ground) * scale, self._faces),
            np.full(len(self._faces), SKIN),
            model.vertex_bone_indices.numpy().astype(np.int32),
            model.vertex_bone_weights.numpy(),
            (joints - ground) * scale,
            list(model.bone_parents),
            list(model.bone_labels),
            stature_m,
        )


def measure(body: Figure) -> dict[str, float]:
    """The breadths, depths and girths of an unclothed body with its arms down, about where ANSUR II takes them."""
    points = body.posed(walking(0.0, 0.0))[0][:SKIN_VERTICES]
    trunk = body.share("Arm", "Hand", "Finger", "Thumb")[:SKIN_VERTICES] < 0.3
    heights, stature = points[:, 2], body.stature_m

    def extents(low: float, high: float, among: np.ndarray | bool = True) -> np.ndarray:
        off = np.where(among, np.abs(heights - (low + high) / 2), np.inf)
        return np.ptp(points[off <= max((high - low) / 2, np.partition(off, _LEAST_RING)[_LEAST_RING])], axis=0)

    hip, shoulder, neck = (body.joint(name)[2] for name in ("LeftUpLeg", "LeftArm", "Neck1"))
    waist, hips = extents(0.59 * stature, 0.615 * stature, trunk), extents(hip - 0.09, hip + 0.02, trunk)
    head = extents(stature - 0.085, stature)
    throat = body.share("Head")[:SKIN_VERTICES] < 0.3
    return {
        "shoulder_breadth": extents(shoulder - 0.07, shoulder)[0],
        "chest_depth": extents(0.70 * stature, 0.76 * stature, trunk)[1],
        "waist_breadth": waist[0],
        "waist_depth": waist[1],
        "hip_breadth": hips[0],
        "buttock_depth": hips[1],
        "neck_girth": np.pi * extents(neck - 0.012, neck + 0.006, throat)[0],
        "head_breadth": head[0],
        "head_length": head[1],
        "biceps_girth": _girth(body, "LeftArm", "LeftForeArm", 0.6),
        "forearm_girth": _girth(body, "LeftForeArm", "LeftHand", 0.25),
        "thigh_girth": _girth(body, "LeftUpLeg", "LeftLeg", 0.35),
        "hip_height": hip,
        "shoulder_drop": stature - heights[np.abs(points[:, 0] - body.joint("LeftArm")[0] - 0.005) < 0.01].max(),
    }


def _girth(body: Figure, bone: str, end: str, share: float) -> float:
    """Round a limb, this share of the way along its bone."""
    skin = body.mesh.vertices[:SKIN_VERTICES][body.share(bone)[:SKIN_VERTICES] > 0.5] - body.joint(bone)
    axis = body.joint(end) - body.joint(bone)
    along = skin @ axis / (axis @ axis)
    ring = (skin - along[:, None] * axis)[np.argsort(np.abs(along - share))[: 2 * _LEAST_RING]]
    return float(2 * np.pi * np.linalg.norm(ring - ring.mean(axis=0), axis=1).mean())
