"""Each accepted person's cells: their cylinder, grown along continuous depth, and what is measured of it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from depth_people.detection.cells import NOBODY
from depth_people.detection.judgement import Judgement
from depth_people.geometry.rigid import Vector
from depth_people.geometry.vectors import Rigid
from rc_detector import FINE_STEP, Grid, is_continuous, kernel

_LEAST_TO_GROW = 0.5  # the probability of person that a cell needs to be grown into
_REACH_M = 1.1  # of a limb, from the body's centre as seen from above
_HEAD_SEARCH_M = 0.3, 0.2  # radii round the head's centre, for two steps towards its cells
_HEADLIKE = 0.3
_FACE_TO_CENTRE_M = 0.07
_UPPER_BODY_M = 0.7  # under the head's centre
_ENOUGH = 380  # thousandths of person for the mask: under a half, since the cell also votes for an accepted body
_FAINT_SHARE = 0.7  # a person of whom the network is unsure keeps the cells with this share of their mean


class Region(NamedTuple):
    """Places are in the level frame."""

    centre: Vector  # as the verifier has it
    head: Vector  # the same, then moved to the head's cells if there are any
    least_person: float  # the thousandths of person from which a cell is in the mask
    head_area: float
    upper_area: float  # square metres seen of the head and the trunk
    low: Vector
    high: Vector


# The same for kernels.
REGION = np.dtype([(name, np.float64, (3,) if kind == Vector else ()) for name, kind in Region.__annotations__.items()])


def begin_regions(judgements: Sequence[Judgement], mean_persons: Sequence[float], level: np.ndarray) -> np.ndarray:
    """REGION (people,), with no cells yet. `mean_persons` are those of their candidates."""
    level_from_optical = Rigid(level)
    regions = np.zeros(len(judgements), REGION)
    regions["centre"] = [level_from_optical.move(judgement.centre) for judgement in judgements]
    regions["head"] = [level_from_optical.move(judgement.head) for judgement in judgements]
    regions["least_person"] = [min(_ENOUGH, 1000 * _FAINT_SHARE * mean) for mean in mean_persons]
    return regions


def grow_regions(
    regions: np.ndarray, cells: np.ndarray, seeds: np.ndarray, grid: Grid, level: np.ndarray
) -> np.ndarray:
    """The owner of each cell, from the owners to start with. The rest of each region is filled in."""
    owners = seeds.copy()
    _grow(cells, owners, regions, grid.depth, np.full(grid.depth.shape, NOBODY, np.int32), np.empty_like(owners))
    for radius_m in _HEAD_SEARCH_M:
        _centre_heads(cells, owners, regions, radius_m, level[2, 3], np.zeros((len(regions), 4)))
    _measure(cells, owners, regions)
    return owners


def plain_regions(regions: np.ndarray) -> list[Region]:
    """In Python's own numbers, which are several times quicker to read one by one."""
    columns = [regions[name].tolist() for name in Region._fields]
    return list(map(Region, *columns))


@kernel
def _grow(
    cells: np.ndarray, owners: np.ndarray, regions: np.ndarray, depth: np.ndarray, listed: np.ndarray, queue: np.ndarray
) -> None:
    """Give the free cells to the owners that reach them first. `listed` is like the grid, and all NOBODY."""
    queued = 0
    for k, cell in enumerate(cells):
        if owners[k] != NOBODY:
            queue[queued] = k
            queued += 1
        elif cell["person"] > _LEAST_TO_GROW:
            listed[cell["row"], cell["column"]] = k
    done = 0
    while done < queued:
        cell, owner = cells[queue[done]], owners[queue[done]]
        done += 1
        for rows, columns in ((0, FINE_STEP), (0, -FINE_STEP), (FINE_STEP, 0), (-FINE_STEP, 0)):
            v, u = cell["row"] + rows, cell["column"] + columns
            if not (0 <= v < listed.shape[0] and 0 <= u < listed.shape[1]) or listed[v, u] == NOBODY:
                continue
            k, region = listed[v, u], regions[owner]
            between = depth[v - rows // 2, u - columns // 2]
            is_linked = is_continuous(depth[cell["row"], cell["column"]], between) & is_continuous(between, depth[v, u])
            apart = (cells[k]["x"] - region["centre"][0]) ** 2.0 + (cells[k]["y"] - region["centre"][1]) ** 2.0
            if is_linked and apart < _REACH_M**2.0:
                owners[k], queue[queued], listed[v, u] = owner, k, NOBODY
                queued += 1


@kernel
def _centre_heads(
    cells: np.ndarray, owners: np.ndarray, regions: np.ndarray, radius_m: float, camera_z: float, sums: np.ndarray
) -> None:
    """Move each head to just behind the mean of the head cells near it. `sums` (regions, 4) is zeroed."""
    for k, cell in enumerate(cells):
        if owners[k] != NOBODY and cell["head"] > _HEADLIKE:
            head = regions[owners[k]]["head"]
            dx, dy, dz = cell["x"] - head[0], cell["y"] - head[1], cell["z"] - head[2]
            if dx * dx + dy * dy + dz * dz < radius_m**2.0:
                weight = cell["area"] * cell["head"]
                for axis, value in enumerate((cell["x"], cell["y"], cell["z"], np.float32(1))):
                    sums[owners[k], axis] += weight * value
    for k, region in enumerate(regions):
        region["head_area"] = area = sums[k, 3]
        if area:
            x, y, z = sums[k, 0] / area, sums[k, 1] / area, sums[k, 2] / area - camera_z
            further = 1 + _FACE_TO_CENTRE_M / math.sqrt(x * x + y * y + z * z)
            head = region["head"]
            head[0], head[1], head[2] = x * further, y * further, z * further + camera_z


@kernel
def _measure(cells: np.ndarray, owners: np.ndarray, regions: np.ndarray) -> None:
    """The extents, which hold at least the centre, and the area of the upper body."""
    for region in regions:
        for axis in range(3):
            region["low"][axis] = region["high"][axis] = region["centre"][axis]
    for k, cell in enumerate(cells):
        if owners[k] != NOBODY:
            region = regions[owners[k]]
            if 1000 * cell["person"] > region["least_person"]:
                low, high = region["low"], region["high"]
                for axis, value in enumerate((np.float64(cell["x"]), np.float64(cell["y"]), np.float64(cell["z"]))):
                    low[axis], high[axis] = min(low[axis], value), max(high[axis], value)
                region["upper_area"] += cell["area"] * (cell["z"] > region["head"][2] - _UPPER_BODY_M)
