"""Finding a stream's unit and which way is up, where no setting says, on few enough frames to cost nothing."""

from collections import deque
from dataclasses import replace

import numpy as np

from depth_people.sensor.frame import Frame
from depth_people.sensor.judge import Correction, Judge, Ruling, rescaled
from depth_people.sensor.view import View

_LONGEST_WAIT = 150  # frames; the wait doubles up to this while the checks find nothing
_SHORT_WAIT = 3  # after a check that found something
_WAIT_FOR_CHANGE = 10
_RULINGS_KEPT, _RULINGS_TO_AGREE = 5, 3  # over a long stream, a single odd ruling is bound to come
_THUMBNAIL_STEP = 16
_CHANGED_DEPTH, _CHANGED_SHARE = 0.15, 0.01
_MOUNTINGS = {1: "on its side", 2: "upside down", 3: "on its side"}


class Examiner:
    """Checks the first frame, and then ever fewer of those that show something new, until one settles it.

    If it `may_change` its correction in mid-stream it does; otherwise a late finding is only a warning.
    """

    def __init__(self, judge: Judge, may_change: bool) -> None:
        self._judge = judge
        self._may_change = may_change
        self._stream: tuple[object, ...] = ()
        self._restart()

    def corrected(self, frame: Frame, view: View, may_turn: bool) -> tuple[Frame, int]:
        """The frame in millimetres, with any note or warning, and the clockwise quarter turns that it still needs.

        `view` is the one that the frame would get unexamined.
        """
        may_turn = may_turn and not frame.upright_known
        stream = frame.frame_id, frame.depth.shape, frame.unit_known, may_turn
        if stream != self._stream:
            self._stream = stream
            self._restart()
        if not self._is_settled and (may_turn or not frame.unit_known):
            self._wait -= 1
            if self._wait <= 0:
                self._check(frame, view, may_turn)
        if self._notes or self._warnings:
            frame = replace(
                frame,
                depth=rescaled(frame.depth, self._correction.scale),
                notes=frame.notes + self._notes,
                warnings=frame.warnings + self._warnings,
            )
        return frame, self._correction.turns

    def _restart(self) -> None:
        self._correction = Correction()
        self._is_settled = False
        self._notes: tuple[str, ...] = ()
        self._warnings: tuple[str, ...] = ()
        self._rulings: deque[Ruling | None] = deque(maxlen=_RULINGS_KEPT)
        self._thumbnail: np.ndarray | None = None
        self._checks = 0
        self._wait = 0

    def _check(self, frame: Frame, view: View, may_turn: bool) -> None:
        thumbnail = frame.depth[::_THUMBNAIL_STEP, ::_THUMBNAIL_STEP].astype(np.float32)
        if not thumbnail.any():  # a sensor that is starting
            return
        if self._thumbnail is not None and not self._is_following_up() and not _differ(thumbnail, self._thumbnail):
            self._wait = min(self._checks, _WAIT_FOR_CHANGE)
            return
        self._thumbnail = thumbnail
        depth = view.apply(rescaled(frame.depth, self._correction.scale))
        may_scale = not frame.unit_known and self._correction.scale == 1
        ruling = self._judge.ruling(depth, view.camera, may_turn, may_scale)
        self._rulings.append(ruling)
        if ruling:
            self._weigh(ruling)
        self._wait = _SHORT_WAIT if self._is_following_up() else min(2**self._checks, _LONGEST_WAIT)
        self._checks = min(self._checks + 1, _LONGEST_WAIT)

    def _is_following_up(self) -> bool:
        return any(self._rulings) and not self._warnings

    def _weigh(self, ruling: Ruling) -> None:
        best = ruling.corrections[0]
        is_first = self._checks == 0
        if best == Correction():
            self._is_settled = True
            self._warnings = ()
        elif is_first or sum(best in other.corrections for other in self._rulings if other) >= _RULINGS_TO_AGREE:
            if ruling.is_sure and (is_first or self._may_change):
                self._adopt(best)
            else:
                self._warnings = (_doubt(ruling),)

    def _adopt(self, correction: Correction) -> None:
        """A unit can be settled without people, and which way is up then still has to be."""
        self._correction = Correction(correction.turns, correction.scale * self._correction.scale)
        self._is_settled = correction.turns != 0
        self._rulings.clear()
        self._warnings = ()
        if correction.scale != 1:
            self._notes += (f"the depth is read with a unit of {correction.scale:g} mm (see depth_unit_m)",)
        if correction.turns:
            mounting = _MOUNTINGS[correction.turns]
            self._notes += (f"the camera is {mounting}, so rotation_deg is taken as {90 * correction.turns}",)


def _differ(first: np.ndarray, second: np.ndarray) -> bool:
    """Holes flicker, so they count only if nearly all of one image is a hole, as when a sensor starts."""
    nearer = np.minimum(first, second)
    changed = np.count_nonzero((nearer > 0) & (np.abs(first - second) > _CHANGED_DEPTH * nearer))
    return bool(changed > _CHANGED_SHARE * first.size or np.count_nonzero(first) > 2 * np.count_nonzero(nearer))


def _doubt(ruling: Ruling) -> str:
    if turns := ruling.corrections[0].turns:
        return (
            f"the camera seems to be {_MOUNTINGS[turns]}: set rotation_deg (--rotation-deg) to {90 * turns}, "
            "or upright (--upright) if it is not"
        )
    usual = "0.01 for centimetres" if ruling.corrections[0].scale > 1 else "0.0002 (TUM), 0.00025 or 0.0001"
    return (
        "the unit seems not to be a millimetre: set depth_unit_m (--depth-unit-m) to the metres in one unit, "
        f"such as {usual}, or to 0.001 if it is"
    )
