"""What a network that sees the whole grid makes of it: where people and heads are, whose each cell is, and what is up.

Its vectors are *sheared*: at a cell whose ray is (x, y, 1), (a, b, c) stands for (a + c·x, b + c·y, c) in the optical
frame. So c is along the line of sight, and a body gives the same answer anywhere in the image.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint64

from rc_detector.compiling import inlined, kernel
from rc_detector.cues import FULL
from rc_detector.grid import Grid
from rc_detector.layers import DOUBLE, HALVE, ONE, Wiring
from rc_detector.network import Network

INPUTS = 6
PERSON_LOGIT, HEAD_LOGIT, VOTE = 0, 1, 2  # channels of the fine result; a vote has three. Head is given person.
VOTE_UNIT_M = 0.25
NO_SPEAKER = -1  # of a hole, and of a cell far from anything that might be a person
_FAINTEST = 30  # thousandths of person, under which a cell has none
_SPEAKER_BITS, _SPEAKER = uint64(32), uint64(2**32 - 1)
FINE_STEP, COARSE_STEP = 2, 16  # cells between the pixels of the two results
WIRING = (
    Wiring(0, 16, resize=HALVE),
    Wiring(1, 32, resize=HALVE),
    Wiring(2, 48, resize=HALVE),
    Wiring(3, 48, skip=3),
    Wiring(4, 64, resize=HALVE),
    Wiring(5, 64),
    Wiring(6, 64, skip=5),
    Wiring(7, 64, skip=7),
    Wiring(8, 48, kernel=2, resize=DOUBLE, skip=4),
    Wiring(9, 48, skip=9),
    Wiring(10, 32, kernel=2, resize=DOUBLE, skip=2),
    Wiring(11, 32, skip=11),
    Wiring(12, 16, kernel=2, resize=DOUBLE, skip=1),
    Wiring(13, 16, kernel=1, rectified=False),
    Wiring(8, 16, kernel=1, rectified=False),
)
_HALF_SLOPE, _HALF_STEP_MM, _HALF_NEAR_MM = 1.5, 300, 2000  # at these, a squashed input is half its largest value
_LOGIT_STEP, _LOGITS = 16, 256  # the table of probabilities reaches from -8 to 8
_PROBABILITIES = np.rint(FULL / (1 + np.exp((_LOGITS / 2 - 0.5 - np.arange(_LOGITS)) * _LOGIT_STEP / ONE))).astype("i2")


class Context(NamedTuple):
    maps: np.ndarray  # int16 (2, rows, columns): thousandths of person, and of head
    speakers: np.ndarray  # int32 (rows, columns): the flat index of the pixel of `votes` that speaks for each cell
    votes: np.ndarray  # int16 (pixels, 3): sheared, from every second cell to its body's centre, in VOTE_UNIT_M / ONE
    ups: np.ndarray  # int16 (rows, columns, 3): sheared, the up direction as seen from every sixteenth cell

    @classmethod
    def of(cls, grid: Grid, network: Network) -> "Context":
        fine, coarse = network(network_inputs(grid.depth, grid.focal)[None])
        maps = np.zeros((2, *grid.depth.shape), np.int16)
        speakers = np.full(grid.depth.shape, NO_SPEAKER, np.int32)
        answers = fine.reshape(-1, fine.shape[-1])
        person, head = np.empty((2, len(answers)), np.int16)
        _look_up_probabilities(fine[0], grid.depth, _PROBABILITIES, person, head)
        _spread_to_cells(person, head, grid.depth, maps, speakers)
        return cls(maps, speakers, answers[:, VOTE : VOTE + 3], coarse[0, ..., :3])


def network_inputs(depth: np.ndarray, focal: float) -> np.ndarray:
    """int16 (rows, columns, INPUTS) for a grid's depth. All are 0 in a hole, as they are outside the image."""
    inputs = np.empty((*depth.shape, INPUTS), np.int16)
    last_left, last_above = np.zeros((2, depth.shape[1]), np.float32)
    _fill_inputs(depth, np.float32(focal), last_left, last_above, inputs.reshape(len(depth), -1))
    return inputs


@kernel
def _fill_inputs(
    depth: np.ndarray, focal: np.float32, last_left: np.ndarray, last_above: np.ndarray, out: np.ndarray
) -> None:
    """Whether there is a reading, how near it is, and its slope and step from the left and from above.

    Steps reach over holes to the last reading, so that a shadow does not hide an outline. The two rows of last
    readings begin as 0.
    """
    rows, columns = depth.shape
    for v in range(rows):
        here, row = depth[v], out[v]
        last = np.uint16(0)
        for u in range(columns):
            last_left[u] = last
            last = here[u] if here[u] else last
        for u in range(columns):
            z = np.float32(here[u])
            seen = np.float32(ONE) * np.float32(z > 0)
            across = (z - last_left[u]) * np.float32(last_left[u] > 0)
            down = (z - last_above[u]) * np.float32(last_above[u] > 0)
            last_above[u] = z if z > 0 else last_above[u]
            half_slope_mm = np.float32(_HALF_SLOPE) / focal * z + np.float32(1)
            row[INPUTS * u] = np.int32(seen)
            row[INPUTS * u + 1] = np.int32(
                seen * (squashed(np.float32(_HALF_NEAR_MM), z) * np.float32(2) - np.float32(2))
            )
            row[INPUTS * u + 2] = np.int32(seen * squashed(across, half_slope_mm))
            row[INPUTS * u + 3] = np.int32(seen * squashed(down, half_slope_mm))
            row[INPUTS * u + 4] = np.int32(seen * squashed(across, np.float32(_HALF_STEP_MM)))
            row[INPUTS * u + 5] = np.int32(seen * squashed(down, np.float32(_HALF_STEP_MM)))


@inlined
def squashed(value: np.float32, half: np.float32) -> np.float32:
    """Between -2 and 2, and 1 where the value is `half`."""
    return np.float32(2) * value / (abs(value) + half)


@kernel
def _look_up_probabilities(
    fine: np.ndarray, depth: np.ndarray, table: np.ndarray, person: np.ndarray, head: np.ndarray
) -> None:
    """In thousandths, for each pixel of the fine result. A hole has none."""
    rows, columns = fine.shape[:2]
    for i in range(rows):
        for j in range(columns):
            pixel = uint64(i * columns + j)
            person[pixel] = _probability(table, fine[i, j, PERSON_LOGIT]) * (depth[2 * i, 2 * j] > 0)
            head[pixel] = uint64(person[pixel] * _probability(table, fine[i, j, HEAD_LOGIT])) // uint64(FULL)


@kernel
def _spread_to_cells(
    person: np.ndarray, head: np.ndarray, depth: np.ndarray, maps: np.ndarray, speakers: np.ndarray
) -> None:
    """The network answers for every second cell. One between them takes the answer of the nearest in depth."""
    fine_rows, fine_columns = (depth.shape[0] + 1) // 2, (depth.shape[1] + 1) // 2
    for v in range(depth.shape[0]):
        upper, lower = uint64(v // 2), uint64(min((v + 1) // 2, fine_rows - 1))
        here, above, below = depth[v], depth[2 * upper], depth[2 * lower]
        for j in range(fine_columns):
            left, right = uint64(j), uint64(min(j + 1, fine_columns - 1))
            a, b = upper * uint64(fine_columns) + left, upper * uint64(fine_columns) + right
            c, d = lower * uint64(fine_columns) + left, lower * uint64(fine_columns) + right
            if person[a] < _FAINTEST and person[b] < _FAINTEST and person[c] < _FAINTEST and person[d] < _FAINTEST:
                continue
            at_left, at_right = left + left, right + right
            for step in range(2):
                u = at_left + uint64(step)
                z = here[u] if u < len(here) else 0
                if z:
                    rank = min(_rank(z, above[at_left], a), _rank(z, below[at_left], c))
                    if step:
                        rank = min(rank, min(_rank(z, above[at_right], b), _rank(z, below[at_right], d)))
                    speaker = rank & _SPEAKER
                    speakers[v, u], maps[0, v, u], maps[1, v, u] = speaker, person[speaker], head[speaker]


@inlined
def _rank(z: int, speakers_z: int, speaker: uint64) -> uint64:
    """The distance in depth above the speaker's index, so that the least rank names the nearest."""
    return uint64(abs(np.int64(z) - np.int64(speakers_z))) << _SPEAKER_BITS | speaker


@inlined
def _probability(table: np.ndarray, logit: int) -> int:
    return table[min(max(logit // _LOGIT_STEP + _LOGITS // 2, 0), _LOGITS - 1)]
