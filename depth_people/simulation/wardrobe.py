"""Clothes and hair, made up for each body.

Hair length, skirts and the fit of a top differ between the genders as they do in a street, with many exceptions
both ways, so that none settles the label.
"""

from dataclasses import replace

import numpy as np

from depth_people.simulation.bodies import SKIN_VERTICES
from depth_people.simulation.figure import BOTTOM, HAIR, TOP, Figure
from depth_people.simulation.mesh import Mesh, blob, crumpled, join, vertex_normals, waves
from depth_people.simulation.wardrobe_assets import Garments
from depth_people.simulation.wardrobe_cloth import drape
from depth_people.simulation.wardrobe_extras import with_extras

_LONG_HAIR = {"female": 0.62, "male": 0.1}
_SKIRT = {"female": 0.2, "male": 0.04}
_TIGHT_OUTFIT = {"female": 0.5, "male": 0.15}
_BEARD = {"female": 0.0, "male": 0.2}
_EASES_M = (0.003, 0.008, 0.016, 0.028, 0.042)  # from fitted to a padded parka
_EASE_SHARES = {"female": (0.38, 0.32, 0.17, 0.09, 0.04), "male": (0.15, 0.33, 0.29, 0.16, 0.07)}
_HAIR_VOLUME_M = {"female": 0.012, "male": 0.008}  # on average, over the skull
_TAILORED = 0.2  # of the tops that are not fitted


def dress(body: Figure, gender: str, garments: Garments | None, rng: np.random.Generator) -> Figure:
    """The body in an outfit and a hair style, some from `garments` if there are any."""
    limbs = body.share("Arm", "Hand", "Finger", "Thumb")[:SKIN_VERTICES]
    head = np.flatnonzero(body.share("Head")[:SKIN_VERTICES] > 0.9)[::4]
    trunk = np.flatnonzero(limbs < 0.3)
    long_hair = rng.random() < _LONG_HAIR[gender]
    body = _carriage(body, rng)
    if garments and rng.random() < 0.25:
        figure = garments.put_on(body, "tight_outfit" if rng.random() < _TIGHT_OUTFIT[gender] else "loose_outfit", rng)
    else:
        figure = _clothes(body, trunk, gender, rng)
    if garments and rng.random() < 0.5:
        figure = garments.put_on(figure, "long_hair" if long_hair else "short_hair", rng)
    else:
        figure = _hair(figure, head, trunk, long_hair, _HAIR_VOLUME_M[gender], rng)
    if rng.random() < _BEARD[gender]:
        figure = figure.wearing(_beard(body.mesh.vertices[head], rng), HAIR, head)
    return replace(with_extras(figure, head, trunk, rng), facts={"long_hair": "yes" if long_hair else "no"})


def _carriage(body: Figure, rng: np.random.Generator) -> Figure:
    """Shoulders held higher or lower, and further forward or back: poses leave the clavicles alone."""
    shoulder, shift = body.joint("LeftArm"), rng.normal(0, (0, 0.012, 0.012))

    def moved(points: np.ndarray, of_arm: np.ndarray) -> np.ndarray:
        outward = np.clip((np.abs(points[:, 0]) - 0.05) / (shoulder[0] - 0.05), 0, 1)
        return (
            points
            + np.maximum(of_arm, outward * np.clip(1 + (points[:, 2] - shoulder[2]) / 0.25, 0, 1))[:, None] * shift
        )

    limbs = ("Arm", "Hand", "Finger", "Thumb")
    joints = moved(body.joints, np.array([any(limb in name for limb in limbs) for name in body.names]))
    return replace(body.reshaped(moved(body.mesh.vertices, body.share(*limbs))), joints=joints)


def _clothes(body: Figure, trunk: np.ndarray, gender: str, rng: np.random.Generator) -> Figure:
    """Thicken the skin into sleeves, trousers and shoes, then hang a top, and perhaps a skirt, over it."""
    vertices, stature = body.mesh.vertices, body.stature_m
    ease = rng.choice(_EASES_M, p=_EASE_SHARES[gender])
    legs, bare = body.share("Leg", "Hip"), body.share("Head", "Neck", "Hand", "Finger", "Thumb")
    if ease < 0.01 and rng.random() < 0.5:
        bare = bare + body.share("ForeArm")
    trousers = rng.uniform(0.003, 0.019) * (1 + 1.3 * np.clip(1 - vertices[:, 2] / (0.4 * stature), 0, 1))
    feet = body.share("Foot", "Toe")
    thickness = legs * trousers + feet * 0.012 + np.clip(1 - legs - feet - bare, 0, 1) * (0.002 + 0.85 * ease)
    thickness += np.clip(body.share("Arm") - bare, 0, 1) * rng.uniform(0, 0.6) * min(ease, 0.016)  # sleeves hang looser
    if ease > _EASES_M[0] and rng.random() < _TAILORED:
        thickness += rng.uniform(0.004, 0.014) * _shoulder_pads(body)
    thickness *= 1 + 0.35 * waves(vertices, 0.11, rng)
    lower = (legs + feet)[body.mesh.faces[:, 0]] > 0.5
    material = np.where(lower, BOTTOM, np.where(bare[body.mesh.faces[:, 0]] > 0.5, body.material, TOP))
    figure = replace(body.reshaped(vertices + thickness[:, None] * vertex_normals(body.mesh)), material=material)
    hem = rng.uniform(0.3, 0.45) if ease > 0.01 and rng.random() < 0.3 else rng.uniform(0.46, 0.55)
    taper = rng.uniform(0.0, 0.15) + (0.7 * rng.random() if ease < 0.01 else 0)
    top = drape(vertices[trunk], 0.79 * stature, hem * stature, ease, taper, rng)
    figure = figure.wearing(top, TOP, trunk[::3])
    if rng.random() < _SKIRT[gender]:
        cloth = drape(
            vertices[trunk], 0.6 * stature, rng.uniform(0.1, 0.38) * stature, 0.01, rng.uniform(-0.1, 0.1), rng
        )
        figure = figure.wearing(cloth, BOTTOM, trunk[::3])
    if ease > 0.01 and rng.random() < 0.5:  # a collar, a scarf or a hood that is down
        size = rng.uniform((0.17, 0.17, 0.07), (0.27, 0.27, 0.16))
        collar = blob(size, body.joint("Neck") + np.array([0, rng.uniform(0, 0.06), 0]))
        figure = figure.wearing(crumpled(collar, 0.006, 0.15, rng), TOP, trunk[::3])
    return figure


def _shoulder_pads(body: Figure) -> np.ndarray:
    """For each vertex, from 1 on the points of the shoulders to 0 a hand's breadth from them."""
    shoulder = body.joint("LeftArm") + np.array([0, 0, 0.04])
    on_the_left = np.c_[np.abs(body.mesh.vertices[:, 0]), body.mesh.vertices[:, 1:]]
    return np.clip(1.3 - np.linalg.norm(on_the_left - shoulder, axis=1) / 0.08, 0, 1)


def _beard(head: np.ndarray, rng: np.random.Generator) -> Mesh:
    """Round the chin of a head with these vertices."""
    face = head[head[:, 1] < head[:, 1].min() + 0.05]
    chin = face[face[:, 2].argmin()]
    length = rng.uniform(0.06, 0.11)
    return blob((0.12, 0.11, length), (0, chin[1] + 0.02, chin[2] + 0.045 - length / 2))


def _hair(
    figure: Figure, head: np.ndarray, trunk: np.ndarray, long: bool, mean_volume_m: float, rng: np.random.Generator
) -> Figure:
    """A cap of hair; if long, also loose lengths, a tail or a bun."""
    skull, top = figure.mesh.vertices[head], figure.stature_m
    crown = skull[skull[:, 2] > top - 0.09]
    centre = np.r_[(crown.min(axis=0) + crown.max(axis=0))[:2] / 2, top - 0.085]
    volume = min(rng.exponential(mean_volume_m) + 0.003, 0.05)
    size = np.r_[np.ptp(crown, axis=0)[:2], 0.17] + 2 * volume
    pieces = [blob(size, centre + np.array([0, 0.006, 0]), 0.9)]
    style = rng.choice(["loose", "tail", "bun"], p=[0.6, 0.25, 0.15]) if long else "short"
    back = centre + np.array([0, size[1] / 2, 0])
    if style == "loose":
        near = figure.mesh.vertices[trunk]
        near = near[np.abs(near[:, 0]) < 0.085]
        lengths = drape(near, top - 0.06, top - rng.uniform(0.2, 0.48), volume + 0.006, rng.uniform(-0.1, 0.2), rng)
        behind_face = lengths.vertices[lengths.faces, 1].min(axis=1) > centre[1] - rng.uniform(0.0, 0.06)
        pieces.append(Mesh(lengths.vertices, lengths.faces[behind_face]))
    elif style == "tail":
        length = rng.uniform(0.14, 0.35)
        pieces.append(blob((0.06, 0.07, length), back + np.array([0, 0.02, rng.uniform(0, 0.05) - length / 2])))
    elif style == "bun":
        pieces.append(blob([rng.uniform(0.07, 0.11)] * 3, back + np.array([0, 0.005, rng.uniform(-0.05, 0.07)])))
    return figure.wearing(crumpled(join(pieces), 0.002, 0.08, rng), HAIR, trunk[::3])
