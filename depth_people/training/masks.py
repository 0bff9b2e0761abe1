"""A mask model from labelled scenes, and its report on scenes that it has not seen."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from depth_people.datasets.counts import Counts
from depth_people.datasets.masked_frames import MaskedFrames
from depth_people.datasets.scene_folder import SceneFolder
from depth_people.errors import InputError
from rc_detector import HEAD, Segmenter, training

_MOST_TESTED = 1000  # frames


def split_scenes(
    scenes: Sequence[SceneFolder], hold_out: float, seed: int
) -> tuple[list[SceneFolder], list[SceneFolder]]:
    """The scenes to learn from, and this share of them to test on. A lone scene is only learned from."""
    if not 0 <= hold_out < 1:
        raise InputError(f"--hold-out is a share from 0 to under 1, not {hold_out}")
    distinct = list({scene.path.resolve(): scene for scene in scenes}.values())
    shuffled = [distinct[index] for index in np.random.default_rng(seed).permutation(len(distinct))]
    held = min(math.ceil(hold_out * len(shuffled)), len(shuffled) - 1)
    return shuffled[held:], shuffled[:held]


def train_segmenter(frames: MaskedFrames, recipe: str, samples: int, seed: int, jobs: int) -> Segmenter:
    """A model of forests alone. `samples` is the most that one forest learns from."""
    if recipe == "paper":
        return training.train_paper(frames, seed, jobs, _progress)
    stages = [replace(stage, samples=min(stage.samples, samples)) for stage in training.STAGES]
    return training.train(frames, stages, seed, jobs, _progress)


def load_start(path: Path | None) -> Segmenter:
    """A mask model with a network; without a path, the bundled one."""
    segmenter = Segmenter.load(path)
    if segmenter.network is None:
        raise InputError(f"{path}: this mask model has no network to start from")
    return segmenter


def improve_segmenter(
    frames: MaskedFrames, start: Segmenter, tuning_steps: int, samples: int, seed: int, jobs: int
) -> Segmenter:
    """The `start` with more trees, grown on these frames. Its network is tuned first, if any steps are given."""
    if tuning_steps:
        from depth_people.training.context import tune_context

        assert start.network
        network = tune_context(frames, start.network, tuning_steps, seed, jobs)
        start = Segmenter(start.forests, True, start.provenance, network)
    stage = replace(training.GUIDED_STAGE, samples=min(training.GUIDED_STAGE.samples, samples))
    return training.train_guided(frames, start, stage, seed, jobs, _progress)


def measure_segmenter(segmenter: Segmenter, frames: MaskedFrames) -> dict[str, dict[str, float]]:
    """Precision, recall and F1 over the pixels of people, and of heads."""
    person = Counts()
    head = Counts()
    for index in _progress(range(0, len(frames), len(frames) // _MOST_TESTED + 1), "testing"):
        depth_mm, fx, true = frames[index]
        found = segmenter.predict(depth_mm, fx)
        person.add_pixels(found > 0, true > 0, depth_mm)
        head.add_pixels(found == HEAD, true == HEAD, depth_mm)
    return {"person": person.measures(), "head": head.measures()}


def _progress(items: Iterable[Any], name: str) -> Iterable[Any]:
    return tqdm(items, name, disable=None)
