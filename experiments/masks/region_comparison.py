"""The paper's Region Comparison features, with other readings of its 11 types and the changes that we try."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from experiments.masks.pixel_comparison import FAR_MM, REACH_PX
from rc_detector.features import PAPER_LARGEST_SIDE, TYPES, feature
from rc_detector.stencils import compute, make_stencils

Square = tuple[float, float, float]  # column and row of its centre in units of its side, and its sign
Types = tuple[tuple[Square, ...], ...]
PAIRS, LINES, BLOCKS = TYPES[:4], TYPES[4:8], TYPES[8:]
_SCALES = np.geomspace(1, 0.1, 25)  # steps of a tenth


def with_signs(types: Types, signs: tuple[int, ...]) -> Types:
    return tuple(tuple((u, v, sign) for (u, v, _), sign in zip(squares, signs, strict=True)) for squares in types)


# The figure of the types is missing from our copy of the paper. These also fit its text.
ALTERNATING_LINES = PAIRS + with_signs(LINES, (1, -1, 1, -1)) + BLOCKS
STEP_LINES = PAIRS + with_signs(LINES, (1, 1, -1, -1)) + BLOCKS
CROSSES = (
    *PAIRS,
    *LINES,
    BLOCKS[0],
    ((-1, 0, 1), (1, 0, 1), (0, -1, -1), (0, 1, -1)),
    ((-1, -1, 1), (1, 1, 1), (1, -1, -1), (-1, 1, -1)),
)


@dataclass(frozen=True)
class RegionComparison:
    """Called with depth, rows and columns, it gives float32 (pixels, features). By default it is `paper_table`."""

    types: Types = TYPES
    holes_far: bool = False  # else a hole, and all beyond the image, sums as zero
    full_size_mm: float | None = None  # beyond this depth the squares shrink; None keeps their size in pixels
    scattered: bool = False  # the squares lie at random in the search area, and not side by side round the pixel

    def __call__(self, depth_mm: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        image = depth_mm
        if self.holes_far:  # as many squares are added as taken away, so counting from FAR_MM only changes the sign
            image = (FAR_MM - np.minimum(depth_mm, FAR_MM)) * (depth_mm > 0)
        integral = cv2.integral(np.pad(image, PAPER_LARGEST_SIDE), sdepth=cv2.CV_64F)
        wrapped = integral.astype(np.int64).astype(np.int32)  # the differences of wrapped sums are still right
        probes = np.column_stack([columns, rows, self._scale_indices(depth_mm[rows, columns])]).astype(np.int32)
        return compute(wrapped[None], self._stencils, probes, PAPER_LARGEST_SIDE)

    def _scale_indices(self, depths_mm: np.ndarray) -> np.ndarray:
        if self.full_size_mm is None:
            return np.zeros(len(depths_mm))
        wanted = self.full_size_mm / np.where(depths_mm > 0, depths_mm, FAR_MM if self.holes_far else 1)
        return np.abs(_SCALES - wanted[:, None]).argmin(axis=1)

    @cached_property
    def _stencils(self) -> np.ndarray:
        rng = np.random.default_rng(0)
        features = []
        for side in range(1, PAPER_LARGEST_SIDE + 1):
            for squares in self.types:
                centres = side * np.array(squares)[:, :2]
                if self.scattered:
                    centres = (REACH_PX - side / 2) * rng.uniform(-1, 1, centres.shape)
                    centres[0] *= len(features) % 2  # every other feature has a square on the pixel, as PC's do
                signs = [sign for _, _, sign in squares]
                features.append(feature(0, [(u, v, side, sign) for (u, v), sign in zip(centres, signs, strict=True)]))
        return make_stencils(np.concatenate(features), _SCALES, PAPER_LARGEST_SIDE)
