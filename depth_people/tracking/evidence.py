"""When a body can be judged, and how the judgements of one track add up."""

import math
from dataclasses import dataclass

NO_FLOOR = "no floor"
SHORT = "a child, or seated"
NEAR = "too near"
FAR = "too far"
CUT_OFF = "cut off or hidden"
OFF = "gender is turned off"

NEAREST_M, FURTHEST_M, SHORTEST_M = 0.8, 6.0, 1.42
_LEAST_AREA_M2, _WHOLE_AREA_M2 = 0.09, 0.2  # of the head and the trunk: half of a small adult side on, and all


def obstacle(height_m: float | None, distance_m: float, upper_area_m2: float, at_edge: bool) -> str | None:
    """Why this view of a body can't be judged, or None if it can."""
    if height_m is None:
        return NO_FLOOR
    if distance_m < NEAREST_M:
        return NEAR
    if at_edge:
        return CUT_OFF
    if height_m < SHORTEST_M:
        return SHORT
    if upper_area_m2 < _LEAST_AREA_M2:
        return CUT_OFF
    return FAR if distance_m > FURTHEST_M else None


def label(p_second: float | None, classes: tuple[str, str], confidence: float) -> str:
    """The likelier class, given the probability of the second; "unknown" without one, or under `confidence`."""
    if p_second is not None and max(p_second, 1 - p_second) >= confidence:
        return classes[p_second > 0.5]
    return "unknown"


@dataclass
class Evidence:
    """A weighted mean of log-odds. Views of one body share most of their error, so many are little surer than one."""

    total: float = 0.0
    weight: float = 0.0
    seen_s: float = 0.0

    def add(self, log_odds: float, upper_area_m2: float, elapsed_s: float) -> None:
        weight = min(upper_area_m2 / _WHOLE_AREA_M2, 1.0) ** 2
        self.seen_s += elapsed_s if self.weight else 0.0
        self.total, self.weight = self.total + weight * log_odds, self.weight + weight

    def probability(self) -> float | None:
        if not self.weight:
            return None
        log_odds = self.total / self.weight * (1.25 - 0.25 * math.exp(-self.seen_s))  # fitted on simulated walks
        return 0.5 + 0.5 * math.tanh(log_odds / 2)
