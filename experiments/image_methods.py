"""The tessellation paper's rivals as methods for its protocol: a descriptor, then a linear SVM."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from sklearn.svm import SVC

from depth_people.datasets.dataset import Dataset
from depth_people.datasets.splits import split_by_subject
from depth_people.evaluation.gender_protocol import Method
from experiments.crnn import Crnn
from experiments.hmp import Hmp
from experiments.hog import hog_and_hod
from experiments.pictures import Picture, normals, picture

COSTS = (0.1, 1.0, 10.0, 100.0)
_DICTIONARY_PICTURES = 100


def image_methods(data: Dataset, seed: int) -> Iterator[Method]:
    """Colour is used if every cloud has it. Filters and dictionaries are learned once, without labels."""
    rng = np.random.default_rng(seed)
    pictures = [picture(data.stored(index)) for index in range(len(data))]
    coloured = all(one.colour is not None for one in pictures)
    pictures = pictures if coloured else [one._replace(colour=None) for one in pictures]
    sample = [pictures[index] for index in rng.permutation(len(pictures))[:_DICTIONARY_PICTURES]]

    def learned(kind: type, channels: list[Callable]) -> Callable[[Picture], np.ndarray]:
        channels = channels + [lambda one: one.colour] * coloured
        models = [(kind([channel(one) for one in sample], rng), channel) for channel in channels]
        return lambda one: np.concatenate([model(channel(one)) for model, channel in models])

    descriptors: dict[str, Callable[[Picture], np.ndarray]] = {
        "HOG 32x64": partial(hog_and_hod, width=32),
        "HOG 64x128": partial(hog_and_hod, width=64),
        "CRNN": learned(Crnn, [lambda one: one.depth]),
        "HMP": learned(Hmp, [lambda one: one.depth, lambda one: normals(one.depth)]),
    }
    for name, describe in descriptors.items():
        vectors = np.array([describe(one) for one in pictures], np.float32)
        vectors -= vectors.mean(axis=0)
        gram = vectors @ vectors.T
        name = f"{name}, {'colour and depth' if coloured else 'depth alone'}"
        yield partial(_linear_svm, name, data, gram / gram.diagonal().mean())


def _linear_svm(
    name: str, data: Dataset, gram: np.ndarray, train: np.ndarray, test: np.ndarray
) -> dict[str, np.ndarray]:
    """The cost is chosen on a third of the training people."""
    labels = data.labels

    def scores(cost: float, learn: np.ndarray, ask: np.ndarray) -> np.ndarray:
        svm = SVC(C=cost, kernel="precomputed", class_weight="balanced").fit(gram[np.ix_(learn, learn)], labels[learn])
        return svm.decision_function(gram[np.ix_(ask, learn)])

    inner, check = (train[rows] for rows in split_by_subject(data.take(train), 1 / 3, 0))
    best = max(COSTS, key=lambda cost: np.mean((scores(cost, inner, check) > 0) == labels[check]))
    return {name: scores(best, train, test)}
