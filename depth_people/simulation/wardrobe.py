"""Clothes, hair and things carried, made up for each body.

Looseness, coats, hats and bags are the same for both genders. Hair length and skirts differ as they do in a street,
with exceptions both ways, so that neither settles the label.
"""

from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter

from depth_people.simulation.bodies import SKIN_VERTICES
from depth_people.simulation.figure import BOTTOM, HAIR, TOP, Figure
from depth_people.simulation.mesh import Mesh, blob, crumpled, join, lathe, loft, vertex_normals, waves
from depth_people.simulation.wardrobe_assets import Garments

_SIDES, _ROW_M = 32, 0.025
_LONG_HAIR = {"female": 0.7, "male": 0.06}
_SKIRT = {"female": 0.2, "male": 0.02}


def dress(body: Figure, gender: str, garments: Garments | None, rng: np.random.Generator) -> Figure:
    """The body in an outfit and a hair style, some from `garments` if there are any."""
    limbs = body.share("Arm", "Hand", "Finger", "Thumb")[:SKIN_VERTICES]
    head = np.flatnonzero(body.share("Head")[:SKIN_VERTICES] > 0.9)[::4]
    trunk = np.flatnonzero(limbs < 0.3)
    long_hair = rng.random() < _LONG_HAIR[gender]
    if garments and rng.random() < 0.35:
        figure = garments.put_on(body, "outfit", rng)
    else:
        figure = _clothes(body, trunk, rng.random() < _SKIRT[gender], rng)
    if garments and rng.random() < 0.5:
        figure = garments.put_on(figure, "long_hair" if long_hair else "short_hair", rng)
    else:
        figure = _hair(figure, head, trunk, long_hair, rng)
    figure = _extras(figure, head, trunk, rng)
    return replace(figure, facts={"long_hair": "yes" if long_hair else "no"})


def drape(points: np.ndarray, top: float, hem: float, ease: float, taper: float, rng: np.random.Generator) -> Mesh:
    """A tube of cloth round `points`, from `top` down to `hem`.

    It spans hollows, stands `ease` off the body, and below a bulge comes in by at most `taper` metres a metre.
    """
    rows = max(int((top - hem) / _ROW_M), 2) + 1
    heights = np.linspace(top, hem, rows)
    inside = points[(points[:, 2] <= top) & (points[:, 2] >= hem)]
    row_of = np.rint((top - inside[:, 2]) / (top - hem) * (rows - 1)).astype(int)
    angles = np.arange(_SIDES) * 2 * np.pi / _SIDES
    outward = np.c_[np.cos(angles), np.sin(angles)]
    reach, along = np.full((rows, _SIDES), -np.inf), inside[:, :2] @ outward.T  # each slice's support function
    for row in np.unique(row_of):
        reach[row:] = np.maximum(
            reach[row:], along[row_of == row].max(0) - taper * (heights[row] - heights[row:, None])
        )
    reach[: row_of.min()] = reach[row_of.min()]
    reach = gaussian_filter(reach, 0.7, mode=("nearest", "wrap")) + ease * np.minimum(np.arange(rows) / 3, 1)[:, None]
    turning = (np.roll(reach, -1, axis=1) - np.roll(reach, 1, axis=1)) * _SIDES / (4 * np.pi)
    outline = reach[..., None] * outward + turning[..., None] * np.c_[-outward[:, 1], outward[:, 0]]
    tube = loft(np.dstack([outline, np.repeat(heights[:, None], _SIDES, axis=1)])[::-1])
    folds = waves(tube.vertices, (0.12, 0.12, rng.uniform(0.12, 0.6)), rng) * (0.001 + 0.2 * ease)
    return Mesh(tube.vertices + folds[:, None] * vertex_normals(tube), tube.faces)


def _clothes(body: Figure, trunk: np.ndarray, skirt: bool, rng: np.random.Generator) -> Figure:
    """Thicken the skin into sleeves, trousers and shoes, then hang a top, and perhaps a skirt, over it."""
    vertices, stature = body.mesh.vertices, body.stature_m
    ease = rng.choice([0.003, 0.008, 0.016, 0.028], p=[0.25, 0.35, 0.27, 0.13])
    legs, bare = body.share("Leg", "Hip"), body.share("Head", "Neck", "Hand", "Finger", "Thumb")
    if ease < 0.01 and rng.random() < 0.5:
        bare = bare + body.share("ForeArm")
    trousers = rng.uniform(0.003, 0.019) * (1 + 1.3 * np.clip(1 - vertices[:, 2] / (0.4 * stature), 0, 1))
    feet = body.share("Foot", "Toe")
    thickness = legs * trousers + feet * 0.012 + np.clip(1 - legs - feet - bare, 0, 1) * (0.002 + 0.85 * ease)
    thickness *= 1 + 0.35 * waves(vertices, 0.11, rng)
    lower = (legs + feet)[body.mesh.faces[:, 0]] > 0.5
    material = np.where(lower, BOTTOM, np.where(bare[body.mesh.faces[:, 0]] > 0.5, body.material, TOP))
    figure = replace(body.reshaped(vertices + thickness[:, None] * vertex_normals(body.mesh)), material=material)
    hem = rng.uniform(0.3, 0.45) if ease > 0.01 and rng.random() < 0.3 else rng.uniform(0.46, 0.55)
    taper = rng.uniform(0.0, 0.15) + (0.4 * rng.random() if ease < 0.01 else 0)
    top = drape(vertices[trunk], 0.79 * stature, hem * stature, ease, taper, rng)
    figure = figure.wearing(top, TOP, trunk[::3])
    if skirt:
        cloth = drape(
            vertices[trunk], 0.6 * stature, rng.uniform(0.1, 0.38) * stature, 0.01, rng.uniform(-0.1, 0.1), rng
        )
        figure = figure.wearing(cloth, BOTTOM, trunk[::3])
    if ease > 0.01 and rng.random() < 0.5:  # a collar, a scarf or a hood that is down
        size = rng.uniform((0.17, 0.17, 0.07), (0.27, 0.27, 0.16))
        collar = blob(size, body.joint("Neck") + np.array([0, rng.uniform(0, 0.06), 0]))
        figure = figure.wearing(crumpled(collar, 0.006, 0.15, rng), TOP, trunk[::3])
    return figure


def _hair(figure: Figure, head: np.ndarray, trunk: np.ndarray, long: bool, rng: np.random.Generator) -> Figure:
    """A cap of hair; if long, also loose lengths, a tail or a bun."""
    skull, top = figure.mesh.vertices[head], figure.stature_m
    crown = skull[skull[:, 2] > top - 0.09]
    centre = np.r_[(crown.min(axis=0) + crown.max(axis=0))[:2] / 2, top - 0.085]
    volume = min(rng.exponential(0.008) + 0.003, 0.04)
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


def _extras(figure: Figure, head: np.ndarray, trunk: np.ndarray, rng: np.random.Generator) -> Figure:
    """Now and then a hat, a raised hood or a shawl, a backpack, a shoulder bag."""
    vertices, top = figure.mesh.vertices, figure.stature_m
    covering = rng.random()
    if covering < 0.07:
        brim = rng.choice([0.1, 0.1, 0.13, 0.17])
        hat = lathe([brim, 0.098, 0.092, 0.06], [-0.07, -0.06, -0.01, 0.025])
        figure = figure.wearing(hat.moved((0, vertices[head, 1].max() - 0.1, top)), TOP, head)
    elif covering < 0.11:
        hem = top - (0.33 if covering < 0.095 else rng.uniform(0.5, 0.9))
        hood = drape(vertices[trunk], top + 0.02, hem, 0.025, rng.uniform(-0.45, -0.1) if hem > top - 0.4 else 0, rng)
        middles = hood.vertices[hood.faces].mean(axis=1)
        face = (middles[:, 1] < vertices[head, 1].min() + 0.03) & (np.abs(middles[:, 2] - top + 0.14) < 0.09)
        figure = figure.wearing(Mesh(hood.vertices, hood.faces[~face]), TOP, trunk[::3])
    spine = trunk[(np.abs(vertices[trunk, 2] - 0.7 * top) < 0.08)]
    if rng.random() < 0.08:
        size = rng.uniform((0.26, 0.12, 0.35), (0.36, 0.24, 0.5))
        pack = blob(size, (0, vertices[spine, 1].max() + 0.4 * size[1], 0.68 * top), 0.6)
        figure = figure.wearing(crumpled(pack, 0.006, 0.2, rng), BOTTOM, spine)
    if rng.random() < 0.05:
        bag = blob(rng.uniform((0.08, 0.2, 0.2), (0.14, 0.4, 0.3)), (rng.choice([-0.22, 0.22]), 0.03, 0.52 * top), 0.5)
        figure = figure.wearing(bag, BOTTOM, spine)
    return figure
