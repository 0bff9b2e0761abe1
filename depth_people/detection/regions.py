"""Each accepted person's cells: their cylinder, grown along continuous depth, measured, and painted at full size."""

from typing import NamedTuple

import numpy as np
from numba import njit

from depth_people.detection.height_map import NOBODY
from rc_detector import BODY, DOWN, HEAD, RIGHT, Grid, upsample

_HALF = 500  # thousandths of person from which a cell is in the mask
_FAINT_SHARE = 0.7  # a person of whom the network is unsure keeps the cells with this share of their mean
_REACH_M = 1.1  # of a limb, from the body's centre as seen from above
_HEAD_SEARCH_M, _HEAD_M, _CROWN_M = 0.3, 0.2, 0.14  # radii round the head's centre
_FACE_TO_CENTRE_M = 0.07
_UPPER_BODY_M = 0.7  # under the head's centre
_PART_BITS = 2  # `upsample` takes one byte a cell, so `paint` packs the owner above the part

# Places are in the level frame. The first three are given, and the rest are measured.
REGION = np.dtype(
    [
        ("centre", np.float64, 3),
        ("head", np.float64, 3),  # moved to the head's cells, if there are any
        ("mean_person", np.float64),
        ("cells", np.int64),
        ("head_area", np.float64),
        ("upper_area", np.float64),  # square metres seen of the head and the trunk
        ("crown_z", np.float64),  # the top of the head; -inf if none of it shows
        ("low", np.float64, 3),
        ("high", np.float64, 3),
        ("first_column", np.int64),
        ("first_row", np.int64),
        ("last_column", np.int64),
        ("last_row", np.int64),
    ]
)


class Labels(NamedTuple):
    """Both are uint8 (rows, columns), and 0 for background."""

    owners: np.ndarray  # the region's index + 1
    parts: np.ndarray  # BODY or HEAD


def cut_regions(
    cells: np.ndarray, owners: np.ndarray, regions: np.ndarray, grid: Grid, maps: np.ndarray, camera_z: float
) -> Labels:
    """Measure the `regions`, whose indices are the `owners` of the cells to start from. `maps` are the forests'."""
    labels = Labels(np.zeros(grid.depth.shape, np.uint8), np.zeros(grid.depth.shape, np.uint8))
    owners = _grow(cells, owners, regions, grid.links, maps[0], np.full(grid.depth.size, NOBODY, np.int32))
    for radius_m in (_HEAD_SEARCH_M, _HEAD_M):
        _centre_heads(cells, owners, regions, radius_m, camera_z, np.zeros((len(regions), 4)))
    _measure(cells, owners, regions, maps, labels.owners, labels.parts)
    return labels


def paint(labels: Labels, kept: list[int], grid: Grid, depth_mm: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The full-size mask and instances, in which the kept regions are numbered from 1 and the others are left out."""
    if not kept:
        return np.zeros(depth_mm.shape, np.uint8), np.zeros(depth_mm.shape, np.uint8)
    numbers = np.zeros(256, np.uint8)
    numbers[np.add(kept, 1)] = np.arange(1, len(kept) + 1)
    owners = numbers.take(labels.owners)
    mask = upsample(owners << _PART_BITS | labels.parts * (owners > 0), grid, depth_mm)
    instances = np.empty_like(mask)
    _unpack(mask.ravel(), instances.ravel())
    return mask, instances


@njit(cache=True, nogil=True)
def _unpack(packed: np.ndarray, owners: np.ndarray) -> None:
    """Leave the parts in `packed`."""
    for pixel in range(len(packed)):
        owners[pixel] = packed[pixel] >> _PART_BITS
        packed[pixel] &= (1 << _PART_BITS) - 1


@njit(cache=True, nogil=True)
def _grow(
    cells: np.ndarray, seeds: np.ndarray, regions: np.ndarray, links: np.ndarray, person: np.ndarray, free: np.ndarray
) -> np.ndarray:
    """The owner of each cell, by a breadth-first search from the seeds. `free` is the flat grid, all NOBODY."""
    columns, right, down = person.shape[1], links[RIGHT].ravel(), links[DOWN].ravel()
    owners, queue, queued = np.empty_like(seeds), np.empty(len(cells), np.int32), 0
    for k, cell in enumerate(cells):
        owners[k], thousandths = NOBODY, person[cell["row"], cell["column"]]
        if seeds[k] == NOBODY:
            if thousandths > _HALF:
                free[cell["row"] * columns + cell["column"]] = k
        elif thousandths > min(_HALF, 1000 * _FAINT_SHARE * regions[seeds[k]]["mean_person"]):
            owners[k], queue[queued] = seeds[k], k
            queued += 1
    done = 0
    while done < queued:
        cell, owner = cells[queue[done]], owners[queue[done]]
        done += 1
        at, centre = cell["row"] * columns + cell["column"], regions[owner]["centre"]
        # The last column and row have no links, so the negative indices of the first read zeros.
        for other, linked in (
            (at + 1, right[at]),
            (at - 1, right[at - 1]),
            (at + columns, down[at]),
            (at - columns, down[at - columns]),
        ):
            if linked and free[other] != NOBODY:
                k = free[other]
                if (cells[k]["x"] - centre[0]) ** 2 + (cells[k]["y"] - centre[1]) ** 2 < _REACH_M**2:
                    owners[k], queue[queued], free[other] = owner, k, NOBODY
                    queued += 1
    return owners


@njit(cache=True, nogil=True, error_model="numpy")
def _centre_heads(
    cells: np.ndarray, owners: np.ndarray, regions: np.ndarray, radius_m: float, camera_z: float, sums: np.ndarray
) -> None:
    """Move each head to just behind the mean of the head cells near it. `sums` (regions, 4) is zeroed."""
    for k, cell in enumerate(cells):
        if owners[k] != NOBODY and cell["head"] > 0.3:
            head = regions[owners[k]]["head"]
            if (cell["x"] - head[0]) ** 2 + (cell["y"] - head[1]) ** 2 + (cell["z"] - head[2]) ** 2 < radius_m**2:
                weight = cell["area"] * cell["head"]
                for axis, value in enumerate((cell["x"], cell["y"], cell["z"], np.float32(1))):
                    sums[owners[k], axis] += weight * value
    for k, region in enumerate(regions):
        region["head_area"] = area = sums[k, 3]
        if area:
            x, y, z = sums[k, 0] / area, sums[k, 1] / area, sums[k, 2] / area - camera_z
            further = 1 + _FACE_TO_CENTRE_M / np.sqrt(x * x + y * y + z * z)
            head = region["head"]
            head[0], head[1], head[2] = x * further, y * further, z * further + camera_z


@njit(cache=True, nogil=True)
def _measure(
    cells: np.ndarray,
    owners: np.ndarray,
    regions: np.ndarray,
    maps: np.ndarray,
    owner_grid: np.ndarray,
    part_grid: np.ndarray,
) -> None:
    """Fill the rest of the regions and the two grids. Only cells near the head's centre can be head."""
    for region in regions:
        region["crown_z"] = -np.inf
        region["first_column"], region["first_row"] = owner_grid.shape[1], owner_grid.shape[0]
        for axis in range(3):
            region["low"][axis], region["high"][axis] = np.inf, -np.inf
    for k, cell in enumerate(cells):
        if owners[k] == NOBODY:
            continue
        region, row, column = regions[owners[k]], cell["row"], cell["column"]
        region["cells"] += 1
        for axis, value in enumerate((cell["x"], cell["y"], cell["z"])):
            region["low"][axis] = min(region["low"][axis], value)
            region["high"][axis] = max(region["high"][axis], value)
        region["first_column"] = min(region["first_column"], column)
        region["last_column"] = max(region["last_column"], column)
        region["first_row"] = min(region["first_row"], row)
        region["last_row"] = max(region["last_row"], row)

        head = region["head"]
        across_squared, above = (cell["x"] - head[0]) ** 2 + (cell["y"] - head[1]) ** 2, cell["z"] - head[2]
        is_near_head = across_squared < _HEAD_M**2 and abs(above) < _HEAD_M
        region["upper_area"] += cell["area"] * (above > -_UPPER_BODY_M)
        if is_near_head and across_squared < _CROWN_M**2:
            region["crown_z"] = max(region["crown_z"], cell["z"] + np.sqrt(cell["area"]) / 2)
        owner_grid[row, column] = owners[k] + 1
        part_grid[row, column] = HEAD if is_near_head and 2 * maps[1, row, column] > maps[0, row, column] else BODY
