"""A small convolutional network in 16-bit fixed point, run by one kernel."""

import threading
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy import uint64

from rc_detector import lanes
from rc_detector.compiling import inlined, kernel
from rc_detector.lanes import LANES
from rc_detector.layers import Layer, Wiring, checked_halvings
from rc_detector.plan import MULTIPLY, NO_TAP, SPLIT, Plan


class Network:
    """Its results are the maps that no layer reads. Any thread may call it."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        self.halvings = checked_halvings(layers)
        self.layers = list(layers)
        self.inputs: int = layers[0].weights.shape[2]
        read = {index for layer in layers for index in (layer.wiring.source, layer.wiring.skip)}
        self.results = [index for index in range(1, len(layers) + 1) if index not in read]
        self._of_thread = threading.local()
        self._plan = lru_cache(4)(partial(Plan.of, self.layers, self.results))

    def __call__(self, images: np.ndarray) -> list[np.ndarray]:
        """int16 maps (images, rows, columns, channels), from the same. ONE stands for 1."""
        count, rows, columns, channels = images.shape
        assert channels == self.inputs
        plan = self._plan(rows, columns)
        results = np.empty((count, plan.result_size), np.int16)
        _run(
            np.ascontiguousarray(images, np.int16).reshape(count, -1),
            self._flat(plan),
            plan.input_spans,
            plan.sweeps,
            plan.pixels,
            plan.taps,
            plan.weights,
            plan.biases,
            plan.result_spans,
            results,
        )
        return [results[:, part].reshape(count, *shape) for part, shape in plan.result_parts]

    def arrays(self) -> dict[str, np.ndarray]:
        """What a model file holds of it."""
        arrays = {"wiring": np.array([layer.wiring for layer in self.layers], np.int32)}
        for k, layer in enumerate(self.layers):
            arrays |= {f"weights_{k}": layer.weights, f"bias_{k}": layer.bias}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> "Network":
        wirings = [Wiring(*row) for row in arrays["wiring"].astype(np.int32, casting="safe").tolist()]
        return cls([Layer(wiring, arrays[f"weights_{k}"], arrays[f"bias_{k}"]) for k, wiring in enumerate(wirings)])

    def _flat(self, plan: Plan) -> np.ndarray:
        """Room for one image's maps, with borders of zero. Each thread keeps its last: fresh memory is slow."""
        kept = self._of_thread
        if getattr(kept, "plan", None) is not plan:
            kept.plan, kept.flat = plan, np.zeros(plan.size, np.int16)
        return kept.flat


@kernel
def _run(
    images: np.ndarray,
    flat: np.ndarray,
    input_spans: np.ndarray,
    sweeps: np.ndarray,
    pixels: np.ndarray,
    taps: np.ndarray,
    weights: np.ndarray,
    biases: np.ndarray,
    result_spans: np.ndarray,
    results: np.ndarray,
) -> None:
    """The images take turns in `flat`, which so stays in the cache."""
    for image in range(len(images)):
        for span in input_spans:
            lanes.copy_values(images[image], span["packed"], flat, span["flat"], span["length"])
        for sweep in sweeps:
            if sweep["operation"] == MULTIPLY:
                _multiply(flat, sweep, pixels, taps, weights, biases)
            else:
                _transform_tiles(flat, sweep, pixels)
        for span in result_spans:
            lanes.copy_values(flat, span["flat"], results[image], span["packed"], span["length"])


@inlined
def _multiply(
    flat: np.ndarray, sweep: np.void, pixels: np.ndarray, taps: np.ndarray, weights: np.ndarray, biases: np.ndarray
) -> None:
    """LANES channels of a group of pixels at a time."""
    sources, skips, targets = pixels[0], pixels[1], pixels[2]
    first_tap, lowest = uint64(sweep["taps"]), sweep["lowest"]
    weight = sweep["weights"]
    for lane in range(0, sweep["channels"], LANES):
        first_weight, bias = weight, sweep["bias"] + lane
        for first in range(sweep["first"], sweep["end"], lanes.pixels_at_once()):
            sums = lanes.start_sums(biases, bias)
            tap, weight = first_tap, first_weight
            while True:  # with no count for LLVM to unroll by, the loop takes next to nothing to set up
                sums = lanes.multiply_add(sums, flat, sources, first, taps[tap], weights, weight)
                tap += uint64(1)
                weight += 2 * LANES
                if taps[tap] == NO_TAP:
                    break
            lanes.store_sums(sums, flat, skips, targets, first, lane, lowest)


@inlined
def _transform_tiles(flat: np.ndarray, sweep: np.void, pixels: np.ndarray) -> None:
    """Split or join LANES channels of one tile at a time."""
    map_steps, term_step = (sweep["row_step"], sweep["channels"]), sweep["term_step"]
    for tile in range(sweep["first"], sweep["end"]):
        for lane in range(0, sweep["channels"], LANES):
            source, skip, target = pixels[0, tile] + lane, pixels[1, tile] + lane, pixels[2, tile] + lane
            if sweep["operation"] == SPLIT:
                lanes.split_tile(flat, source, map_steps, target, term_step)
            else:
                lanes.join_tile(flat, source, term_step, skip, sweep["has_skip"], target, map_steps, sweep["lowest"])
