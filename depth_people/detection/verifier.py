"""A small convolutional network that scores a candidate's head and shoulders, and says where the head's centre is."""

from functools import cache
from pathlib import Path

import numpy as np
from numba import njit

from depth_people.detection.patches import CHANNELS

BUNDLED = Path(__file__).with_name("verifier.npz")
VERSION = 1
# (kernel, stride, channels out), each padded by 1. No product is big enough for OpenBLAS to start its threads.
CONVOLUTIONS = ((4, 2, 16), (3, 2, 28), (3, 2, 48), (3, 1, 32))
HIDDEN, FACTS = 64, 3
OFFSET_UNIT_M = 0.1


def facts(centres: np.ndarray, heights_m: np.ndarray | None) -> np.ndarray:
    """What a patch doesn't show, float32 (n, FACTS): distance, whether there is a floor, and height above it."""
    known = np.zeros((len(centres), FACTS), np.float32)
    known[:, 0] = centres[:, 2] / 2 - 1.5
    if heights_m is not None:
        known[:, 1], known[:, 2] = 1, 2 * (heights_m - 1.4)
    return known


class Verifier:
    """`layers` are (weights, bias) with weights (inputs, outputs); a convolution's inputs run row, column, channel."""

    def __init__(self, layers: list[tuple[np.ndarray, np.ndarray]]) -> None:
        self.layers = layers

    @staticmethod
    @cache
    def load(path: Path = BUNDLED) -> "Verifier":
        with np.load(path) as arrays:
            return Verifier([(arrays[f"weights_{k}"], arrays[f"bias_{k}"]) for k in range(len(CONVOLUTIONS) + 2)])

    def save(self, path: Path, provenance: str) -> None:
        arrays = {
            f"{name}_{k}": part
            for k, layer in enumerate(self.layers)
            for name, part in zip(("weights", "bias"), layer, strict=True)
        }
        np.savez_compressed(path, kind="verifier", format_version=VERSION, provenance=provenance, **arrays)  # type: ignore[arg-type]

    def judge(self, patches: np.ndarray, known: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each candidate's probability of being a person, and the offset (n, 3) from it to the head's centre."""
        count, maps = len(patches), CHANNELS.take(patches, axis=0)
        for (kernel, stride, channels), (weights, bias) in zip(CONVOLUTIONS, self.layers, strict=False):
            side = maps.shape[1] // stride
            maps = _rectify(_windows(maps, kernel, stride) @ weights, bias).reshape(count, side, side, channels)
        (hidden, hidden_bias), (last, last_bias) = self.layers[-2:]
        flat = np.concatenate([maps.reshape(count, len(hidden) - FACTS), known], axis=1)
        out = _rectify(flat[:, None] @ hidden, hidden_bias)[:, 0] @ last + last_bias
        return 0.5 + 0.5 * np.tanh(out[:, 0] / 2), OFFSET_UNIT_M * out[:, 1:]


@njit(cache=True, nogil=True)
def _windows(maps: np.ndarray, kernel: int, stride: int) -> np.ndarray:
    """Unfold (n, side, side, channels) to a row for each window, so that a convolution is one matrix product."""
    count, side, _, channels = maps.shape
    steps, run = side // stride, kernel * channels
    out = np.zeros((count, steps * steps, kernel * run), np.float32)
    source, target = maps.ravel(), out.ravel()
    for i in range(count):
        for window in range(steps * steps):
            top, left = window // steps * stride - 1, window % steps * stride - 1
            first, last = max(-left, 0) * channels, min(side - left, kernel) * channels
            for row in range(max(-top, 0), min(side - top, kernel)):
                read = np.uint64(((i * side + top + row) * side + left) * channels + first)
                write = np.uint64(((i * steps * steps + window) * kernel + row) * run + first)
                for k in range(np.uint64(last - first)):
                    target[write + k] = source[read + k]
    return out


@njit(cache=True, nogil=True)
def _rectify(values: np.ndarray, bias: np.ndarray) -> np.ndarray:
    for i in range(values.shape[0]):
        for j in range(values.shape[1]):
            for k in range(len(bias)):
                values[i, j, k] = max(values[i, j, k] + bias[k], np.float32(0))
    return values
