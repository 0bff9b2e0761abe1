"""What the verifier's outputs say of a candidate."""

import math
from typing import NamedTuple

import numpy as np

from depth_people.geometry.rigid import Vector
from rc_detector import ONE, inlined, kernel

POSTURES = "standing", "seated", "lying"
LYING = POSTURES.index("lying")
# The outputs. The two offsets are sheared, and start at the middle of the candidate's cells.
SCORE, HEAD_VISIBLE, STATURE, TO_CENTRE, TO_HEAD, POSTURE, FACING, WHOLE, STOOP = 0, 1, 2, 3, 6, 9, 12, 16, 17
OFFSET_UNIT_M = 0.25
USUAL_STATURE_M, STATURE_UNIT_M = 1.65, 0.2
_WALKERS_STOOP_M = 0.03
# In log-odds. Real rooms hold many more things like a limb or a trunk than simulated ones, but few like a head on one.
# Whoever is upright right before the camera can't show a head, and is doubted less: by their metres of depth.
HEADLESS_DOUBT, _NEAR_DOUBT = 2.0, 1.0
# The log-probability of facing at an angle is the four FACING outputs times these. The last two let a body be clearly
# side on while it is unclear to which side.
ANGLES = np.radians(np.arange(0, 360, 3.0))
HARMONICS = np.array([np.cos(ANGLES), np.sin(ANGLES), np.cos(2 * ANGLES), np.sin(2 * ANGLES)])
_NEAR_ANGLES = 20  # steps to each side, within which the probability of a facing is added up


class Judgement(NamedTuple):
    """Places and directions are in the optical frame."""

    score: float  # the probability that it is a person, or a part of one
    whole: float  # and if so, that no other candidate has more of them
    centre: Vector  # of the whole body, seen or not
    head: Vector
    head_visible: bool
    posture: int  # among POSTURES
    facing: Vector
    facing_probability: float  # that it is right within 60 degrees
    stature_m: float
    stoop_m: float  # how much lower the head is than a walker's


def decode(outputs: np.ndarray, settings: np.ndarray, least_score: float) -> dict[int, Judgement]:
    """By index, the judgement of each candidate that has this score. `outputs` are int16 (candidates, channels)."""
    rays_x, rays_y, depths_m = (settings[name].tolist() for name in ("ray_x", "ray_y", "depth_m"))
    judgements = {}
    for k, output in enumerate(outputs.tolist()):
        postures = output[POSTURE : POSTURE + len(POSTURES)]
        posture = postures.index(max(postures))
        doubt = HEADLESS_DOUBT if posture == LYING else min(max(depths_m[k], _NEAR_DOUBT), HEADLESS_DOUBT)
        score = _probability(output[SCORE] / ONE - doubt * _probability(-output[HEAD_VISIBLE] / ONE))
        if score < least_score:
            continue
        facing, facing_probability = _likeliest_facing(outputs, settings, k, HARMONICS)
        judgements[k] = Judgement(
            score=score,
            whole=_probability(output[WHOLE] / ONE),
            centre=_offset_point(rays_x[k], rays_y[k], depths_m[k], output[TO_CENTRE : TO_CENTRE + 3]),
            head=_offset_point(rays_x[k], rays_y[k], depths_m[k], output[TO_HEAD : TO_HEAD + 3]),
            head_visible=output[HEAD_VISIBLE] > 0,
            posture=posture,
            facing=facing,
            facing_probability=facing_probability,
            stature_m=USUAL_STATURE_M + STATURE_UNIT_M * output[STATURE] / ONE,
            stoop_m=max(STATURE_UNIT_M * output[STOOP] / ONE - _WALKERS_STOOP_M, 0.0),
        )
    return judgements


def _probability(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


def _offset_point(ray_x: float, ray_y: float, depth_m: float, offset: list[int]) -> Vector:
    across, down, along = offset
    step_m = OFFSET_UNIT_M / ONE
    z = depth_m + step_m * along
    return ray_x * z + step_m * across, ray_y * z + step_m * down, z


@kernel
def _likeliest_facing(outputs: np.ndarray, settings: np.ndarray, k: int, harmonics: np.ndarray) -> tuple[Vector, float]:
    """The k-th candidate's, and the probability of the angles near it."""
    steps = harmonics.shape[1]
    best, highest = 0, -math.inf
    for step in range(steps):
        logit = _facing_logit(outputs, k, harmonics, step)
        if logit > highest:
            best, highest = step, logit
    near = total = 0.0
    for step in range(steps):
        odds = math.exp(_facing_logit(outputs, k, harmonics, step) - highest)
        apart = abs(step - best)
        near += odds * (min(apart, steps - apart) <= _NEAR_ANGLES)
        total += odds
    return facing_at(settings[k], harmonics[0, best], harmonics[1, best]), near / total


@inlined
def facing_at(setting: np.void, cosine: float, sine: float) -> Vector:
    """The level unit vector at an angle: 0 is across the line of sight to the right, and 90 degrees is away."""
    up, ray_x = setting["up"], np.float64(setting["ray_x"])
    x, y, z = np.float64(up[0]), np.float64(up[1]), np.float64(up[2])
    rise = x - ray_x * z
    right_x, right_y, right_z = 1 - rise * x, -rise * y, -ray_x - rise * z
    scale = 1 / math.sqrt(right_x**2.0 + right_y**2.0 + right_z**2.0 + 1e-12)
    return (
        scale * (cosine * right_x + sine * (y * right_z - z * right_y)),
        scale * (cosine * right_y + sine * (z * right_x - x * right_z)),
        scale * (cosine * right_z + sine * (x * right_y - y * right_x)),
    )


@inlined
def _facing_logit(outputs: np.ndarray, k: int, harmonics: np.ndarray, step: int) -> float:
    logit = 0.0
    for term in range(len(harmonics)):
        logit += outputs[k, FACING + term] / ONE * harmonics[term, step]
    return logit
