"""Fitting the verifier's network with PyTorch."""

from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from tqdm import tqdm

from depth_people.detection.patches import CHANNELS, HOLE, SIDE
from depth_people.detection.verifier import CONVOLUTIONS, FACTS, HIDDEN, OFFSET_UNIT_M, Verifier
from depth_people.training.candidates import Candidates

_BATCH = 256


class Network(nn.Module):
    """The verifier with batch normalisation, which `folded` takes into the weights."""

    def __init__(self) -> None:
        super().__init__()
        layers: list[nn.Module] = []
        before, side = CHANNELS.shape[1], SIDE
        for kernel, stride, after in CONVOLUTIONS:
            layers += [nn.Conv2d(before, after, kernel, stride, 1, bias=False), nn.BatchNorm2d(after), nn.ReLU(True)]
            before, side = after, side // stride
        self.convolutions = nn.Sequential(*layers)
        self.hidden, self.last = nn.Linear(side * side * before + FACTS, HIDDEN), nn.Linear(HIDDEN, 4)

    def forward(self, patches: np.ndarray, facts: np.ndarray) -> torch.Tensor:
        maps = self.convolutions(torch.from_numpy(CHANNELS.take(patches, axis=0)).permute(0, 3, 1, 2))
        flat = torch.cat([maps.permute(0, 2, 3, 1).flatten(1), torch.from_numpy(facts)], 1)
        return self.last(self.hidden(flat).relu())

    def folded(self) -> Verifier:
        self.eval()
        blocks: list[Any] = list(self.convolutions)
        fused = [nn.utils.fuse_conv_bn_eval(blocks[k], blocks[k + 1]) for k in range(0, len(blocks), 3)]
        layers = [(layer.weight.permute(2, 3, 1, 0).flatten(0, 2), layer.bias) for layer in fused]
        layers += [(layer.weight.T, layer.bias) for layer in (self.hidden, self.last)]
        return Verifier([(w.detach().contiguous().numpy(), b.detach().numpy()) for w, b in layers])


def fit(data: Candidates, epochs: int, seed: int, jobs: int) -> Verifier:
    torch.manual_seed(seed)
    torch.set_num_threads(jobs)
    rng, network = np.random.default_rng(seed), Network().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    batches = max(len(data.patches) // _BATCH, 1)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=epochs * batches, pct_start=0.15)
    orders = (np.array_split(rng.permutation(len(data.patches)), batches) for _ in range(epochs))
    for rows in tqdm((rows for order in orders for rows in order), "fitting", epochs * batches, disable=None):
        batch = _augmented(Candidates(*(part[rows] for part in data)), rng)
        loss = _loss(network(batch.patches, batch.facts), batch)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return network.folded()


def _loss(out: torch.Tensor, batch: Candidates) -> torch.Tensor:
    """A false alarm costs more than a miss: people are far commoner in the simulator than where a robot looks."""
    is_person, offsets = torch.from_numpy(batch.is_person), torch.from_numpy(batch.offsets) / OFFSET_UNIT_M
    mistaken = functional.binary_cross_entropy_with_logits(out[:, 0], is_person, 3 - 2 * is_person)
    misplaced = functional.smooth_l1_loss(out[:, 1:], offsets, reduction="none", beta=0.2).sum(1) * is_person
    return mistaken + 0.3 * misplaced.mean()


def _augmented(batch: Candidates, rng: np.random.Generator) -> Candidates:
    """Mirror half, hide the floor from a third, shift, stretch and punch the relief, and cut some out of it."""
    count = len(batch.patches)
    patches, facts, is_person, offsets = batch
    mirrored = rng.random(count) < 0.5
    patches[mirrored], offsets[mirrored, 0] = patches[mirrored, :, ::-1], -offsets[mirrored, 0]
    facts[rng.random(count) < 0.33, 1:] = 0
    table = np.tile(np.arange(256, dtype=np.float32), (count, 1))
    shift = rng.normal(0, 3, (count, 1))
    table[:, 1:254] = np.clip((table[:, 1:254] - 127) * rng.uniform(0.85, 1.15, (count, 1)) + 127.5 + shift, 0, 254)
    kept = np.where(rng.random((count, 1)) < 0.12, rng.uniform(50, 127, (count, 1)), 128)
    table[np.abs(np.arange(256) - 127) >= kept] = HOLE
    offsets[:, 2] += shift[:, 0] / 254
    patches = table.astype(np.uint8).take(patches + 256 * np.arange(count)[:, None, None])
    for index in np.flatnonzero(rng.random(count) < 0.2):
        (top, left), (height, width) = rng.integers(0, SIDE, 2), rng.integers(1, 7, 2)
        patches[index, top : top + height, left : left + width] = HOLE
    return Candidates(patches, facts, is_person, offsets)
