"""From regions to a label for every cell, and then for every pixel."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy import uint64

from depth_people.detection.candidates import Candidates
from depth_people.detection.cells import NOBODY, cell_intrinsics, in_level_frame, is_floor, speakers_owners
from depth_people.detection.segmented import Segmented
from rc_detector import BODY, HEAD, inlined, kernel, upsample

_HEAD_M, _CROWN_M = 0.2, 0.14  # radii round the head's centre
_CHIN_M = 0.115  # under the head's centre
_PART_BITS = 2  # `upsample` takes one byte a cell, so a label has the owner above the part


class Outline(NamedTuple):
    first_column: int  # of the cells
    first_row: int
    last_column: int  # -1 if there are none
    last_row: int
    crown_z: float  # the top of the head in the level frame; -inf if none of it shows


_OUTLINE = np.dtype(list(Outline.__annotations__.items()))  # the same for the kernel


class Labels(NamedTuple):
    packed: np.ndarray  # uint8 (rows, columns): the region's index + 1, and BODY or HEAD; else 0
    outlines: list[Outline]  # of each region


def label_cells(segmented: Segmented, candidates: Candidates, owners: np.ndarray, regions: np.ndarray) -> Labels:
    """The forests say which cells are people, and each goes to the owner of the cell that speaks for it."""
    grid, context = segmented.grid, segmented.context
    shape = grid.depth.shape
    packed = np.zeros(shape, np.uint8)
    outlines = np.array([(shape[1], shape[0], -1, -1, -np.inf)] * len(regions), _OUTLINE)
    by_speaker = speakers_owners(candidates.cells, owners, context)
    _label(
        grid.depth,
        cell_intrinsics(segmented.camera, grid),
        candidates.level,
        candidates.has_floor,
        segmented.mask_maps(by_speaker != NOBODY),
        context.speakers,
        by_speaker,
        regions,
        packed,
        outlines,
    )
    return Labels(packed, list(map(Outline._make, outlines.tolist())))


def paint(segmented: Segmented, labels: Labels, kept: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """The full-size mask and instances, in which the kept regions are numbered from 1 and the others are left out."""
    packed = labels.packed
    if len(kept) < len(labels.outlines):
        renumbered = np.zeros(256, np.uint8)
        for number, k in enumerate(kept, 1):
            for part in (BODY, HEAD):
                renumbered[_packed(k + 1, part)] = _packed(number, part)
        packed = cv2.LUT(packed, renumbered)
    mask = upsample(packed, segmented.grid, segmented.depth_mm)
    instances = np.empty_like(mask)
    _unpack(mask.ravel(), instances.ravel())
    return mask, instances


@kernel
def _unpack(packed: np.ndarray, owners: np.ndarray) -> None:
    """Leave the parts in `packed`."""
    for pixel in range(len(packed)):
        owners[pixel] = packed[pixel] >> _PART_BITS
        packed[pixel] &= (1 << _PART_BITS) - 1


@kernel
def _label(
    depth: np.ndarray,
    intrinsics: tuple[float, float, float, float],
    level: np.ndarray,
    has_floor: bool,
    maps: np.ndarray,
    speakers: np.ndarray,
    speaker_owners: np.ndarray,
    regions: np.ndarray,
    packed: np.ndarray,
    outlines: np.ndarray,
) -> None:
    """Only cells near the head's centre can be head."""
    fx, fy, cx, cy = intrinsics
    per_column = 1 / fx
    for v in range(depth.shape[0]):
        down = (v - cy) / fy
        for u in range(depth.shape[1]):
            owner = speaker_owners[speakers[v, u]]
            if owner == NOBODY:
                continue
            region, person = regions[uint64(owner)], maps[0, v, u]
            z = depth[v, u] * 0.001
            forward, left, height = in_level_frame(level, (u - cx) * per_column * z, down * z, z)
            if person <= region["least_person"] or (has_floor and is_floor(height)):
                continue
            outline, head, part = outlines[uint64(owner)], region["head"], BODY
            outline["first_column"] = min(outline["first_column"], u)
            outline["last_column"] = max(outline["last_column"], u)
            outline["first_row"] = min(outline["first_row"], v)
            outline["last_row"] = v
            rise = height - head[2]
            if abs(rise) < _HEAD_M:
                apart = (forward - head[0]) ** 2.0 + (left - head[1]) ** 2.0
                if apart < _CROWN_M**2.0:
                    outline["crown_z"] = max(outline["crown_z"], height + z * per_column / 2)
                if apart < _HEAD_M**2.0 and rise > -_CHIN_M and 2 * maps[1, v, u] > person:
                    part = HEAD
            packed[v, u] = _packed(owner + 1, part)


@inlined
def _packed(number: int, part: int) -> int:
    return number << _PART_BITS | part


@inlined
def is_of_region(packed: int, index: int) -> bool:
    """Whether a cell with this label is that region's."""
    return packed >> _PART_BITS == index + 1
