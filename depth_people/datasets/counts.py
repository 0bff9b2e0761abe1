"""Precision, recall and F1, added up over frames."""

from dataclasses import dataclass

import numpy as np


@dataclass
class Counts:
    right: int = 0
    found: int = 0
    true: int = 0

    def add(self, right: int, found: int, true: int) -> None:
        self.right, self.found, self.true = self.right + right, self.found + found, self.true + true

    def add_pixels(self, found: np.ndarray, true: np.ndarray, depth_mm: np.ndarray) -> None:
        """Only pixels with a reading count."""
        seen = depth_mm > 0
        self.add(*(int(np.count_nonzero(pixels & seen)) for pixels in (found & true, found, true)))

    def measures(self) -> dict[str, float]:
        """Those that the counts define."""
        shares = {"recall": self.true, "precision": self.found, "f1": (self.found + self.true) / 2}
        return {name: self.right / whole for name, whole in shares.items() if whole}
