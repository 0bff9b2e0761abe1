"""When a body can be judged, and how the judgements of one track add up."""

import math
from dataclasses import dataclass, field

from depth_people.detection.bodies import Body

NO_FLOOR = "no floor"
SHORT = "a child, or seated"
NEAR = "too near"
FAR = "too far"
CUT_OFF = "cut off or hidden"
OFF = "gender is turned off"

NEAREST_M, FURTHEST_M, SHORTEST_M = 0.8, 6.0, 1.42
_LEAST_AREA_M2, _WHOLE_AREA_M2 = 0.09, 0.2  # of the head and the trunk: half of a small adult side on, and all
_MEMORY_S = 5.0
_FRESH_MEMORY_S = 0.6
_SETTLED_WEIGHT, _SETTLED_PERIOD_S = 3.0, 0.25  # with this many good views, a track is scored only this often
_WEIGHT_TO_COMPARE = 1.5  # of the fresh views, before they can bear out or overturn the older ones
_CONTRADICTION = 4.0  # log-odds between two means of opposite sign
_POOLED_GAIN = 0.25  # the mean of many views deserves this much more confidence than one; fitted on simulated walks


def reason_not_to_judge(body: Body, posture: str, stature_m: float) -> str | None:
    """Why this view of a body can't be judged, or None if it can."""
    if posture != "standing":
        return SHORT
    if body.head[2] < NEAREST_M:
        return NEAR
    if body.at_edge or not body.head_visible:
        return CUT_OFF
    if stature_m < SHORTEST_M:
        return SHORT
    if body.upper_area_m2 < _LEAST_AREA_M2:
        return CUT_OFF
    return FAR if body.head[2] > FURTHEST_M else None


def label(p_second: float | None, classes: tuple[str, str], confidence: float) -> str:
    """The likelier class, given the probability of the second; "unknown" without one, or under `confidence`."""
    if p_second is not None and max(p_second, 1 - p_second) >= confidence:
        return classes[p_second > 0.5]
    return "unknown"


@dataclass
class _Mean:
    """Weighted, of log-odds."""

    total: float = 0.0
    weight: float = 0.0

    @property
    def value(self) -> float:
        return self.total / self.weight

    def add(self, total: float, weight: float, kept: float = 1.0) -> None:
        self.total = kept * self.total + total
        self.weight = kept * self.weight + weight

    def contradicts(self, other: "_Mean") -> bool:
        return self.value * other.value < 0 and abs(self.value - other.value) > _CONTRADICTION


@dataclass
class Evidence:
    """The log-odds of a track's shape. Views of one body share most of their error, so they are averaged, not added."""

    _pooled: _Mean = field(default_factory=_Mean)
    _fresh: _Mean = field(default_factory=_Mean)
    _earlier: _Mean | None = None  # from before a gap
    _seen_s: float = 0.0
    _unscored_s: float = 0.0

    @property
    def is_due(self) -> bool:
        """Whether another view is worth scoring."""
        return self._pooled.weight < _SETTLED_WEIGHT or self._unscored_s >= _SETTLED_PERIOD_S

    def wait(self, seconds: float) -> None:
        self._unscored_s += seconds

    def add(self, log_odds: float, upper_area_m2: float) -> None:
        """Older views fade as new ones come, and are dropped if the new ones contradict them."""
        weight = min(upper_area_m2 / _WHOLE_AREA_M2, 1.0) ** 2
        self._seen_s += self._unscored_s if self._pooled.weight else 0.0
        self._pooled.add(weight * log_odds, weight, math.exp(-self._unscored_s / _MEMORY_S))
        self._fresh.add(weight * log_odds, weight, math.exp(-self._unscored_s / _FRESH_MEMORY_S))
        self._unscored_s = 0.0
        if self._fresh.weight < _WEIGHT_TO_COMPARE:
            return
        if self._earlier and self._earlier.value * self._fresh.value > 0:
            self._pooled.add(self._earlier.total, self._earlier.weight)
        self._earlier = None
        if self._fresh.contradicts(self._pooled):
            self._pooled = _Mean(self._fresh.total, self._fresh.weight)
            self._seen_s = 0.0

    def set_aside(self) -> None:
        """After a gap, what was known counts again only once fresh views agree with it."""
        if self._pooled.weight:
            self._earlier = self._earlier or self._pooled
        self._pooled = _Mean()
        self._fresh = _Mean()

    def probability(self, stature_log_odds: float = 0.0) -> float | None:
        if not self._pooled.weight:
            return None
        gain = 1 + _POOLED_GAIN * (1 - math.exp(-self._seen_s))
        return 0.5 + 0.5 * math.tanh((gain * self._pooled.value + stature_log_odds) / 2)
