"""The verifier's training set: what the height map proposes in simulated rooms, and the truth about each."""

from typing import Any, NamedTuple

import numpy as np

from depth_people.datasets.scene_folder import SceneFolder
from depth_people.detection.detector import lift, propose
from depth_people.detection.patches import cut_patches
from depth_people.detection.verifier import facts
from depth_people.errors import InputError
from rc_detector import Grid, Segmenter

RIGHT_M, WRONG_M = 0.17, 0.28  # a candidate between these distances from a head is neither right nor wrong
_DECOYS = 3  # a frame


class Candidates(NamedTuple):
    patches: np.ndarray  # uint8 (n, SIDE, SIDE)
    facts: np.ndarray  # float32 (n, FACTS)
    is_person: np.ndarray  # float32 (n,)
    offsets: np.ndarray  # float32 (n, 3): to the head's centre, in metres


def scene_candidates(scene: SceneFolder, segmenter: Segmenter, seed: list[int]) -> list[Candidates]:
    """For each frame: the proposals, each true head with a jitter, and decoys.

    Decoys are the tops of things that the masks did not fall for here, but may in a real room.
    """
    rng, camera, floor, found = np.random.default_rng(seed), scene.camera, scene.floor, []
    labels = scene.people()
    if not floor or not labels or not all("head_m" in person for people in labels.values() for person in people):
        raise InputError(
            f"{scene.path}: the verifier learns from `simulate --kind rooms`, which records floors and heads"
        )
    for frame, people in labels.items():
        depth_mm = scene.depth(frame)
        grid = Grid.of(depth_mm, camera.fx)
        maps = segmenter.probabilities(depth_mm, grid)
        everything = np.stack([1000 * (grid.depth > 0), 0 * grid.depth]).astype(np.int16)
        decoys, heights = propose(lift(grid, camera, everything, floor), floor)
        decoys = rng.permutation(decoys[(heights > 0.6) & (heights < 2.1)])[:_DECOYS]
        seen, heads, findable = _truth(people, depth_mm, scene)
        jittered = seen[findable]
        proposed = propose(lift(grid, camera, maps, floor), floor)[0]
        centres = np.r_[proposed, decoys, jittered + rng.normal(0, 0.035, jittered.shape)]
        distances = np.linalg.norm(centres[:, None] - np.r_[seen, [(0, 0, 1e3)]], axis=2)
        nearest, distance = distances.argmin(axis=1), distances.min(axis=1)
        right = (distance < RIGHT_M) & np.r_[findable, False][nearest]
        keep = right | (distance > WRONG_M)
        offsets = (np.r_[heads, [(0, 0, 0)]][nearest] - centres) * right[:, None]
        centres = centres[keep]
        known = facts(centres, centres @ floor.plane[:3] + floor.plane[3])
        patches = cut_patches(depth_mm, camera.intrinsics, centres)
        found.append(Candidates(patches, known, right[keep].astype(np.float32), offsets[keep].astype(np.float32)))
    return found


def _truth(
    people: list[dict[str, Any]], depth_mm: np.ndarray, scene: SceneFolder
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each person's labelled point and head centre, and whether the head shows or is just above the image."""
    u, v = np.array([person["head"] for person in people], int).reshape(-1, 2).T
    seen = scene.camera.unproject(u, v, depth_mm[v, u] / 1000)
    heads = np.array([person["head_m"] for person in people]).reshape(-1, 3)
    shows = np.array([person["head_share"] > 0.3 for person in people], bool)
    above = (v < 0.1 * scene.camera.height) & (np.linalg.norm(heads - seen, axis=1) < 0.4)
    return seen, heads, shows | above
