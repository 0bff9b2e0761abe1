"""Finding the floor in the depth, and following it from frame to frame.

The floor is the largest upward-facing plane with next to nothing under it.
"""

import numpy as np

from depth_people.detection import planes
from depth_people.detection.cells import cell_intrinsics
from depth_people.geometry.camera import Camera
from depth_people.geometry.floor import Floor
from rc_detector import Grid

HOLD_S = 10.0  # how long a floor that is hidden, but not contradicted, is kept
_TRIALS = np.random.default_rng(0).random((80, 3))
_LEAST_POINTS, _LEAST_SPREAD_M = 20, 0.11
_MEMORY = 0.95  # a frame, while the camera holds still


class FloorFinder:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._floor: Floor | None = None
        self._moments = np.zeros((3, 4))
        self._unseen_s = 0.0

    def update(self, grid: Grid, camera: Camera, elapsed_s: float) -> Floor | None:
        """The floor of this frame, or None rather than a doubtful one.

        While the last floor still fits, the frames are pooled: each shows other parts of it between the people.
        """
        points, upward = planes.sample_points(grid.depth, cell_intrinsics(camera, grid))
        on = still_on = under = 0
        if self._floor:
            last = np.array(self._floor.plane)
            still_on, under = planes.support(points, upward, last, -1)
            moments, on = _fit(points, upward, last)
        if not on:
            moments, on = _fit(points, upward, planes.search(points, upward, _TRIALS))
        if on:
            self._moments = moments + _MEMORY * self._moments if still_on > 0.85 * on else moments
            self._floor, self._unseen_s = Floor.from_plane(planes.solve(self._moments), "estimated"), 0.0
        else:
            self._unseen_s += elapsed_s
            if self._unseen_s > HOLD_S or under > 0.02 * len(points):
                self.reset()
        return self._floor


def _fit(points: np.ndarray, upward: int, guess: np.ndarray) -> tuple[np.ndarray, int]:
    """The normal equations of the plane near a guess, and its points' number: 0 unless it is surely the floor."""
    moments = planes.refine(points, guess, 10, 1)
    plane = planes.solve(moments)
    on, under = planes.support(points, upward, plane, 0)
    sure = (
        on >= _LEAST_POINTS
        and under <= 3 + 0.05 * on
        and planes.narrowest_spread(points[:upward], plane) > _LEAST_SPREAD_M
    )
    return moments, on if sure else 0
