"""Sharing the person cells out among the heads that were found, and measuring each share."""

from typing import NamedTuple

import numpy as np
from numba import njit

from depth_people.detection.cells import Cells
from rc_detector import DOWN, RIGHT, Grid, upsample

UNCLAIMED = 63  # the owner of a body whose head is not in view
CYLINDER_M = 0.3
REACH_M = 1.0  # of an arm or a leg, from under the head
IN_CYLINDER, CONNECTED, ALONE = 250, 400, 800  # thousandths of person that a cell needs
LEAST_ALONE_M2 = 0.12
_HEAD_M = 0.2  # the furthest that a head's cell is from its centre


class Regions(NamedTuple):
    owners: np.ndarray  # uint8 (rows, columns): the head's index + 1, UNCLAIMED, or 0
    parts: np.ndarray  # uint8 (rows, columns): the class in the mask
    low: np.ndarray  # (heads, 5): the least x, y, z, column and row of each head's cells
    high: np.ndarray  # (heads, 5): the greatest
    top: np.ndarray  # (heads,): the z of the top of the head
    upper_area: np.ndarray  # (heads,): square metres seen of the head and the 0.7 m under its centre


def cut_regions(cells: Cells, heads: np.ndarray) -> Regions:
    """Cut a cylinder under each head (n, 3; level frame), then grow it along continuous depth to take in the limbs.

    Where cylinders overlap, as for people shoulder to shoulder, a cell goes to the nearer axis.
    """
    flat = cells.points.reshape(3, -1), cells.area.ravel(), cells.person.ravel()
    owners = _share_out(*flat, cells.links, heads)
    extents = np.empty((2, len(heads), 5))
    parts = np.zeros_like(owners)
    top, upper_area = _measure(*flat, cells.head.ravel(), cells.area.shape[1], heads, owners, parts, extents)
    return Regions(
        owners.reshape(cells.area.shape), parts.reshape(cells.area.shape), extents[0], extents[1], top, upper_area
    )


def paint(regions: Regions, kept: list[int], grid: Grid, depth_mm: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The full-size mask and instances, in which the kept regions are numbered from 1 and the others are left out."""
    renumbered = np.zeros((UNCLAIMED + 1, 4), np.uint8)
    renumbered[[UNCLAIMED, *kept]] = np.arange(4 * len(kept) + 4).reshape(-1, 4)
    mask = upsample(renumbered[regions.owners, regions.parts], grid, depth_mm)
    instances = np.empty_like(mask)
    _split(mask.ravel(), instances.ravel())
    return mask, instances


@njit(cache=True, nogil=True)
def _split(labels: np.ndarray, instances: np.ndarray) -> None:
    for pixel in range(len(labels)):
        instances[pixel] = labels[pixel] >> 2
        labels[pixel] &= 3


@njit(cache=True, nogil=True)
def _share_out(
    points: np.ndarray, area: np.ndarray, person: np.ndarray, links: np.ndarray, heads: np.ndarray
) -> np.ndarray:
    owners, queue, count = np.zeros(len(area), np.uint8), np.empty(len(area), np.uint32), 0
    for cell in range(len(area)):
        if person[cell] > IN_CYLINDER:
            least, owner = CYLINDER_M**2, 0
            for k in range(len(heads)):
                distance = (points[0, cell] - heads[k, 0]) ** 2 + (points[1, cell] - heads[k, 1]) ** 2
                if distance < least and points[2, cell] < heads[k, 2] + 0.2:
                    least, owner = distance, k + 1
            owners[cell], queue[count] = owner, cell
            count += owner > 0
    _grow(points, person, links, heads, owners, queue, count)
    for cell in range(len(area)):
        if person[cell] > ALONE and not owners[cell]:
            owners[cell], queue[0] = UNCLAIMED, cell
            size, total, certain = _grow(points, person, links, heads, owners, queue, 1), 0.0, 0.0
            for member in queue[:size]:
                total, certain = total + area[member], certain + area[member] * person[member]
            if total < LEAST_ALONE_M2 or certain < ALONE * total:
                for member in queue[:size]:
                    owners[member] = UNCLAIMED + 1
    return owners


@njit(cache=True, nogil=True)
def _grow(
    points: np.ndarray,
    person: np.ndarray,
    links: np.ndarray,
    heads: np.ndarray,
    owners: np.ndarray,
    queue: np.ndarray,
    count: int,
) -> int:
    """Breadth-first search from the first `count` cells of the queue. Returns how many it then holds."""
    columns, right, down = links.shape[2], links[RIGHT].ravel(), links[DOWN].ravel()
    done = 0
    while done < count:
        cell = np.int64(queue[done])
        owner, done = owners[cell], done + 1
        # The last column and row have no links, so the negative indices of the first read zeros.
        for other, linked in (
            (cell + 1, right[cell]),
            (cell - 1, right[cell - 1]),
            (cell + columns, down[cell]),
            (cell - columns, down[cell - columns]),
        ):
            if linked and not owners[other] and person[other] > CONNECTED:
                if owner != UNCLAIMED:
                    dx, dy = points[0, other] - heads[owner - 1, 0], points[1, other] - heads[owner - 1, 1]
                    if dx * dx + dy * dy > REACH_M**2:
                        continue
                owners[other], queue[count], count = owner, other, count + 1
    return count


@njit(cache=True, nogil=True)
def _measure(
    points: np.ndarray,
    area: np.ndarray,
    person: np.ndarray,
    head: np.ndarray,
    columns: int,
    heads: np.ndarray,
    owners: np.ndarray,
    parts: np.ndarray,
    extents: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Fill the parts and the extents. The forest and the head's place together say what is head."""
    top, upper_area = np.full(len(heads), -np.inf), np.zeros(len(heads))
    extents[0], extents[1] = np.inf, -np.inf
    for row in range(len(owners) // columns):
        for column in range(columns):
            cell = np.uint64(row * columns + column)
            k = np.int64(owners[cell]) - 1
            if k < 0 or k >= len(heads):
                if k + 1 == UNCLAIMED:
                    parts[cell] = 1 + (2 * head[cell] > person[cell])
                else:
                    owners[cell] = 0
                continue
            x, y, z = np.float64(points[0, cell]), np.float64(points[1, cell]), np.float64(points[2, cell])
            for axis, found in enumerate((x, y, z, float(column), float(row))):
                extents[0, k, axis], extents[1, k, axis] = (
                    min(extents[0, k, axis], found),
                    max(extents[1, k, axis], found),
                )
            across, above = (x - heads[k, 0]) ** 2 + (y - heads[k, 1]) ** 2, z - heads[k, 2]
            upper_area[k] += area[cell] * (above > -0.7)
            is_head = False
            if across < _HEAD_M**2 and abs(above) < _HEAD_M:
                place = min((above + 0.10) / 0.05, (0.16 - np.sqrt(across)) / 0.05, 1.0)
                is_head = head[cell] > person[cell] * (0.5 - 0.45 * place)
                if across < 0.14**2:
                    top[k] = max(top[k], z + np.sqrt(area[cell]) / 2)
            parts[cell] = 1 + is_head
    return top, upper_area
