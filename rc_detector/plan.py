"""Where every pixel of a network reads and writes, for one size of image, so that the kernel knows nothing of shapes.

All of an image's maps lie in one flat array, each with a border of zeros.

A 3x3 layer that keeps its size is taken in tiles of 2x2 pixels, by Winograd's method (Lavin and Gray, 2016), which
needs 16 products a tile in place of 36. A tile's 4x4 window is split into 16 terms, each term goes through a 1x1 layer
of its own, and the results are joined.
"""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from rc_detector.lanes import GROUP, LANES, WEIGHT_BITS
from rc_detector.layers import DOUBLE, HALVE, MOST_CHANNELS, NO_SKIP, SAME, Layer, Wiring

MULTIPLY, SPLIT, JOIN = range(3)
NO_TAP = -1
_WEIGHT_TERMS = np.array([[1, 0, 0], [0.5, 0.5, 0.5], [0.5, -0.5, 0.5], [0, 0, 1]])
_TERMS, _SHARED_TERM = 16, 5  # the second is added to all four pixels of a tile, and so takes the bias
_TILES_AT_ONCE = 5 * GROUP  # few enough for their terms to stay in the cache
_NO_LIMIT = -(2**15)
_HALF = 1 << WEIGHT_BITS - 1  # added to a bias, so that the kernel's shift rounds

# One operation on some pixels or tiles.
SWEEP = np.dtype(
    [
        ("operation", np.int64),
        ("first", np.int64),  # among the pixels
        ("end", np.int64),
        ("channels", np.int64),  # that it writes
        ("lowest", np.int64),  # that it writes
        ("taps", np.int64),  # MULTIPLY: where they begin
        ("weights", np.int64),
        ("bias", np.int64),
        ("row_step", np.int64),  # SPLIT: of the map that it reads; JOIN: of the one that it writes
        ("term_step", np.int64),  # SPLIT and JOIN: from one of a tile's terms to the next
        ("has_skip", np.int64),  # JOIN
    ]
)
# One row of a map: where it begins in the flat array, and among the maps packed without their borders.
SPAN = np.dtype([("flat", np.int64), ("packed", np.int64), ("length", np.int64)])


class Extent(NamedTuple):
    """Where a map lies in the flat array. `start` is the corner of its border."""

    start: int
    rows: int
    columns: int
    channels: int

    @property
    def row_step(self) -> int:
        return (self.columns + 2) * self.channels

    @property
    def end(self) -> int:
        return self.start + (self.rows + 2) * self.row_step

    def offsets(self, rows: np.ndarray, columns: np.ndarray | int) -> np.ndarray:
        return self.start + (rows + 1) * self.row_step + (columns + 1) * self.channels

    @property
    def shape(self) -> tuple[int, int, int]:
        return self.rows, self.columns, self.channels


class _Pixels(NamedTuple):
    """Offsets in the flat array."""

    sources: np.ndarray  # of each window's first value
    skips: np.ndarray  # 0, where zeros lie, if nothing is added
    targets: np.ndarray


class Plan(NamedTuple):
    size: int  # of the flat array
    input_spans: np.ndarray  # SPAN
    result_spans: np.ndarray  # of each result in turn
    result_size: int  # of all the results, packed one after the other
    result_parts: list[tuple[slice, tuple[int, int, int]]]  # where each lies among them, and its shape
    sweeps: np.ndarray  # SWEEP
    pixels: np.ndarray  # int32 (3, pixels): sources, skips and targets
    taps: np.ndarray  # int32: for each window, the offsets of its pairs of values from its first, and then NO_TAP
    weights: np.ndarray  # int16
    biases: np.ndarray  # int32

    @classmethod
    def of(cls, layers: Sequence[Layer], results: Sequence[int], rows: int, columns: int) -> "Plan":
        """`results` are the indices of the maps that are wanted."""
        planner = _Planner(layers, rows, columns)
        for layer in layers:
            planner.add(layer)
        wanted = [planner.extents[index] for index in results]
        shapes = [extent.shape for extent in wanted]
        ends = list(accumulate(map(math.prod, shapes)))
        return cls(
            size=planner.extents[-1].end,
            input_spans=_spans(planner.extents[:1]),
            result_spans=_spans(wanted),
            result_size=ends[-1],
            result_parts=list(zip(map(slice, [0, *ends], ends), shapes, strict=True)),
            sweeps=np.array(planner.sweeps, SWEEP),
            pixels=np.concatenate(planner.pixels, axis=1).astype(np.int32),
            taps=np.concatenate(planner.taps).astype(np.int32),
            weights=np.concatenate(planner.weights).astype(np.int16),
            biases=np.concatenate(planner.biases).astype(np.int32),
        )


class _Planner:
    """The flat array begins with zeros, then has room for the terms of some tiles and their products, then the maps."""

    def __init__(self, layers: Sequence[Layer], rows: int, columns: int) -> None:
        room = _TERMS * _TILES_AT_ONCE * max(layer.wiring.outputs for layer in layers)
        self._terms_at = MOST_CHANNELS
        self._products_at = self._terms_at + room
        self.extents = [Extent(self._products_at + room, rows, columns, layers[0].weights.shape[2])]
        self.sweeps: list[tuple[int, ...]] = []
        self.pixels: list[np.ndarray] = []
        self.taps: list[np.ndarray] = []
        self.weights: list[np.ndarray] = []
        self.biases: list[np.ndarray] = []
        self._listed = 0

    def add(self, layer: Layer) -> None:
        wiring, source = layer.wiring, self.extents[layer.wiring.source]
        like = self.extents[wiring.skip] if wiring.resize == DOUBLE else source
        step = 2 if wiring.resize == HALVE else 1
        target = Extent(self.extents[-1].end, -(-like.rows // step), -(-like.columns // step), wiring.outputs)
        self.extents.append(target)
        keeps_shape = wiring.resize == SAME and source.channels == target.channels
        if wiring.resize == DOUBLE:
            self._add_doubling(layer, source, target)
        elif wiring.kernel == 3 and keeps_shape and min(target.rows, target.columns) >= 2:
            self._add_tiled(layer, source, target)
        else:
            rows, columns = np.indices((target.rows, target.columns)).reshape(2, -1)
            corners = source.offsets(rows * step - wiring.kernel // 2, columns * step - wiring.kernel // 2)
            factors = self._add_factors(layer.weights, layer.bias, source.row_step)
            self._sweep(MULTIPLY, self._pixels(wiring, corners, rows, columns), _lowest(wiring), **factors)

    def _add_doubling(self, layer: Layer, source: Extent, target: Extent) -> None:
        """One sweep for each corner of a 2x2 block."""
        for top, left in np.ndindex(2, 2):
            rows, columns = np.mgrid[top : target.rows : 2, left : target.columns : 2].reshape(2, -1)
            pixels = self._pixels(layer.wiring, source.offsets(rows // 2, columns // 2), rows, columns)
            factors = self._add_factors(layer.weights[top, left][None, None], layer.bias)
            self._sweep(MULTIPLY, pixels, _lowest(layer.wiring), **factors)

    def _add_tiled(self, layer: Layer, source: Extent, target: Extent) -> None:
        """Along an odd side, the last tile overlaps its neighbour."""
        wiring = layer.wiring
        weights = np.einsum("ai,bj,ijcd->abcd", _WEIGHT_TERMS, _WEIGHT_TERMS, layer.weights, optimize=True)
        weights = np.rint(weights).clip(_NO_LIMIT + 1, -_NO_LIMIT - 1).reshape(_TERMS, 1, 1, *weights.shape[2:])
        factors = [self._add_factors(weights[term], layer.bias * (term == _SHARED_TERM)) for term in range(_TERMS)]
        starts = (np.minimum(np.arange(0, side, 2), side - 2) for side in (target.rows, target.columns))
        all_tiles = np.reshape(np.meshgrid(*starts, indexing="ij"), (2, -1))
        term_step = _TILES_AT_ONCE * target.channels
        for first in range(0, all_tiles.shape[1], _TILES_AT_ONCE):
            rows, columns = all_tiles[:, first : first + _TILES_AT_ONCE]
            places = np.arange(len(rows)) * target.channels
            terms, products, no_skips = self._terms_at + places, self._products_at + places, 0 * places
            windows = _Pixels(source.offsets(rows - 1, columns - 1), no_skips, terms)
            self._sweep(SPLIT, windows, _NO_LIMIT, row_step=source.row_step, term_step=term_step)
            for term in range(_TERMS):
                pixels = _Pixels(terms + term * term_step, no_skips, products + term * term_step)
                self._sweep(MULTIPLY, pixels, _NO_LIMIT, **factors[term])
            tiles = self._pixels(wiring, products, rows, columns)
            has_skip = wiring.skip != NO_SKIP
            self._sweep(JOIN, tiles, _lowest(wiring), row_step=target.row_step, term_step=term_step, has_skip=has_skip)

    def _pixels(self, wiring: Wiring, sources: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> _Pixels:
        """For these pixels of the newest map."""
        skips = 0 * rows if wiring.skip == NO_SKIP else self.extents[wiring.skip].offsets(rows, columns)
        return _Pixels(sources, skips, self.extents[-1].offsets(rows, columns))

    def _add_factors(self, weights: np.ndarray, bias: np.ndarray, row_step: int = 0) -> dict[str, int]:
        """The fields of a sweep that multiplies by these weights (rows, columns, inputs, outputs)."""
        rows, columns, inputs, outputs = weights.shape
        lists = {"taps": self.taps, "weights": self.weights, "bias": self.biases}
        places = {name: sum(map(len, parts)) for name, parts in lists.items()}
        taps = np.add.outer(np.arange(rows) * row_step, np.arange(0, columns * inputs, 2))
        self.taps.append(np.append(taps, NO_TAP))
        # In the order that the kernel reads them: by block of outputs, pair of inputs, lane, input.
        self.weights.append(weights.reshape(-1, 2, outputs // LANES, LANES).transpose(2, 0, 3, 1).ravel())
        self.biases.append(bias + _HALF)
        return places

    def _sweep(self, operation: int, pixels: _Pixels, lowest: int, **fields: int) -> None:
        """To multiply, the last pixel is repeated until the last group is full."""
        count = len(pixels.sources)
        padded = count + (-count % GROUP if operation == MULTIPLY else 0)
        self.pixels.append(np.array(pixels).take(np.arange(padded), axis=1, mode="clip"))
        fields |= {"operation": operation, "first": self._listed, "end": self._listed + padded, "lowest": lowest}
        fields["channels"] = self.extents[-1].channels
        self.sweeps.append(tuple(fields.get(name, 0) for name in SWEEP.names or ()))
        self._listed += padded


def _spans(extents: Sequence[Extent]) -> np.ndarray:
    spans = np.empty(sum(extent.rows for extent in extents), SPAN)
    spans["flat"] = np.concatenate([extent.offsets(np.arange(extent.rows), 0) for extent in extents])
    spans["length"] = [extent.columns * extent.channels for extent in extents for _ in range(extent.rows)]
    spans["packed"] = spans["length"].cumsum() - spans["length"]
    return spans


def _lowest(wiring: Wiring) -> int:
    return 0 if wiring.rectified else _NO_LIMIT
