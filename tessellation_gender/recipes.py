"""What to learn from and how: the paper's setting, and the one behind the bundled model."""

from dataclasses import dataclass, replace

import numpy as np

from tessellation_gender import features
from tessellation_gender.boosting import Boosting
from tessellation_gender.tessellation import blocks, distinct_voxels, regular_grid, tessellations


@dataclass(frozen=True, eq=False)
class Recipe:
    """The defaults are the paper's."""

    name: str
    voxels: np.ndarray
    features: tuple[int, ...] = tuple(range(9))
    boosting: Boosting = Boosting()  # noqa: RUF009 (frozen)
    spacing_m: float = 0.0
    normalised: bool = False  # the trees see shape at one stature, and the evidence of stature is added to theirs
    views: int = 1  # how often each cloud is learned; after the first, it is disturbed
    mirrored: bool = False  # every tree gets a twin that sees the mirror image

    def with_trees(self, trees: int | None) -> "Recipe":
        """The same with another number of trees, if one is given."""
        return replace(self, boosting=replace(self.boosting, trees=trees or self.boosting.trees))


def paper() -> Recipe:
    """500 stumps over the nine features of all of Algorithm 1's voxels, on every point."""
    return Recipe("paper", distinct_voxels(tessellations()))


def regular(side_m: float) -> Recipe:
    """The paper's baseline: one grid of cubes."""
    return Recipe(f"regular {side_m} m", regular_grid(side_m))


def scaled() -> Recipe:
    """Made to carry over to other sensors and people: no counts, one stature, and fine voxels from the chest up."""
    deep = ((-0.18, 0.26), (1,))  # hands held out in front stay outside
    head = blocks(deep, (np.arange(-4, 5) * 0.04, (2, 3, 4, 8)), (np.arange(1.34, 1.74, 0.03), (1, 2, 4)))
    across = (-0.4, -0.24, -0.2, -0.16, -0.12, -0.08, -0.04, 0.0, 0.04, 0.08, 0.12, 0.16, 0.2, 0.24, 0.4)
    body = blocks(deep, (across, (2, 4, 6, 10, 14)), (np.arange(0.68, 1.47, 0.06), (1, 3)))
    return Recipe(
        "scaled",
        distinct_voxels([head, body]),
        (features.COUNT_RATIO, features.RESIDUAL_PLANARITY, *range(features.MEAN_X, len(features.NAMES))),
        Boosting(1200, 6, 0.2, logistic=True, smoothing=10, search_columns=256, search_rows=16000),
        spacing_m=0.014,
        normalised=True,
        views=2,
        mirrored=True,
    )


RECIPES = {"scaled": scaled, "paper": paper}
