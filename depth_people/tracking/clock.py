"""The time between frames, from stamps that may repeat, jump or go back."""

import math

from depth_people.errors import InputError

NOMINAL_S = 1 / 30
_JITTER_S = 0.25


class Clock:
    def __init__(self) -> None:
        self._last: float | None = None

    def tick(self, stamp: float) -> float | None:
        """Seconds since the last frame; None if time went back, as when a bag loops. A stuck stamp is one frame."""
        if not math.isfinite(stamp):
            raise InputError(f"a stamp is a number of seconds, not {stamp}")
        last, self._last = self._last, stamp
        if last is None or stamp < last - _JITTER_S:
            return None
        return stamp - last if stamp > last else NOMINAL_S
