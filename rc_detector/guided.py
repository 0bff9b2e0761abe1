"""The forest that settles the cells about which the network is in doubt: mostly outlines, and the neck."""

import numpy as np

from rc_detector import integral
from rc_detector.compiling import kernel
from rc_detector.context import Context
from rc_detector.cues import FULL, fill_nearness
from rc_detector.forest import Forest
from rc_detector.grid import Grid
from rc_detector.stencils import compute
from rc_detector.view import DOUBT_A_TREE, MARGIN, place_probes

GUIDED_CHANNELS = 3  # nearness, then the network's maps of person and of head
SURE_NOT, SURE_PERSON, SURE_HEAD = 250, 650, 750  # thousandths, between which the network is in doubt


class Doubts:
    """The cells of one grid that the forest is asked about, and the integrals that its features read."""

    def __init__(self, grid: Grid, context: Context, wanted: np.ndarray | None = None) -> None:
        """`wanted` says for each speaker whether its cells matter; by default all do."""
        self._maps = maps = context.maps
        self.cells = np.empty(grid.depth.size + 1, np.uint32)
        wanted = np.ones(len(context.votes), bool) if wanted is None else wanted
        self.cells = self.cells[: _list_doubtful(maps.reshape(2, -1), context.speakers.ravel(), wanted, self.cells)]
        self._probes = place_probes(self.cells, grid.depth, grid.focal)
        self._integrals = integral.allocate(GUIDED_CHANNELS, grid.depth.shape, MARGIN)
        if len(self.cells):
            nearness = np.empty((1, *grid.depth.shape), np.int16)
            fill_nearness(grid.depth, nearness[0])
            integral.integrate(nearness, self._integrals[:1])
            integral.integrate(maps, self._integrals[1:])

    def features(self, stencils: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        """float32 (chosen, features), for these indices of `cells`."""
        return compute(self._integrals, stencils, self._probes[chosen], MARGIN)

    def settled(self, forest: Forest, stencils: np.ndarray) -> np.ndarray:
        """The network's maps, with the mean of its answer and the forest's in the doubtful cells."""
        answers = forest.predict(self._integrals, stencils, self._probes, MARGIN, DOUBT_A_TREE)
        maps = self._maps.copy()
        _blend(answers, self.cells, maps.reshape(2, -1))
        return maps


@kernel
def _list_doubtful(maps: np.ndarray, speakers: np.ndarray, wanted: np.ndarray, cells: np.ndarray) -> int:
    """List the flat indices of the wanted cells whose person or head is neither sure nor surely not; count them."""
    count = 0
    for cell in range(len(speakers)):
        person, head = maps[0, cell], maps[1, cell]
        if person > SURE_NOT:  # and so it has a speaker
            cells[count] = cell
            count += wanted[speakers[cell]] & ((person < SURE_PERSON) | ((head > SURE_NOT) & (head < SURE_HEAD)))
    return count


@kernel
def _blend(answers: np.ndarray, cells: np.ndarray, maps: np.ndarray) -> None:
    for k, cell in enumerate(cells):
        for kind in range(2):
            maps[kind, cell] = (maps[kind, cell] + FULL * answers[k, kind]) / 2
