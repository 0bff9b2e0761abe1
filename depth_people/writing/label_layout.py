"""Places for labels in a picture, where they cover neither a head nor each other."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

_GAP = 3  # pixels between a label and what it stands beside
_GRID_STEPS = 40  # along each side of the picture, when no place beside the head is free


class Rectangle(NamedTuple):
    """In pixels; right and bottom are exclusive."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def centre(self) -> tuple[int, int]:
        return (self.left + self.right) // 2, (self.top + self.bottom) // 2

    def overlaps(self, other: "Rectangle") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )

    def distance_to(self, other: "Rectangle") -> float:
        """Between their nearest edges."""
        across = max(self.left - other.right, other.left - self.right, 0)
        down = max(self.top - other.bottom, other.top - self.bottom, 0)
        return math.hypot(across, down)


class LabelLayout:
    """Hands out places one at a time. Each is kept clear from then on."""

    def __init__(self, width: int, height: int, keep_clear: Sequence[Rectangle]) -> None:
        self._width = width
        self._height = height
        self._taken = list(keep_clear)

    def place(self, width: int, height: int, near: Rectangle) -> Rectangle | None:
        """A free place of this size, beside `near` or else as close as can be; None if there is none."""
        if width > self._width or height > self._height:
            return None
        free = (place for place in self._beside(near, width, height) if not any(map(place.overlaps, self._taken)))
        place = next(free, None) or self._nearest_on_grid(near, width, height)
        if place:
            self._taken.append(place)
        return place

    def _beside(self, near: Rectangle, width: int, height: int) -> Iterator[Rectangle]:
        """Above, below, to the right and to the left; each pushed into the picture."""
        centred = near.centre[0] - width // 2
        for left, top in (
            (centred, near.top - _GAP - height),
            (centred, near.bottom + _GAP),
            (near.right + _GAP, near.top),
            (near.left - _GAP - width, near.top),
        ):
            left = min(max(left, 0), self._width - width)
            top = min(max(top, 0), self._height - height)
            yield Rectangle(left, top, left + width, top + height)

    def _nearest_on_grid(self, near: Rectangle, width: int, height: int) -> Rectangle | None:
        lefts = np.linspace(0, self._width - width, _GRID_STEPS).astype(int)
        tops = np.linspace(0, self._height - height, _GRID_STEPS).astype(int)
        column, row = near.centre
        distances = np.hypot(lefts + width / 2 - column, tops[:, None] + height / 2 - row)
        for taken in self._taken:
            across = (lefts < taken.right) & (taken.left < lefts + width)
            down = (tops < taken.bottom) & (taken.top < tops + height)
            distances[down[:, None] & across] = np.inf
        best_row, best_column = np.unravel_index(distances.argmin(), distances.shape)
        if distances[best_row, best_column] == np.inf:
            return None
        left = int(lefts[best_column])
        top = int(tops[best_row])
        return Rectangle(left, top, left + width, top + height)
