import numpy as np
import pytest

from depth_people.tracking import evidence
from depth_people.tracking.clock import NOMINAL_S, Clock
from depth_people.tracking.tracks import Tracker


def step(tracker, *heads, dt=1 / 15):
    return tracker.update(np.array(heads, float).reshape(-1, 3), np.full(len(heads), 1.7), dt, 1.5)


def test_ids_survive_a_crossing_in_which_one_is_hidden():
    tracker, rng = Tracker(), np.random.default_rng(0)
    for x in np.arange(-1.5, 1.5, 1 / 15):
        heads = rng.normal([(x, 0, 3), (-x, 0, 3.45)], 0.02)[: 1 if abs(x) < 0.3 else 2]
        tracks = step(tracker, *heads)
        assert [track.id for track in tracks] == [1, 2][: len(heads)]
    np.testing.assert_allclose([track.velocity for track in tracks], [(1, 0, 0), (-1, 0, 0)], atol=0.15)


def test_nothing_outlives_a_track_and_its_id_is_not_used_again():
    tracker = Tracker()
    for _ in range(10):
        step(tracker, (0, 0, 3))[0].evidence.add(3.0, 0.3, 0.1)
    for _ in range(25):
        step(tracker)
    assert not tracker.tracks
    (track,) = step(tracker, (0, 0, 3))
    assert track.id == 2 and track.evidence.probability() is None


def test_evidence_favours_whole_views_and_does_not_run_away():
    pooled = evidence.Evidence()
    pooled.add(1.0, 0.3, 0.0)
    assert pooled.probability() == pytest.approx(1 / (1 + np.exp(-1)))
    pooled.add(-2.0, 0.1, 0.03)
    assert pooled.probability() > 0.5
    for _ in range(1000):
        pooled.add(1.0, 0.3, 0.03)
    assert 0.75 < pooled.probability() < 0.93


@pytest.mark.parametrize(
    ("view", "reason"),
    [
        ((1.7, 2.0, 0.3, False), None),
        ((None, 2.0, 0.3, False), evidence.NO_FLOOR),
        ((1.25, 2.0, 0.3, False), evidence.SHORT),
        ((1.7, 0.7, 0.3, False), evidence.NEAR),
        ((1.7, 7.0, 0.3, False), evidence.FAR),
        ((1.7, 2.0, 0.05, False), evidence.CUT_OFF),
        ((1.7, 2.0, 0.3, True), evidence.CUT_OFF),
    ],
)
def test_what_stops_a_judgement(view, reason):
    assert evidence.obstacle(*view) == reason


def test_the_clock_copes_with_bad_stamps():
    clock = Clock()
    assert [clock.tick(stamp) for stamp in (5.0, 5.5, 5.5, 5.4, 1.0)] == [None, 0.5, NOMINAL_S, NOMINAL_S, None]
    with pytest.raises(ValueError, match="stamp"):
        clock.tick(float("nan"))
