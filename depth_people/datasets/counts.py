"""Precision, recall and F1, added up over frames."""

from dataclasses import dataclass

import numpy as np


@dataclass
class Counts:
    right: int = 0  # both found and true
    found: int = 0
    true: int = 0

    def add(self, right: int, found: int, true: int) -> None:
        self.right += right
        self.found += found
        self.true += true

    def add_pixels(self, found: np.ndarray, true: np.ndarray, depth_mm: np.ndarray) -> None:
        """`found` and `true` are boolean images. Only pixels with a reading count."""
        has_reading = depth_mm > 0
        self.add(
            right=int(np.count_nonzero(found & true & has_reading)),
            found=int(np.count_nonzero(found & has_reading)),
            true=int(np.count_nonzero(true & has_reading)),
        )

    def measures(self) -> dict[str, float]:
        """Recall, precision and F1, leaving out any that would divide by zero."""
        divisors = {"recall": self.true, "precision": self.found, "f1": (self.found + self.true) / 2}
        return {name: self.right / divisor for name, divisor in divisors.items() if divisor}
