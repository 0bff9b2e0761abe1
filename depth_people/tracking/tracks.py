"""The track step: ids for bodies, and an end to the tracks of those who have gone."""

from itertools import count

from depth_people.detection.bodies import Body
from depth_people.detection.feet import find_footings
from depth_people.detection.segmented import Segmented
from depth_people.detection.stature import measure_stature, shows_stature
from depth_people.geometry.floor import FloorEstimate
from depth_people.geometry.rigid import Vector
from depth_people.geometry.vectors import UNMOVED, Rigid
from depth_people.settings import Settings
from depth_people.tracking.assignment import OTHER_STATURE, assign, follows_gap
from depth_people.tracking.sight import Stillness, look_at
from depth_people.tracking.track import Track

_SIGHTINGS_TO_WAIT = 4  # a track with fewer may be a false alarm, and is waited for only part of the timeout
_SURE_SHARE = 0.4  # a sighting is sure if its score is this share of the way from min_score to 1
_MISFITS_TO_PART = 3
_MEASURE_PERIOD_S = 0.19


class Tracker:
    """Ids count up from 1 and are never used again. Dropping a track drops all that was known of the person."""

    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self.pose: Rigid = UNMOVED  # takes the optical frame to the one in which the tracks live
        self._ids = count(1)
        self._elapsed_s = 0.0
        self._stillness = Stillness()

    def predict(self, pose: Rigid, elapsed_s: float, timeout_s: float) -> None:
        """Begin a frame."""
        self.pose = pose
        self._elapsed_s = elapsed_s
        self.tracks = [t for t in self.tracks if t.unseen_s <= timeout_s * min(t.sightings / _SIGHTINGS_TO_WAIT, 1)]
        for track in self.tracks:
            track.predict(elapsed_s)

    def expected(self) -> list[Vector]:
        """The places, in the optical frame, where even a weak detection is to be believed."""
        going_well = (t for t in self.tracks if t.confirmed and t.credit_s > 0 and not t.has_left)
        return [self.pose.move_back(track.motion.position) for track in going_well]

    def update(self, segmented: Segmented, bodies: list[Body], settings: Settings) -> list[Track]:
        """The track of each body."""
        positions = [self.pose.move(body.position) for body in bodies]
        continued = assign(self.tracks, bodies, positions, self._elapsed_s)
        travel_is_true = self.pose is not UNMOVED or self._stillness.update(segmented.grid.depth, self._elapsed_s)
        sure_score = settings.min_score + _SURE_SHARE * (1 - settings.min_score)
        seen = []
        for index, (body, position) in enumerate(zip(bodies, positions, strict=True)):
            track = self._continue(continued.get(index), body, position)
            if body.score >= sure_score:
                track.earn_credit(self._elapsed_s)
            velocity = track.motion.velocity if travel_is_true and track.confirmed else None
            track.attitude.see_facing(body.facing and self.pose.turn(body.facing), velocity, self._elapsed_s)
            seen.append(track)
        for track in self.tracks:
            if track not in seen and not track.has_left:
                track.miss(look_at(segmented, self.pose.move_back(track.motion.position)), self._elapsed_s)
        return seen

    def hidden(self, seen: list[Track]) -> list[Track]:
        """The confirmed tracks that are out of sight, but for those who have left."""
        return [track for track in self.tracks if track not in seen and track.confirmed and not track.has_left]

    def move(self, new_from_old: Rigid) -> None:
        """Take the tracks to another frame."""
        for track in self.tracks:
            track.motion.move(new_from_old)
            track.attitude.move(new_from_old)

    def _continue(self, track: Track | None, body: Body, position: Vector) -> Track:
        """The track with this sighting added; a new one if there is none, or if it turns out to be somebody else's."""
        if track:
            track.see(body, position, follows_gap(track, self._elapsed_s))
            if not (track.on_trial and _fails_trial(track)):
                return track
            self.tracks.remove(track)
        self.tracks.append(Track(next(self._ids), body, position))
        return self.tracks[-1]


def _fails_trial(track: Track) -> bool:
    """Whether the views since a gap show another body. A good view of the same one ends the trial."""
    misfit = None if track.body.at_edge else track.physique.stature_misfit(track.body)
    if track.physique.stature is None or (misfit is not None and misfit <= OTHER_STATURE):
        track.on_trial = False
    elif misfit is not None:
        track.misfits += 1
    return track.misfits >= _MISFITS_TO_PART


def measure_statures(segmented: Segmented, seen: list[Track], floor: FloorEstimate, floor_in_view: bool) -> None:
    """Add this frame's view to the physique of each track that is due for one."""
    due = [t for t in seen if t.unmeasured_s >= _MEASURE_PERIOD_S and not t.on_trial and shows_stature(t.body)]
    if due:
        centres = [track.body.position for track in due]
        footings = find_footings(segmented.grid, segmented.camera, centres, floor.floor.level_from_optical)
        for track, footing in zip(due, footings, strict=True):
            track.measure(measure_stature(track.body, footing, floor, floor_in_view))
