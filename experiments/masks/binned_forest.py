"""The paper's forest (bagging, Gini, the root of the features at each node, no pruning) on features cut into 256 bins.

An exact forest spends its time sorting at every node. Counting bins in its place is what lets every trial run at the
paper's size. The boosting libraries count every feature at every node, and so gain nothing here.
"""

import time
from collections.abc import Iterator, Sequence

import numpy as np
from numba import njit

from depth_people.evaluation.mask_protocol import Image, PixelFeatures, TreeVerdict

BINS = 256
_PIXELS_FOR_EDGES = 4000
_AT_ONCE = 4  # features that are counted in one pass, so that their memory waits overlap; it divides 20 and 44
# A node sends a code above its threshold to `child + 1` and others to `child`; a leaf's `child` is 0. Its training
# pixels are those from `start` to `stop` of the tree's list.
NODE = np.dtype(
    [(name, np.int32) for name in ("feature", "threshold", "child", "start", "stop", "level")] + [("share", np.float32)]
)


class BinnedLearner:
    """The bins are quantiles over all images, and use no labels."""

    def __init__(self, images: Sequence[Image], features: PixelFeatures, labels: np.ndarray) -> None:
        each = -(-_PIXELS_FOR_EDGES // len(images))
        edges = _edges(np.concatenate([features(one.depth_mm, one.rows[:each], one.columns[:each]) for one in images]))
        self._codes = np.empty((len(edges), len(labels)), np.uint8)
        self._labels = labels
        start = 0
        for image in images:
            _encode(features(image.depth_mm, image.rows, image.columns), edges, self._codes, start)
            start += len(image.rows)

    def forest(self, test: np.ndarray, trees: int, seed: int) -> Iterator[TreeVerdict]:
        rng = np.random.default_rng(seed)
        train = np.flatnonzero(~test)
        held_out = np.ascontiguousarray(self._codes.compress(test, axis=1).T)
        for _ in range(trees):
            draws = np.bincount(rng.choice(train, len(train)), minlength=len(test))
            nodes = _grow(self._codes, self._labels, draws, int(len(self._codes) ** 0.5), rng.integers(2**31))
            start = time.thread_time()
            shares = _walk(nodes, held_out)
            yield TreeVerdict(shares, int(nodes["level"].max()), (len(nodes) + 1) // 2, time.thread_time() - start)


def _edges(sample: np.ndarray) -> np.ndarray:
    """float32 (features, BINS - 1). Zero, which empty regions make common, gets one bin and no share of the others."""
    edges = np.zeros((sample.shape[1], BINS - 1), np.float32)
    edges[:, 0] = -np.finfo(np.float32).tiny
    for row, values in zip(edges, np.sort(sample.T), strict=True):
        values = values[values != 0]
        if len(values):
            row[2:] = values[np.linspace(0, len(values) - 1, BINS - 3).astype(int)]
    return np.sort(edges)


@njit(cache=True, nogil=True)
def _encode(values: np.ndarray, edges: np.ndarray, codes: np.ndarray, start: int) -> None:
    """Write from column `start` on how many edges lie under each value: binary searches, all advancing in step."""
    column = np.empty(len(values), np.float32)
    for feature in range(len(edges)):
        limits, found = edges[feature], codes[feature, start : start + len(values)]
        for i in range(len(values)):
            column[i] = values[i, feature]
            found[i] = 0
        step = BINS // 2
        while step:
            ahead = limits[step - 1 :]
            for i in range(len(values)):
                found[i] += step * (ahead[found[i]] < column[i])
            step //= 2


@njit(cache=True, nogil=True)
def _grow(codes: np.ndarray, labels: np.ndarray, draws: np.ndarray, candidates: int, seed: int) -> np.ndarray:
    """The nodes of one tree, for a bag that holds each pixel `draws` times."""
    np.random.seed(seed)  # noqa: NPY002 (Numba's own state, one a thread)
    bag = np.flatnonzero(draws).astype(np.uint32)
    order = np.arange(len(codes))
    nodes = np.zeros(2 * len(bag), NODE)
    nodes[0]["stop"] = len(bag)
    index, count = 0, 1
    while index < count:
        node = nodes[index]
        index += 1
        pixels = bag[node["start"] : node["stop"]]
        classes, weights = labels[pixels].astype(np.uint8), draws[pixels].astype(np.int32)
        node["share"] = (classes * weights).sum() / weights.sum()
        if node["share"] == 0 or node["share"] == 1:
            continue
        feature, threshold = _best_split(codes, pixels, classes, weights, order, candidates)
        if feature < 0:
            continue
        above = codes[feature][pixels] > threshold
        pixels[:] = np.concatenate((pixels[~above], pixels[above]))
        node["feature"], node["threshold"], node["child"] = feature, threshold, count
        middle = node["stop"] - np.count_nonzero(above)
        low, high = nodes[count], nodes[count + 1]
        low["start"], low["stop"] = node["start"], middle
        high["start"], high["stop"] = middle, node["stop"]
        low["level"] = high["level"] = node["level"] + 1
        count += 2
    return nodes[:count]


@njit(cache=True, nogil=True)
def _best_split(
    codes: np.ndarray, pixels: np.ndarray, classes: np.ndarray, weights: np.ndarray, order: np.ndarray, candidates: int
) -> tuple[int, int]:
    """The best feature and threshold among random candidates; more are tried while none can split. -1 if none does."""
    histograms = np.empty((_AT_ONCE, 2, BINS), np.int32)
    best_purity, best_feature, best_threshold = 0.0, -1, 0
    for first in range(0, len(order), _AT_ONCE):
        if first >= candidates and best_feature >= 0:
            break
        for place in range(first, min(first + _AT_ONCE, len(order))):  # shuffle only as far as is needed
            other = np.random.randint(place, len(order))  # noqa: NPY002
            order[place], order[other] = order[other], order[place]
        features = order[min(first, len(order) - _AT_ONCE) :]
        _count(codes, features, pixels, classes, weights, histograms)
        for k in range(_AT_ONCE):
            purity, threshold = _best_threshold(histograms[k, 0], histograms[k, 1])
            if purity > best_purity:
                best_purity, best_feature, best_threshold = purity, features[k], threshold
    return best_feature, best_threshold


@njit(cache=True, nogil=True)
def _count(
    codes: np.ndarray,
    features: np.ndarray,
    pixels: np.ndarray,
    classes: np.ndarray,
    weights: np.ndarray,
    out: np.ndarray,
) -> None:
    """Fill the histograms (_AT_ONCE, class, bin) of the first features."""
    out[:] = 0
    columns = codes[features[0]], codes[features[1]], codes[features[2]], codes[features[3]]
    for i in range(len(pixels)):
        pixel, kind, weight = pixels[i], classes[i], weights[i]
        out[0, kind, columns[0][pixel]] += weight
        out[1, kind, columns[1][pixel]] += weight
        out[2, kind, columns[2][pixel]] += weight
        out[3, kind, columns[3][pixel]] += weight


@njit(cache=True, nogil=True, error_model="numpy")
def _best_threshold(negatives: np.ndarray, positives: np.ndarray) -> tuple[float, int]:
    """The purity (the count less the Gini impurity) of the best split, and its threshold midway between filled bins."""
    all_negative, all_positive = float(negatives.sum()), float(positives.sum())
    negative = positive = best = 0.0
    threshold, previous = 0, -1
    for code in range(BINS):
        if negatives[code] + positives[code] == 0:
            continue
        if previous >= 0:
            purity = _purity(negative, positive) + _purity(all_negative - negative, all_positive - positive)
            if purity > best:
                best, threshold = purity, (previous + code - 1) // 2
        negative += negatives[code]
        positive += positives[code]
        previous = code
    return best, threshold


@njit(inline="always")
def _purity(negative: float, positive: float) -> float:
    return (negative * negative + positive * positive) / (negative + positive)


@njit(cache=True, nogil=True)
def _walk(nodes: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """The share of positives in the leaf of each row of codes (pixels, features)."""
    shares = np.empty(len(codes))
    for i in range(len(codes)):
        node = nodes[0]
        while node["child"]:
            node = nodes[node["child"] + (codes[i, node["feature"]] > node["threshold"])]
        shares[i] = node["share"]
    return shares
