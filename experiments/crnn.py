"""The convolutional-recursive network (Socher et al. 2012): k-means filters, then trees of random weights."""

import cv2
import numpy as np
from sklearn.cluster import MiniBatchKMeans
from sklearn.decomposition import PCA

from experiments.pictures import patches, sample_patches

SIDE, POOLED = 9, 27


class Crnn:
    """For one kind of image. The paper has 128 filters and 128 networks."""

    def __init__(
        self, images: list[np.ndarray], rng: np.random.Generator, filters: int = 64, networks: int = 64
    ) -> None:
        sample = _standardised(sample_patches([patches(image, SIDE, 2) for image in images], 30000, rng))
        pca = PCA().fit(sample)
        whitening = pca.components_.T / np.sqrt(pca.explained_variance_ + 0.1) @ pca.components_
        clusters = MiniBatchKMeans(filters, n_init=1, random_state=0).fit((sample - pca.mean_) @ whitening)
        self._mean, self._filters = pca.mean_, whitening @ clusters.cluster_centers_.T
        limit = np.sqrt(3 / (9 * filters))
        self._weights = rng.uniform(-limit, limit, (networks, 9 * filters, filters)).astype(np.float32)

    def __call__(self, image: np.ndarray) -> np.ndarray:
        responses = np.abs((_standardised(patches(image, SIDE)) - self._mean) @ self._filters).astype(np.float32)
        responses -= cv2.GaussianBlur(responses.mean(axis=2), (9, 9), 0)[..., None]
        contrast = np.sqrt(cv2.GaussianBlur(np.square(responses).mean(axis=2), (9, 9), 0))
        responses /= np.maximum(contrast, contrast.mean())[..., None]
        pooled = [
            cv2.resize(one, (POOLED, POOLED), interpolation=cv2.INTER_AREA) for one in responses.transpose(2, 0, 1)
        ]
        nodes, side = np.dstack(pooled)[None], POOLED
        while side > 1:  # each network merges 3x3 neighbours into a parent, with the same weights at every level
            side //= 3
            children = nodes.reshape(len(nodes), side, 3, side, 3, -1).swapaxes(2, 3)
            nodes = np.tanh(children.reshape(len(nodes), side * side, -1) @ self._weights)
        return nodes.ravel()


def _standardised(vectors: np.ndarray) -> np.ndarray:
    centred = vectors - vectors.mean(axis=-1, keepdims=True)
    return centred / np.sqrt(np.square(centred).mean(axis=-1, keepdims=True) + 1e-4)
