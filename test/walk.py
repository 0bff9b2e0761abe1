"""The bundled, simulated recording as test material."""

from contextlib import closing
from functools import cache

import numpy as np
import pytest

from depth_people.data import DEMO_BAG
from depth_people.pipeline import Pipeline
from depth_people.reading.recording import Recording
from depth_people.settings import Decoding, Selection


@cache
def frames():
    with closing(Recording(DEMO_BAG, Decoding(), Selection())) as recording:
        return list(recording.frames(pytest.fail))


@cache
def still():
    """Depth, camera and the pipeline's own result, for a frame in which the three people are well apart."""
    frame = frames()[43]
    result = Pipeline(frame.lens.camera).process(frame.depth)
    assert len(result.people) == 3
    return frame.depth, frame.lens.camera, result


def assert_same_places(found, expected, within_m=0.05):
    """One found position for each expected one, in any order."""
    assert len(found) == len(expected)
    distances = np.linalg.norm(np.array(found)[:, None] - np.array(expected), axis=2)
    assert distances.min(axis=0).max() < within_m and distances.min(axis=1).max() < within_m
