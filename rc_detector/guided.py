"""The forest that settles the cells about which the network is in doubt: mostly outlines, and the neck."""

import numpy as np
from numba import njit

from rc_detector import integral
from rc_detector.cues import CUES, FULL, cues
from rc_detector.forest import Forest
from rc_detector.grid import Grid
from rc_detector.stencils import compute
from rc_detector.view import DOUBT_A_TREE, MARGIN, place_probes

GUIDED_CHANNELS = CUES + 2  # the cues, then the network's maps of person and of head
SURE_NOT, SURE = 200, 750  # thousandths, between which the network is in doubt


class Doubts:
    """The cells of one grid that the forest is asked about, and the integrals that its features read."""

    def __init__(self, grid: Grid, maps: np.ndarray) -> None:
        self.cells = _doubtful_cells(maps[0].ravel(), maps[1].ravel())
        self._maps = maps
        self._probes = place_probes(self.cells, grid.depth, grid.focal)
        self._integrals = integral.allocate(GUIDED_CHANNELS, grid.depth.shape, MARGIN)
        if len(self.cells):
            integral.integrate(cues(grid), self._integrals[:CUES])
            integral.integrate(maps, self._integrals[CUES:])

    def features(self, stencils: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        """float32 (chosen, features), for these indices of `cells`."""
        return compute(self._integrals, stencils, self._probes[chosen], MARGIN)

    def settled(self, forest: Forest, stencils: np.ndarray) -> np.ndarray:
        """The network's maps, with the mean of its answer and the forest's in the doubtful cells."""
        answers = forest.predict(self._integrals, stencils, self._probes, MARGIN, DOUBT_A_TREE)
        maps = self._maps.copy()
        _blend(answers, self.cells, maps.reshape(2, -1))
        return maps


@njit(cache=True, nogil=True)
def _doubtful_cells(person: np.ndarray, head: np.ndarray) -> np.ndarray:
    """The flat indices of the cells whose person or head is neither sure nor surely not."""
    cells, count = np.empty(len(person) + 1, np.uint32), 0
    for cell in range(len(person)):
        cells[count] = cell
        count += ((person[cell] > SURE_NOT) & (person[cell] < SURE)) | ((head[cell] > SURE_NOT) & (head[cell] < SURE))
    return cells[:count]


@njit(cache=True, nogil=True)
def _blend(answers: np.ndarray, cells: np.ndarray, maps: np.ndarray) -> None:
    for k, cell in enumerate(cells):
        for kind in range(2):
            maps[kind, cell] = (maps[kind, cell] + FULL * answers[k, kind]) / 2
