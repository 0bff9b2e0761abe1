"""One image on its way through the forests: its samples, their probabilities so far, and the integrals to ask next."""

import math

import numpy as np
from numba import njit

from rc_detector import integral
from rc_detector.compiling import kernel
from rc_detector.cues import CUES, cues
from rc_detector.features import PAPER_LARGEST_SIDE
from rc_detector.forest import Forest
from rc_detector.grid import Grid
from rc_detector.samples import place_samples
from rc_detector.spread import HEAD, MAPS, PERSON, WIDE_HEAD, WIDE_PERSON, Spreader
from rc_detector.stencils import compute, make_stencils

CHANNELS = CUES + MAPS
MARGIN = 20  # cells; also the largest square
DOUBT_A_TREE = 0.08  # see Forest.predict
_LEAST_SCALE, _SCALE_STEP, _SCALE_COUNT = 14.0, 1.12, 27
SCALES = _LEAST_SCALE * _SCALE_STEP ** np.arange(_SCALE_COUNT)  # cells a metre: from 10 m away to 0.5 m


def paper_integrals(depth_mm: np.ndarray) -> np.ndarray:
    """The integral of the raw image, holes and all, as the paper has it. Its margin is PAPER_LARGEST_SIDE."""
    out = integral.allocate(1, depth_mm.shape, PAPER_LARGEST_SIDE)
    integral.integrate(np.minimum(depth_mm, 32767).view(np.int16)[None], out)
    return out


def stencils_of(features: np.ndarray, scaled: bool) -> np.ndarray:
    """With `scaled`, features are in metres and on the grid's cues; without, in pixels and on the raw image."""
    return (
        make_stencils(features, SCALES, MARGIN) if scaled else make_stencils(features, np.ones(1), PAPER_LARGEST_SIDE)
    )


class Survey:
    def __init__(self, depth_mm: np.ndarray, grid: Grid, scaled: bool) -> None:
        self.cells, self.owner = place_samples(grid.depth, grid.focal)
        self.probabilities = np.zeros((len(self.cells) + 1, 2), np.float32)  # the last row is for holes
        self.open = np.arange(len(self.cells))  # the samples that the next forest is asked about
        self._spreader = Spreader(grid, self.owner)
        self._probes = place_probes(self.cells, grid.depth, grid.focal)
        if scaled:
            self._integrals, self._margin = integral.allocate(CHANNELS, grid.depth.shape, MARGIN), MARGIN
            integral.integrate(cues(grid), self._integrals[:CUES])
        else:
            self._probes = (self._probes * grid.stride + grid.stride // 2) * np.array([1, 1, 0], np.int32)
            self._integrals, self._margin = paper_integrals(depth_mm), PAPER_LARGEST_SIDE

    def features(self, stencils: np.ndarray, samples: np.ndarray) -> np.ndarray:
        return compute(self._integrals, stencils, self._probes[samples], self._margin)

    def ask(self, forest: Forest, stencils: np.ndarray) -> None:
        probes = self._probes.take(self.open, axis=0)
        self.probabilities[self.open] = forest.predict(self._integrals, stencils, probes, self._margin, DOUBT_A_TREE)

    def pass_on(self) -> None:
        """Make the answers so far into channels for the next forest, and close the samples that are settled."""
        maps = self._spreader.spread(self.probabilities)
        integral.integrate(maps, self._integrals[CUES:])
        self.open = _unsettled(maps.reshape(MAPS, -1), self.cells)

    def maps(self) -> np.ndarray:
        """int16 (2, rows, columns): each cell's probability of person and of head, from 0 to FULL."""
        return self._spreader.spread(self.probabilities, 2)


def place_probes(cells: np.ndarray, depth: np.ndarray, focal: float) -> np.ndarray:
    """A probe at each of these flat indices of a grid, with the scale that is nearest to its depth's."""
    probes = np.empty((len(cells), 3), np.int32)
    _place_probes(cells, depth, focal, probes)
    return probes


@kernel
def _place_probes(cells: np.ndarray, depth: np.ndarray, focal: float, probes: np.ndarray) -> None:
    for i in range(len(cells)):
        row = cells[i] // np.uint32(depth.shape[1])
        column = cells[i] % np.uint32(depth.shape[1])
        steps = math.log(np.float32(1000 * focal / _LEAST_SCALE / depth[row, column])) / math.log(_SCALE_STEP)
        probes[i, 0], probes[i, 1], probes[i, 2] = column, row, min(max(steps + 0.5, 0.0), _SCALE_COUNT - 1.0)


@njit(cache=True, nogil=True)
def _unsettled(maps: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """The samples that are neither background, with all of their surface, nor surely body."""
    samples, count = np.empty(len(cells), np.int64), 0
    for i, cell in enumerate(cells):
        background = max(maps[PERSON, cell], maps[WIDE_PERSON, cell]) < 80 and maps[WIDE_HEAD, cell] < 30
        body = maps[PERSON, cell] > 930 and maps[HEAD, cell] < 30
        samples[count] = i
        count += not (background or body)
    return samples[:count]
