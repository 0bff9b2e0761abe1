"""Hierarchical matching pursuit (Bo, Ren and Fox 2012): two layers of sparse codes, max-pooled in pyramids."""

import numpy as np

from experiments.pictures import patches, sample_patches

SIDE, STEP = 5, 2


def matching_pursuit(vectors: np.ndarray, atoms: np.ndarray, sparsity: int) -> np.ndarray:
    """Orthogonal matching pursuit for all `vectors` at once: codes (vectors, atoms) with `sparsity` entries each."""
    gram, projections = atoms @ atoms.T, vectors @ atoms.T
    codes, chosen = np.zeros_like(projections), np.empty((len(vectors), 0), int)
    for size in range(1, sparsity + 1):
        fit = np.abs(projections - codes @ gram)
        np.put_along_axis(fit, chosen, -1, axis=1)
        chosen = np.column_stack([chosen, fit.argmax(axis=1)])
        among = gram[chosen[:, :, None], chosen[:, None, :]] + 1e-6 * np.eye(size, dtype=gram.dtype)
        amounts = np.linalg.solve(among, np.take_along_axis(projections, chosen, axis=1)[..., None])
        np.put_along_axis(codes, chosen, amounts[..., 0], axis=1)
    return codes


def k_svd(vectors: np.ndarray, size: int, sparsity: int, rounds: int = 6) -> np.ndarray:
    """A dictionary of unit atoms, each refitted to its users' residual by one step of the power method."""
    atoms = _unit(vectors[:size])
    for _ in range(rounds):
        codes = matching_pursuit(vectors, atoms, sparsity)
        residual = vectors - codes @ atoms
        for atom, amounts in zip(atoms, codes.T, strict=True):
            users = np.flatnonzero(amounts)
            if len(users):
                without = residual[users] + np.outer(amounts[users], atom)
                atom[:] = _unit(amounts[users] @ without)
                residual[users] = without - np.outer(without @ atom, atom)
    return atoms


class Hmp:
    """For one kind of image. The paper has 75 or 150 atoms in the first layer, and 500 or 1,000 in the second."""

    def __init__(self, images: list[np.ndarray], rng: np.random.Generator, atoms: tuple[int, int] = (48, 200)) -> None:
        self._first = k_svd(sample_patches([_pixels(image) for image in images], 15000, rng), atoms[0], 4)
        regions = [_regions(_encode(_pixels(image), self._first, 4)) for image in images]
        self._second = k_svd(sample_patches(regions, 8000, rng), atoms[1], 6)

    def __call__(self, image: np.ndarray) -> np.ndarray:
        first = _encode(_pixels(image), self._first, 4)
        second = _encode(_regions(first), self._second, 6)
        return np.concatenate([_unit(_pyramid(first, (1, 2, 4, 8))), _unit(_pyramid(second, (1, 2, 3)))])


def _pixels(image: np.ndarray) -> np.ndarray:
    squares = patches(image, SIDE, STEP)
    return squares - squares.mean(axis=-1, keepdims=True)


def _encode(grid: np.ndarray, atoms: np.ndarray, sparsity: int) -> np.ndarray:
    codes, filled = np.zeros((*grid.shape[:2], len(atoms)), np.float32), grid.any(axis=-1)
    codes[filled] = np.abs(matching_pursuit(grid[filled], atoms, sparsity))
    return codes


def _regions(codes: np.ndarray) -> np.ndarray:
    """The second layer's input: the first's codes in squares of 16 pixels, pooled 2x2 and whole."""
    quarters = np.lib.stride_tricks.sliding_window_view(codes, (4, 4), axis=(0, 1))[::2, ::2].max(axis=(3, 4))
    four = [quarters[:-2, :-2], quarters[:-2, 2:], quarters[2:, :-2], quarters[2:, 2:]]
    pooled = np.dstack([*four, np.max(four, axis=0)])
    return pooled / np.sqrt(np.square(pooled).sum(axis=-1, keepdims=True) + 1e-3)


def _pyramid(codes: np.ndarray, levels: tuple[int, ...]) -> np.ndarray:
    cells = []
    for level in levels:
        rows, columns = (np.arange(level) * length // level for length in codes.shape[:2])
        cells.append(np.maximum.reduceat(np.maximum.reduceat(codes, rows), columns, axis=1).ravel())
    return np.concatenate(cells)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12)
