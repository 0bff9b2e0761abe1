import numpy as np
import pytest

from depth_people.evaluation.identity import Pairing, count_identities, identity_scores


def muddled(seed):
    """Three people who come and go, and whose ids are now and then swapped or renewed."""
    rng, ids, frames = np.random.default_rng(seed), [1, 2, 3], []
    for index in range(60):
        if index % 17 == 16:
            ids = [ids[1], ids[0], index]
        true, found = (np.flatnonzero(rng.random(3) < 0.8) for _ in range(2))
        likeness = np.where(true[:, None] == found, 1, 0.4) * rng.uniform(0.4, 1, (len(true), len(found)))
        frames.append(Pairing(true.tolist(), [ids[k] for k in found], likeness))
    return frames


def test_the_scores_are_those_that_trackeval_gives():
    scores = identity_scores(count_identities(muddled(0)) + count_identities(muddled(1)))
    assert scores == pytest.approx({"idf1": 0.34375, "hota": 0.283312}, abs=1e-6)  # by trackeval 1.3.0


def test_nobody_found_scores_nothing():
    assert identity_scores(count_identities([Pairing([1], [], np.empty((1, 0)))])) == {"idf1": 0, "hota": 0}
