"""Histograms of oriented gradients (Dalal and Triggs 2005), and of oriented depths (Spinello and Arras 2011)."""

import cv2
import numpy as np

from experiments.pictures import Picture, patches

CELL, ORIENTATIONS = 8, 9


def hog(image: np.ndarray) -> np.ndarray:
    """Unsigned orientations, interpolated between bins and cells, in blocks of 2x2 cells with L2-Hys norms."""
    down, across = np.gradient(image)
    position = np.arctan2(down, across)[..., None] / np.pi * ORIENTATIONS - np.arange(ORIENTATIONS, dtype=np.float32)
    distance = np.abs((position + ORIENTATIONS / 2) % ORIENTATIONS - ORIENTATIONS / 2)
    votes = np.hypot(down, across)[..., None] * np.maximum(1 - distance, 0)
    tent = np.bartlett(2 * CELL + 1)
    blocks = patches(cv2.sepFilter2D(votes, -1, tent, tent)[CELL // 2 :: CELL, CELL // 2 :: CELL], 2)
    return _unit(np.minimum(_unit(blocks), 0.2)).ravel()


def hog_and_hod(picture: Picture, width: int) -> np.ndarray:
    """In a window of this width and twice the height. Without colour there is only HOD."""
    images = [picture.depth] + ([] if picture.colour is None else [picture.colour.mean(axis=2)])
    return np.concatenate(
        [hog(cv2.resize(image, (width, 2 * width), interpolation=cv2.INTER_AREA)) for image in images]
    )


def _unit(blocks: np.ndarray) -> np.ndarray:
    return blocks / np.sqrt(np.square(blocks).sum(axis=-1, keepdims=True) + 1e-3)
