"""A floor from TF or the user is a prior: it holds until the depth clearly shows another."""

import math

from depth_people.geometry.floor import Floor, FloorEstimate
from depth_people.geometry.vectors import angle_deg

_HIGHEST_M = 15.0
_STEEPEST_LOOK_UP_DEG = 60.0
_HEIGHT_SD_M, _SLOPE_SD = 0.03, 0.012  # of a mounting that nothing bears out
_MARGIN_M, _SIGMAS = 0.035, 3.0  # floors differ clearly by more than the first plus this many standard deviations
_TILTED_DEG = 2.5  # a smaller angle is not named as the mistake
_SLIGHT_DEG = 15.0
_FURNITURE_M = 0.35  # a plane this far above the given floor may be a bed or a desk
_WALL_DEG = 70.0
_SAME_HEIGHT_M = 0.15
_PATIENCE_S = 1.0  # a floor that has been borne out is overruled only after this long, since TF may lag
_JUMP_M, _JUMP_DEG = 0.05, 10.0  # a given floor that moves more between two frames is a new one


def has_no_pitch(given: Floor) -> bool:
    """Whether only a height was given, which leaves the camera exactly level."""
    return given.source == "given" and given.up[1] < -1 + 1e-12


def impossibility(given: Floor) -> str | None:
    """Why this can't be the floor, if it can't."""
    if given.height_m > _HIGHEST_M:
        return (
            f"{_name(given)} is not used: it puts the camera over {_HIGHEST_M:.0f} m up. Its height must be in metres"
        )
    if given.pitch_down_deg < -_STEEPEST_LOOK_UP_DEG:
        advice = "check that the image's frame has z forward" if given.source == "tf" else "pitch counts downward"
        return f"{_name(given)} is not used: it has the camera look at the ceiling; {advice}"
    return None


class GivenFloor:
    """Compares each frame's given floor with what is seen, and remembers the outcome while nothing is."""

    def __init__(self) -> None:
        self.warning: str | None = None  # worded once, so that it stays the same from frame to frame
        self._last: Floor | None = None
        self._correction: list[float] | None = None  # the seen plane less the given one
        self._trusted_s = 0.0

    def follow(self, given: Floor) -> None:
        """Take this frame's floor."""
        last, self._last = self._last, given
        if last and (abs(given.height_m - last.height_m) > _JUMP_M or angle_deg(given.up, last.up) > _JUMP_DEG):
            self._correction = None
            self.warning = None

    def unseen(self, given: Floor) -> FloorEstimate:
        """The floor when nothing shows it. A correction that was found moves with the given floor."""
        if self._correction:
            given = Floor.from_plane(map(sum, zip(given.plane, self._correction, strict=True)), "estimated")
        a, b, c, d = given.plane
        return FloorEstimate(given, (-a * d, -b * d, -c * d), _HEIGHT_SD_M, _SLOPE_SD)

    def weigh(self, given: Floor, seen: FloorEstimate, elapsed_s: float) -> FloorEstimate:
        """The given floor if what is seen bears it out, else the seen one."""
        share = 0.5 if self._correction else 1.0  # so that a case on the border does not flicker
        if not _differ(given, seen, share):
            self._correction = None
            self.warning = None
            self._trusted_s = _PATIENCE_S
            return seen._replace(floor=given, height_sd_m=math.hypot(seen.height_sd_m, given.height_of(seen.anchor)))
        self._trusted_s -= elapsed_s
        if self._trusted_s > 0:
            return self.unseen(given)
        self._correction = [ours - theirs for ours, theirs in zip(seen.floor.plane, given.plane, strict=True)]
        self.warning = self.warning or _likely_mistake(given, seen)
        return seen


def may_be_the_floor(given: Floor, seen: FloorEstimate) -> bool:
    """False for a plane that is more likely a desk or a wall, in a view that doesn't show the given floor."""
    if has_no_pitch(given):
        return seen.floor.height_m > given.height_m - _FURNITURE_M
    angle = angle_deg(given.up, seen.floor.up)
    if abs(given.height_m - seen.floor.height_m) < _SAME_HEIGHT_M:
        return angle < _WALL_DEG
    return given.height_of(seen.anchor) < (_FURNITURE_M if angle < _SLIGHT_DEG else 0.0)


def is_other_level(given: Floor, seen: FloorEstimate) -> bool:
    """Whether the seen plane is parallel to the given floor and clearly off it, as the foot of a stair is."""
    return angle_deg(given.up, seen.floor.up) < _TILTED_DEG and _differ(given, seen, 1.0)


def _differ(given: Floor, seen: FloorEstimate, share: float) -> bool:
    gap_m = abs(given.height_of(seen.anchor))
    tilt = math.radians(angle_deg(given.up, seen.floor.up))
    return gap_m > share * (_MARGIN_M + _SIGMAS * seen.height_sd_m) or tilt > share * _SIGMAS * seen.slope_sd


def _likely_mistake(given: Floor, seen: FloorEstimate) -> str | None:
    """None where the depth only supplies a pitch that was not given."""
    found = seen.floor
    too_low_m = found.height_m - given.height_m
    if has_no_pitch(given):
        if abs(too_low_m) < _SAME_HEIGHT_M:
            return None
        advice = "check camera_height_m"
    elif angle_deg(given.up, found.up) > _TILTED_DEG:
        advice = "check the camera's tilt in TF" if given.source == "tf" else "check its pitch, which counts downward"
    elif given.source == "tf" and too_low_m > 0:
        advice = f"base_frame seems to be {too_low_m:.2f} m above the floor, as base_link often is"
    else:
        advice = "check the camera's height"
    mountings = f"has the camera {_mounting(given)}, but the depth shows {_mounting(found)}"
    return f"{_name(given)} {mountings}, which is used; {advice}"


def _name(given: Floor) -> str:
    return "the floor from TF" if given.source == "tf" else "the given floor"


def _mounting(floor: Floor) -> str:
    pitch = floor.pitch_down_deg
    return f"{floor.height_m:.2f} m up and {abs(pitch):.1f} degrees {'down' if pitch >= 0 else 'up'}"
