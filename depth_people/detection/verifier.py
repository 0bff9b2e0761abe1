"""A small network that looks at each candidate, and says whether it is a person and how they stand."""

import math
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from depth_people.detection.judgement import Judgement, decode
from depth_people.detection.patches import COLUMNS, ROWS, Patches
from rc_detector import GROUP, HALVE, ONE, Network, Wiring, kernel

BUNDLED = Path(__file__).with_name("verifier.npz")
VERSION = 4
# The eyes look at the patch. The judge has their result in a row, with the facts after it.
EYES = (
    Wiring(0, 16, resize=HALVE),
    Wiring(1, 32, resize=HALVE),
    Wiring(2, 32, skip=2),
    Wiring(3, 48, resize=HALVE),
    Wiring(4, 48, skip=4),
    Wiring(5, 64, resize=HALVE),
)
JUDGE = Wiring(0, 128, kernel=1), Wiring(1, 128, kernel=1, skip=1), Wiring(2, 32, kernel=1, rectified=False)
FACTS = 14
JUDGE_INPUTS = ROWS // 16 * COLUMNS // 16 * EYES[-1].outputs + FACTS


class Verifier(NamedTuple):
    eyes: Network
    judge: Network

    @staticmethod
    @cache
    def load(path: Path = BUNDLED) -> "Verifier":
        with np.load(path) as arrays:
            parts = (
                {name.partition(".")[2]: arrays[name] for name in arrays if name.startswith(f"{part}.")}
                for part in Verifier._fields
            )
            return Verifier(*map(Network.from_arrays, parts))

    def save(self, path: Path, provenance: str) -> None:
        arrays = {
            f"{part}.{name}": array
            for part, network in self._asdict().items()
            for name, array in network.arrays().items()
        }
        np.savez_compressed(path, kind="verifier", format_version=VERSION, provenance=provenance, **arrays)  # type: ignore[arg-type]

    def __call__(self, patches: Patches, least_score: float = 0.0) -> dict[int, Judgement]:
        """By index, the judgement of each patch that has this score."""
        count = len(patches.settings)
        if not count:
            return {}
        (seen,) = self.eyes(patches.inputs())
        rows = np.zeros((count + -count % GROUP, JUDGE_INPUTS), np.int16)
        rows[:count, :-FACTS] = seen.reshape(count, -1)
        _fill_facts(patches.settings, rows)
        # As the pixels of images, so that they share each pass over the weights.
        (outputs,) = self.judge(rows.reshape(-1, 1, GROUP, JUDGE_INPUTS))
        return decode(outputs.reshape(len(rows), -1)[:count], patches.settings, least_score)


def read_provenance(path: Path) -> str:
    with np.load(path) as arrays:
        return str(arrays["provenance"])


def facts_of(settings: np.ndarray) -> np.ndarray:
    """What a patch does not show, as int16 (n, FACTS) of about unit size."""
    facts = np.empty((len(settings), FACTS), np.int16)
    _fill_facts(settings, facts)
    return facts


@kernel
def _fill_facts(settings: np.ndarray, rows: np.ndarray) -> None:
    """They go at the end of each row."""
    for k, setting in enumerate(settings):
        x, y, z, up = float(setting["ray_x"]), float(setting["ray_y"]), float(setting["depth_m"]), setting["up"]
        has_floor = not math.isnan(setting["camera_height_m"])
        height_m = setting["camera_height_m"] + z * (up[0] * x + up[1] * y + up[2]) if has_floor else 0.0
        values = (
            2 * math.log(z / 3),
            3 * math.log(z * setting["column_ray"] * COLUMNS),
            3 * math.log(z * setting["row_ray"] * ROWS / 1.5),
            math.log(setting["area"] / 0.1),
            10 * math.sqrt(float(setting["head_area"])),
            6 * (setting["person"] - 0.7),
            2 * x,
            2 * y,
            3 * (up[0] - x * up[2]),
            2 * (up[1] - y * up[2] + 1),
            3.0 * up[2],
            2.0 * has_floor,
            2 * (height_m - 0.8) * has_floor,
            2 * min(height_m, 0.4),
        )
        for fact, value in enumerate(values):
            rows[k, fact - FACTS] = ONE * max(min(value, 8.0), -8.0) if value == value else 0
