"""The picture of a candidate that the verifier looks at: its window of the depth image, stretched to one size."""

import math
from typing import NamedTuple

import numpy as np
from numpy import uint64

from depth_people.detection.candidates import Candidates
from depth_people.detection.cells import NOBODY, cell_intrinsics, speakers_owners
from depth_people.detection.segmented import Segmented
from rc_detector import ONE, inlined, kernel, squashed

ROWS, COLUMNS, CHANNELS = 48, 32, 6
# The marks of a patch's pixels. `_cut` counts on their order.
OUTSIDE, NOT_LIKELY, OTHERS, OWN_BODY, OWN_HEAD = range(5)
_HALF_RELIEF_MM, _HALF_SLOPE = 400, 1.5  # at these, a squashed input is half its largest value

# What a patch does not show.
SETTING = np.dtype(
    [
        ("ray_x", np.float32),  # through the middle of the candidate's cells
        ("ray_y", np.float32),
        ("depth_m", np.float32),
        ("column_ray", np.float32),  # how the ray changes from pixel to pixel
        ("row_ray", np.float32),
        ("first_ray_x", np.float32),  # of the first pixel
        ("first_ray_y", np.float32),
        ("up", np.float32, 3),  # in the optical frame
        ("camera_height_m", np.float32),  # NaN without a floor
        ("area", np.float32),
        ("head_area", np.float32),
        ("person", np.float32),
    ]
)


class Patches(NamedTuple):
    depth: np.ndarray  # uint16 (n, ROWS, COLUMNS), millimetres
    marks: np.ndarray  # uint8, of the same shape
    settings: np.ndarray  # SETTING (n,)

    def inputs(self) -> np.ndarray:
        """What the network takes: int16 (n, ROWS, COLUMNS, CHANNELS)."""
        inputs = np.empty((len(self.depth), ROWS, COLUMNS, CHANNELS), np.int16)
        before = np.zeros(COLUMNS, np.uint16)  # room for each pixel's left neighbour
        _fill_inputs(self.depth, self.marks, self.settings, before, inputs.reshape(-1, ROWS, COLUMNS * CHANNELS))
        return inputs


def cut_patches(segmented: Segmented, candidates: Candidates) -> Patches:
    found, grid = candidates.found, segmented.grid
    shape = len(found), ROWS, COLUMNS
    patches = Patches(np.zeros(shape, np.uint16), np.zeros(shape, np.uint8), np.empty(len(found), SETTING))
    camera_height_m = candidates.level[2, 3] if candidates.has_floor else np.nan
    _describe(found, cell_intrinsics(segmented.camera, grid), candidates.level, camera_height_m, patches.settings)
    context = segmented.context
    owners = speakers_owners(candidates.cells, candidates.owners, context)
    columns = np.empty((2, COLUMNS), np.int64)  # room for those of a patch's pixels, and of their cells
    _cut(segmented.depth_mm, grid.stride, context.maps, context.speakers, owners, found, columns, *patches[:2])
    return patches


@kernel
def _describe(
    found: np.ndarray,
    intrinsics: tuple[float, float, float, float],
    level: np.ndarray,
    camera_height_m: float,
    settings: np.ndarray,
) -> None:
    fx, fy, cx, cy = intrinsics
    for k, candidate in enumerate(found):
        setting = settings[k]
        setting["ray_x"], setting["ray_y"] = candidate["ray_x"], candidate["ray_y"]
        setting["depth_m"] = candidate["depth_m"]
        setting["column_ray"] = (candidate["right"] - candidate["left"]) / (COLUMNS - 1) / fx
        setting["row_ray"] = (candidate["bottom"] - candidate["top"]) / (ROWS - 1) / fy
        setting["first_ray_x"], setting["first_ray_y"] = (candidate["left"] - cx) / fx, (candidate["top"] - cy) / fy
        for axis in range(3):
            setting["up"][axis] = level[2, axis]
        setting["camera_height_m"] = camera_height_m
        setting["area"], setting["head_area"] = candidate["area"], candidate["head_area"]
        setting["person"] = candidate["person"]


@kernel
def _cut(
    depth_mm: np.ndarray,
    stride: int,
    maps: np.ndarray,
    speakers: np.ndarray,
    owners: np.ndarray,
    found: np.ndarray,
    columns: np.ndarray,
    depth: np.ndarray,
    marks: np.ndarray,
) -> None:
    """Take the nearest pixel of the image, and mark it by its cell. `depth` and `marks` begin as 0, for OUTSIDE."""
    for k, candidate in enumerate(found):
        for column in range(COLUMNS):
            at = candidate["left"] + (candidate["right"] - candidate["left"]) * column / (COLUMNS - 1)
            columns[0, column], columns[1, column] = _pixel_and_cell(at, stride, speakers.shape[1])
        for row in range(ROWS):
            at = candidate["top"] + (candidate["bottom"] - candidate["top"]) * row / (ROWS - 1)
            v, i = _pixel_and_cell(at, stride, speakers.shape[0])
            for column in range(COLUMNS if v >= 0 else 0):
                if columns[0, column] >= 0:
                    u, j = uint64(columns[0, column]), uint64(columns[1, column])
                    owner = owners[speakers[uint64(i), j]]
                    is_own = owner == candidate["number"]
                    is_head = 2 * maps[1, uint64(i), j] > maps[0, uint64(i), j]
                    depth[k, row, column] = depth_mm[uint64(v), u]
                    marks[k, row, column] = NOT_LIKELY + (owner != NOBODY) + is_own + (is_own & is_head)


@inlined
def _pixel_and_cell(at: float, stride: int, cells: int) -> tuple[int, int]:
    """For a fractional cell. Both are -1 outside the grid."""
    pixel = at * stride + stride // 2 + 0.5
    if not 0 <= pixel < cells * stride:
        return -1, -1
    return int(pixel), int(pixel) // stride


@kernel
def _fill_inputs(
    depth: np.ndarray, marks: np.ndarray, settings: np.ndarray, before: np.ndarray, out: np.ndarray
) -> None:
    """Whether a pixel is read or outside, its relief and slopes, its height above the floor, and whose it is."""
    for k, setting in enumerate(settings):
        middle_mm = setting["depth_m"] * np.float32(1000)
        half_across = np.float32(_HALF_SLOPE) * middle_mm * setting["column_ray"]
        half_down = np.float32(_HALF_SLOPE) * middle_mm * setting["row_ray"]
        has_floor = not math.isnan(setting["camera_height_m"])
        camera_m = setting["camera_height_m"] if has_floor else np.float32(0)
        up, per_mm = setting["up"], np.float32(0.001 if has_floor else 0)
        rise_a_column = up[0] * setting["column_ray"] * per_mm
        for row in range(ROWS):
            here, above, marked, inputs = depth[k, row], depth[k, max(row - 1, 0)], marks[k, row], out[k, row]
            down = setting["first_ray_y"] + np.float32(row) * setting["row_ray"]
            first_rise = (up[0] * setting["first_ray_x"] + up[1] * down + up[2]) * per_mm
            for column in range(COLUMNS - 1):
                before[column + 1] = here[column]
            for column in range(COLUMNS):
                z, mark = np.float32(here[column]), marked[column]
                seen = np.float32(ONE) * np.float32(z > 0)
                across = (z - np.float32(before[column])) * np.float32(before[column] > 0)
                downward = (z - np.float32(above[column])) * np.float32(above[column] > 0)
                height_m = camera_m + z * (first_rise + np.float32(column) * rise_a_column)
                at = CHANNELS * column
                inputs[at] = np.int32(seen) - ONE * (mark == OUTSIDE)
                inputs[at + 1] = np.int32(seen * squashed(z - middle_mm, np.float32(_HALF_RELIEF_MM)))
                inputs[at + 2] = np.int32(seen * squashed(across, half_across))
                inputs[at + 3] = np.int32(seen * squashed(downward, half_down))
                inputs[at + 4] = np.int32(seen * squashed(height_m, np.float32(1)))
                inputs[at + 5] = ONE * (
                    np.int32(mark >= OWN_BODY) + np.int32(mark == OWN_HEAD) - np.int32(mark == OTHERS)
                )
