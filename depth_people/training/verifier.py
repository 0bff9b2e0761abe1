"""Learning the verifier from simulated rooms."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import nn
from torch.nn import functional
from tqdm import tqdm

from depth_people.datasets.scene_folder import SceneFolder
from depth_people.detection import judgement, verifier
from depth_people.detection.judgement import LYING, POSTURES, Judgement, facing_at
from depth_people.detection.patches import CHANNELS, COLUMNS, ROWS, Patches
from depth_people.detection.verifier import Verifier, facts_of
from depth_people.errors import InputError
from depth_people.geometry.shear import shear
from depth_people.training.candidates import scene_examples
from depth_people.training.grids import MIRROR
from rc_detector import ONE, Segmenter
from rc_detector.fitting import Trainable, fit

_BATCH = 128
_MOST_SHIFT = 1  # pixels
_HELD_OUT_EVERY = 60  # scenes
_RATE, _CONTINUING_RATE = 0.015, 0.009
_FALSE_ALARM_COST = 2.0  # of a miss: people are far commoner in the simulator than where a robot looks


class Examples(NamedTuple):
    patches: Patches
    truths: np.ndarray  # TRUTH

    @classmethod
    def collect(cls, scenes: Sequence[SceneFolder], segmenter: Segmenter, seed: int, jobs: int) -> "Examples":
        def of_scene(number: int) -> list[tuple[Patches, np.ndarray]]:
            return list(scene_examples(scenes[number], segmenter, np.random.default_rng([seed, number])))

        with ThreadPoolExecutor(jobs) as threads:
            done = tqdm(threads.map(of_scene, range(len(scenes))), "proposing", len(scenes), disable=None)
            patches, truths = zip(*chain.from_iterable(done), strict=True)
        return cls(Patches(*map(np.concatenate, zip(*patches, strict=True))), np.concatenate(truths))

    def take(self, rows: np.ndarray) -> "Examples":
        return Examples(Patches(*(part[rows] for part in self.patches)), self.truths[rows])


class TrainableVerifier(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.eyes = Trainable(verifier.EYES, CHANNELS)
        self.judge = Trainable(verifier.JUDGE, verifier.JUDGE_INPUTS)

    def forward(self, patches: Patches) -> torch.Tensor:
        return self.judge(self._judge_inputs(patches))[0].flatten(1)

    def start_from(self, start: Verifier, patches: Patches) -> None:
        self.eyes.start_from(start.eyes, patches.inputs())
        self.judge.start_from(start.judge, self._judge_inputs(patches))

    def folded(self) -> Verifier:
        return Verifier(self.eyes.folded(), self.judge.folded())

    def _judge_inputs(self, patches: Patches) -> torch.Tensor:
        (seen,) = self.eyes(patches.inputs())
        return torch.cat([ONE * seen.flatten(1), torch.from_numpy(facts_of(patches.settings))], 1)[:, None, None]


def learn_verifier(
    scenes: Sequence[SceneFolder], segmenter: Segmenter, start: Verifier | None, steps: int, seed: int, jobs: int
) -> tuple[Verifier, dict[str, Any]]:
    """A verifier for the candidates that this mask model gives, and its report on scenes that it has not seen."""
    if len(scenes) < 2:
        raise InputError(f"at least two scenes are needed, since one in {_HELD_OUT_EVERY} is held out")
    held_out = Examples.collect(scenes[::_HELD_OUT_EVERY], segmenter, seed, jobs)
    learned = Examples.collect([scene for k, scene in enumerate(scenes) if k % _HELD_OUT_EVERY], segmenter, seed, jobs)
    trained = train_verifier(learned, start, steps, seed, jobs)
    return trained, {"candidates": len(learned.truths), "held_out": measure_verifier(trained, held_out)}


def train_verifier(examples: Examples, start: Verifier | None, steps: int, seed: int, jobs: int) -> Verifier:
    torch.manual_seed(seed)
    torch.set_num_threads(jobs)
    rng, model = np.random.default_rng(seed), TrainableVerifier()
    if start:
        model.start_from(start, _draw_batch(examples, 8 * _BATCH, rng).patches)

    def next_loss() -> torch.Tensor:
        batch = _draw_batch(examples, _BATCH, rng)
        return _loss(model(batch.patches), batch)

    normalised = model.eyes.normalised_weights() + model.judge.normalised_weights()
    rate = _CONTINUING_RATE if start else _RATE
    fit(model, normalised, next_loss, steps, rate)
    return model.folded()


def measure_verifier(trained: Verifier, examples: Examples) -> dict[str, float]:
    batches = np.array_split(np.arange(len(examples.truths)), len(examples.truths) // 500 + 1)
    judgements = [one for rows in batches for one in trained(examples.take(rows).patches).values()]
    judged = {name: np.array([getattr(one, name) for one in judgements]) for name in Judgement._fields}
    truths, is_person = examples.truths, examples.truths["is_person"]
    is_upright = is_person & (truths["posture"] != LYING)
    cosines = (judged["facing"] * truths["facing"]).sum(axis=1).clip(-1, 1)
    figures = {
        "people_accepted": (judged["score"] > 0.5)[is_person],
        "others_refused": (judged["score"] < 0.5)[~is_person],
        "posture_right": (judged["posture"] == truths["posture"])[is_person],
        "centre_error_m": np.linalg.norm(judged["centre"] - truths["centre"], axis=1)[is_person],
        "facing_error_deg": np.degrees(np.arccos(cosines))[is_upright],
    }
    return {name: round(float(values.mean()), 3) for name, values in figures.items() if len(values)}


def _draw_batch(examples: Examples, count: int, rng: Generator) -> Examples:
    """Examples at random, each changed a little."""
    batch = examples.take(rng.integers(len(examples.truths), size=count))
    _mirror_half(batch)
    _rescale(batch, rng.uniform(0.95, 1.05, count).astype(np.float32))
    _shift(batch.patches, *rng.integers(-_MOST_SHIFT, _MOST_SHIFT + 1, 2))
    depth = batch.patches.depth
    for index in np.flatnonzero(rng.random(count) < 0.2):
        top, left = rng.integers(depth.shape[1:])
        height, width = rng.integers(1, 9, 2)
        depth[index, top : top + height, left : left + width] = 0
    return batch


def _mirror_half(batch: Examples) -> None:
    depth, marks, settings = batch.patches
    half = np.s_[: len(depth) // 2]
    depth[half] = depth[half, :, ::-1]
    marks[half] = marks[half, :, ::-1]
    settings["ray_x"][half] *= -1
    settings["first_ray_x"][half] = -(settings["first_ray_x"] + (COLUMNS - 1) * settings["column_ray"])[half]
    for vectors in (settings["up"], batch.truths["centre"], batch.truths["head"], batch.truths["facing"]):
        vectors[half] *= MIRROR


def _rescale(batch: Examples, scales: np.ndarray) -> None:
    """Make each example's whole scene larger or smaller about the camera."""
    depth, _, settings = batch.patches
    depth[:] = np.minimum(depth * scales[:, None, None], 65535)
    truths = batch.truths
    for lengths in (settings["depth_m"], settings["camera_height_m"], truths["stature_m"], truths["stoop_m"]):
        lengths *= scales
    for points in (truths["centre"], truths["head"]):
        points *= scales[:, None]


def _shift(patches: Patches, rows: int, columns: int) -> None:
    """Move the windows by this many pixels. The last row and column are repeated."""
    for images in (patches.depth, patches.marks):
        moved = images.take(np.arange(ROWS) + rows, axis=1, mode="clip")
        images[:] = moved.take(np.arange(COLUMNS) + columns, axis=2, mode="clip")
    patches.settings["first_ray_x"] += columns * patches.settings["column_ray"]
    patches.settings["first_ray_y"] += rows * patches.settings["row_ray"]


def _loss(outputs: torch.Tensor, batch: Examples) -> torch.Tensor:
    is_person = batch.truths["is_person"]
    costs = np.where(is_person, 1, _FALSE_ALARM_COST)
    score = functional.binary_cross_entropy_with_logits(outputs[:, judgement.SCORE], _floats(is_person), _floats(costs))
    of_people = _description_loss(outputs[is_person], batch.patches.settings[is_person], batch.truths[is_person])
    return 3 * score + of_people.sum() / len(outputs)


def _description_loss(outputs: torch.Tensor, settings: np.ndarray, truths: np.ndarray) -> torch.Tensor:
    """For each person, how wrong all else that is said of them is."""
    rays = np.c_[settings["ray_x"], settings["ray_y"], np.ones(len(settings))]

    def misplaced(first: int, points: np.ndarray) -> torch.Tensor:
        offsets = shear(points - rays * settings["depth_m"][:, None], rays) / judgement.OFFSET_UNIT_M
        return ((outputs[:, first : first + 3] - _floats(offsets)).square().sum(1) + 0.01).sqrt()

    def mistaken(output: int, holds: np.ndarray) -> torch.Tensor:
        return functional.binary_cross_entropy_with_logits(outputs[:, output], _floats(holds), reduction="none")

    stature = _floats((truths["stature_m"] - judgement.USUAL_STATURE_M) / judgement.STATURE_UNIT_M)
    posture_logits = outputs[:, judgement.POSTURE : judgement.POSTURE + len(POSTURES)]
    posture = functional.cross_entropy(
        posture_logits, torch.tensor(truths["posture"].tolist(), dtype=torch.long), reduction="none"
    )
    return (
        0.6 * misplaced(judgement.TO_CENTRE, truths["centre"])
        + 0.3 * misplaced(judgement.TO_HEAD, truths["head"])
        + 0.2 * (outputs[:, judgement.STATURE] - stature).abs()
        + 0.6 * _stoop_loss(outputs, truths)
        + 0.3 * mistaken(judgement.HEAD_VISIBLE, truths["head_visible"])
        + 1.0 * mistaken(judgement.WHOLE, truths["is_whole"])
        + 0.6 * posture
        + 0.6 * _facing_loss(outputs, settings, truths)
    )


def _stoop_loss(outputs: torch.Tensor, truths: np.ndarray) -> torch.Tensor:
    stoops = truths["stoop_m"] / judgement.STATURE_UNIT_M
    return (outputs[:, judgement.STOOP] - _floats(np.nan_to_num(stoops))).abs() * _floats(~np.isnan(stoops))


def _facing_loss(outputs: torch.Tensor, settings: np.ndarray, truths: np.ndarray) -> torch.Tensor:
    """The negative log-probability of the true angle; 0 for whoever lies."""
    axes = np.array([(facing_at(setting, 1, 0), facing_at(setting, 0, 1)) for setting in settings]).reshape(-1, 2, 3)
    across, away = np.einsum("nab,nb->an", axes, truths["facing"])
    angles = np.arctan2(away, across)
    terms = outputs[:, judgement.FACING : judgement.FACING + len(judgement.HARMONICS)]
    true_harmonics = np.c_[np.cos(angles), np.sin(angles), np.cos(2 * angles), np.sin(2 * angles)]
    surprise = (terms @ _floats(judgement.HARMONICS)).logsumexp(1) - (terms * _floats(true_harmonics)).sum(1)
    return surprise * _floats(truths["posture"] != LYING)


def _floats(array: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(np.array(array, np.float32))
