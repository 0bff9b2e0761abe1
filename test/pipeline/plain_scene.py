"""The obvious NumPy versions of the scene's kernels."""

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components, dijkstra

from depth_people.detection import height_map, regions


def plain_candidates(cells):
    likely = cells.person > height_map.LIKELY
    points, area, person, head = cells.points[:, likely].T.astype(float), *(image[likely] for image in cells[1:4])
    bins = ((points[:, :2] + (1, height_map.RANGE_M)) / height_map.BIN_M).astype(int)
    ranks, found = (points[:, 2] + 10 * (head > 200)).astype(np.float32), []
    solid = (np.square(np.diff(cells.points, axis=1, append=np.inf)).sum(axis=0) < 9 * cells.area)[likely]
    for k in np.flatnonzero(solid):
        rivals = np.flatnonzero(solid & (np.square(bins - bins[k]).sum(axis=1) <= 10))
        if rivals[ranks[rivals].argmax()] == k:
            offsets = points - points[k]
            inside = (np.hypot(*offsets.T[:2]) < 0.17) & (offsets[:, 2] > -0.24) & (offsets[:, 2] < 0.05)
            weights = inside * area * (head + 0.1 * person)
            if area[inside].sum() > 0.004:
                found.append((weights.sum(), *np.average(points, 0, weights)))
    return np.array(sorted(found, reverse=True))[:, 1:]


def plain_regions(cells, heads):
    points, area, person, head = cells.points.reshape(3, -1).T, *(image.ravel() for image in cells[1:4])
    across = np.linalg.norm(points[:, None, :2] - heads[:, :2], axis=2)
    under = np.where(points[:, 2:] < heads[:, 2] + 0.2, across, np.inf)
    owners = (under.argmin(axis=1) + 1) * (under.min(axis=1) < regions.CYLINDER_M) * (person > regions.IN_CYLINDER)
    starts = [np.flatnonzero(links) for links in cells.links]
    ends = np.r_[starts[0] + 1, starts[1] + cells.area.shape[1]], np.concatenate(starts)

    def graph(among):
        kept = among[ends[0]] & among[ends[1]]
        return coo_matrix((np.ones(kept.sum()), (ends[0][kept], ends[1][kept])), (len(area), len(area)))

    free = (owners == 0) & (person > regions.CONNECTED)
    steps = np.array(
        [
            dijkstra(
                graph((owners == k + 1) | free & (near < regions.REACH_M)),
                False,
                np.flatnonzero(owners == k + 1),
                min_only=True,
            )
            for k, near in enumerate(across.T)
        ]
    )
    owners = (steps.argmin(axis=0) + 1) * np.isfinite(steps.min(axis=0))
    parts = connected_components(graph((owners == 0) & (person > regions.CONNECTED)), False)[1]
    total, certain = np.bincount(parts, area), np.bincount(parts, area * person)
    alone = (owners == 0) & ((total >= regions.LEAST_ALONE_M2) & (certain >= regions.ALONE * total))[parts]
    across, above = across[np.arange(len(area)), owners - 1], points[:, 2] - heads[owners - 1, 2]
    place = np.minimum(np.minimum(above + 0.10, 0.16 - across) / 0.05, 1)
    is_head = (across < 0.2) & (np.abs(above) < 0.2) & (head > person * (0.5 - 0.45 * place))
    labels = np.where(alone, 4 * regions.UNCLAIMED + 1 + (2 * head > person), (owners > 0) * (4 * owners + 1 + is_head))
    return labels.reshape(cells.area.shape)
