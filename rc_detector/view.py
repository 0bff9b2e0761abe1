"""One image on its way through the forests: its samples, their probabilities so far, and the integrals to ask next."""

import numpy as np

from rc_detector import integral
from rc_detector.cues import CUES, FULL, cues
from rc_detector.features import PAPER_LARGEST_SIDE, compute
from rc_detector.forest import Forest
from rc_detector.grid import Grid
from rc_detector.samples import place_samples
from rc_detector.spread import MAPS, PERSON, Spreader

CHANNELS = CUES + MAPS
MARGIN = 20  # cells; also the largest square
OPEN_ABOVE = 0.06  # a sample that is less likely a person goes to no later forest


def paper_integrals(depth_mm: np.ndarray) -> np.ndarray:
    """The integral of the raw image, holes and all, as the paper has it. Its margin is PAPER_LARGEST_SIDE."""
    out = integral.allocate(1, depth_mm.shape, PAPER_LARGEST_SIDE)
    integral.integrate(np.minimum(depth_mm, 32767).view(np.int16)[None], out)
    return out


class View:
    """With `scaled`, features are in metres and on the grid's cues; without, in pixels and on the raw image."""

    def __init__(self, depth_mm: np.ndarray, grid: Grid, scaled: bool) -> None:
        self.cells, owner = place_samples(grid.depth, grid.focal)
        self.probabilities = np.zeros((len(self.cells) + 1, 2), np.float32)  # the last row is for holes
        self.open = np.arange(len(self.cells))  # the samples that the next forest is asked about
        self._spreader = Spreader(grid, owner)
        self._probes = np.ones((len(self.cells), 3), np.float32)
        self._probes[:, 1], self._probes[:, 0] = np.divmod(self.cells, np.uint32(grid.depth.shape[1]))
        if scaled:
            self._probes[:, 2] = np.float32(1000 * grid.focal) / grid.depth.take(self.cells)
            self._integrals, self._margin = integral.allocate(CHANNELS, grid.depth.shape, MARGIN), MARGIN
            integral.integrate(cues(grid), self._integrals[:CUES])
        else:
            self._probes[:, :2] = self._probes[:, :2] * grid.stride + grid.stride // 2
            self._integrals, self._margin = paper_integrals(depth_mm), PAPER_LARGEST_SIDE

    def features(self, features: np.ndarray, samples: np.ndarray) -> np.ndarray:
        return compute(self._integrals, self._margin, features, self._probes[samples])

    def ask(self, forest: Forest) -> None:
        probes = self._probes.take(self.open, axis=0)
        self.probabilities[self.open] = forest.predict(self._integrals, self._margin, probes)

    def pass_on(self) -> None:
        """Make the answers so far into channels for the next forest, and close the samples that are background."""
        maps = self._spreader.spread(self.probabilities)
        integral.integrate(maps, self._integrals[CUES:])
        self.open = np.flatnonzero(maps[PERSON].take(self.cells) > OPEN_ABOVE * FULL)

    def maps(self) -> np.ndarray:
        """int16 (2, rows, columns): each cell's probability of person and of head, from 0 to FULL."""
        return self._spreader.spread(self.probabilities, 2)
