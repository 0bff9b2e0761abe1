"""Faults put into training images at random, so that a network relies on nothing that only simulated depth has."""

import cv2
import numpy as np
from numpy.random import Generator


def spoil(depth_mm: np.ndarray, is_person: np.ndarray, rng: Generator) -> np.ndarray:
    """A uint16 image of about a grid's size with more noise and more holes."""
    depth = depth_mm.astype(np.float32)
    if rng.random() < 0.5:
        growing = depth * (depth * 1e-6 * rng.uniform(0, 2.5) + 1e-3 * rng.uniform(0, 3))
        depth += growing * _noise(depth.shape, rng.choice([1, 2, 4]), rng)
    if rng.random() < 0.25:
        depth *= _noise(depth.shape, rng.uniform(2, 9), rng) < rng.uniform(1.2, 2.5)
    if rng.random() < 0.12:  # everything is eaten away from its outline, the further the more
        outline = cv2.morphologyEx(depth, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > 0.15 * depth
        depth *= ~outline | (_noise(depth.shape, 3, rng) > depth / 4000 - rng.uniform(0, 1.5))
    if rng.random() < 0.08:
        depth *= depth < rng.uniform(3500, 9000)
    if rng.random() < 0.04 and is_person.any():  # a person cut out of the background
        depth *= is_person
    elif rng.random() < 0.06:
        depth *= _window(is_person, rng)
    return depth.clip(0, 65535).astype(np.uint16)


def _noise(shape: tuple[int, ...], grain: float, rng: Generator) -> np.ndarray:
    coarse = rng.standard_normal((int(shape[0] / grain) + 1, int(shape[1] / grain) + 1), np.float32)
    return cv2.resize(coarse * (1.4 if grain > 1 else 1), shape[::-1], interpolation=int(grain > 1))


def _window(is_person: np.ndarray, rng: Generator) -> np.ndarray:
    """A rectangle, round somebody if there is anybody."""
    places = np.argwhere(is_person)
    row, column = places[rng.integers(len(places))] if len(places) else rng.integers(is_person.shape)
    up, down, left, right = rng.integers((15, 15, 8, 8), (70, 70, 40, 40))
    window = np.zeros(is_person.shape, bool)
    window[max(row - up, 0) : row + down, max(column - left, 0) : column + right] = True
    return window
