"""A random forest as flat arrays, run so that only the features on each path are computed."""

from typing import Any, NamedTuple

import numpy as np

from rc_detector.compiling import inlined, kernel
from rc_detector.stencils import FlatFeatures, feature_value

# A node sends a value above its threshold to `child + 1` and others to `child`. In a leaf, `child` is 0.
NODE = np.dtype([("threshold", np.float32), ("feature", np.uint32), ("child", np.uint32)])


class Forest(NamedTuple):
    features: np.ndarray  # FEATURE (features,)
    nodes: np.ndarray  # NODE (nodes,)
    votes: np.ndarray  # uint8 (nodes, 2): in 255ths, a leaf's share of person (body or head), and of head
    roots: np.ndarray  # uint32 (trees,)

    @classmethod
    def from_sklearn(cls, fitted: Any, features: np.ndarray) -> "Forest":
        """Convert a RandomForestClassifier that was fitted to these features, with labels among 0, 1 and 2."""
        counted = np.c_[fitted.classes_ > 0, fitted.classes_ == 2]
        all_nodes, all_votes, roots = [], [], [0]
        for tree in (estimator.tree_ for estimator in fitted.estimators_):
            splits = np.flatnonzero(tree.children_left > 0)
            order = np.r_[0, np.c_[tree.children_left[splits], tree.children_right[splits]].ravel()]
            place = np.argsort(order)
            nodes = np.zeros(len(order), NODE)
            threshold = tree.threshold[splits].astype(np.float32)  # rounded down, as values are float32 too
            threshold = np.where(
                threshold > tree.threshold[splits], np.nextafter(threshold, -np.float32(np.inf)), threshold
            )
            nodes["threshold"][place[splits]], nodes["feature"][place[splits]] = threshold, tree.feature[splits]
            nodes["child"][place[splits]] = roots[-1] + place[tree.children_left[splits]]
            shares = tree.value[order, 0] / tree.value[order, 0].sum(axis=1, keepdims=True)
            all_votes.append(np.rint(255 * shares @ counted).astype(np.uint8) * (nodes["child"] == 0)[:, None])
            all_nodes.append(nodes)
            roots.append(roots[-1] + len(nodes))
        return cls(features, np.concatenate(all_nodes), np.concatenate(all_votes), np.array(roots[:-1], np.uint32))

    def joined(self, other: "Forest") -> "Forest":
        """One forest with the trees of both."""
        nodes = other.nodes.copy()
        nodes["feature"] += len(self.features)
        nodes["child"][nodes["child"] > 0] += len(self.nodes)
        return Forest(
            features=np.concatenate([self.features, other.features]),
            nodes=np.concatenate([self.nodes, nodes]),
            votes=np.concatenate([self.votes, other.votes]),
            roots=np.concatenate([self.roots, other.roots + np.uint32(len(self.nodes))]),
        )

    def predict(
        self, integrals: np.ndarray, stencils: np.ndarray, probes: np.ndarray, margin: int, doubt_a_tree: float = 0.0
    ) -> np.ndarray:
        """float32 (probes, 2): the probability of person, and of head. `stencils` are of this forest's features.

        After n trees, a probe stops if one class has all but `doubt_a_tree` x (n - 1) of its votes.
        """
        out = np.zeros((len(probes), 2), np.float32)
        flat = FlatFeatures.of(integrals, stencils, margin)
        lists = np.empty((3, len(probes)), np.uint32)
        _predict(flat, probes, self.nodes, self.votes, self.roots, doubt_a_tree, lists, out)
        return out


@kernel
def _predict(
    flat: FlatFeatures,
    probes: np.ndarray,
    nodes: np.ndarray,
    votes: np.ndarray,
    roots: np.ndarray,
    doubt_a_tree: float,
    lists: np.ndarray,
    out: np.ndarray,
) -> None:
    """Move all probes down a tree one level at a time: no branch depends on the data, and memory waits overlap.

    `lists` is room for each probe's node, for the probes that are not at a leaf, and for those still in doubt.
    """
    at, moving, undecided = lists[0], lists[1], lists[2]
    asked = len(probes)
    for i in range(asked):
        undecided[i] = i
    for tree, root in enumerate(roots):
        for k in range(asked):
            at[undecided[k]], moving[k] = root, undecided[k]
        remaining = asked if nodes[root]["child"] else 0
        while remaining:
            for k in range(remaining):
                i = moving[k]
                node = nodes[at[i]]
                found = feature_value(flat, probes, i, node["feature"])
                at[i] = node["child"] + (found > node["threshold"])
            kept = 0
            for k in range(remaining):
                moving[np.uint64(kept)] = moving[k]
                kept += nodes[at[moving[k]]]["child"] != 0
            remaining = kept
        asked = _tally(votes, at, undecided[:asked], tree + 1, doubt_a_tree, out)


@inlined
def _tally(
    votes: np.ndarray, at: np.ndarray, undecided: np.ndarray, trees: int, doubt_a_tree: float, out: np.ndarray
) -> int:
    """Take a tree's leaves into the running means. The probes still in doubt go to the front; returns their number."""
    kept, share, doubt_needed = 0, np.float32(1 / trees), np.float32(doubt_a_tree * (trees - 1))
    for i in undecided:
        person = out[i, 0] = out[i, 0] + share * (np.float32(votes[at[i], 0] / 255) - out[i, 0])
        head = out[i, 1] = out[i, 1] + share * (np.float32(votes[at[i], 1] / 255) - out[i, 1])
        undecided[kept] = i
        doubt = max(min(np.float64(person), min(1 - person + head, 1 - head)), 0.0)
        kept += 1 if doubt >= doubt_needed else 0
    return kept
