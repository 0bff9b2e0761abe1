"""PNG files."""

from pathlib import Path

import cv2
import numpy as np


def write_png(path: Path, pixels: np.ndarray) -> None:
    """Unlike cv2.imwrite, raises OSError with the cause."""
    path.write_bytes(cv2.imencode(".png", pixels)[1].tobytes())
