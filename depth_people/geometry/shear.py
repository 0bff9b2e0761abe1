"""Vectors as the networks give them: across the image at a constant depth, and along the line of sight.

At a place whose ray is (x, y, 1), the sheared (a, b, c) is (a + c·x, b + c·y, c) in the optical frame.
"""

import numpy as np


def shear(vectors: np.ndarray, rays: np.ndarray) -> np.ndarray:
    """Optical vectors (..., 3) as seen along rays (..., 3) whose z is 1."""
    sheared = vectors - vectors[..., 2:] * rays
    sheared[..., 2] = vectors[..., 2]
    return sheared
