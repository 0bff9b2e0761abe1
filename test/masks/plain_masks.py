"""The obvious NumPy versions of rc_detector's kernels."""

import numpy as np

from rc_detector.spread import REACH_MM, WIDE_REACH_MM


def tolerance(z):
    z = np.float32(z)
    return np.float32(40) + z * (np.float32(0.015) + z * np.float32(4e-6))


def plain_grid(depth_mm, stride):
    rows, columns = np.array(depth_mm.shape) // stride
    first, second = (depth_mm[k::stride, k::stride][:rows, :columns] for k in (stride // 2, max(stride // 2 - 1, 0)))
    z = np.where(first > 0, first, second).astype(int)
    beside = np.stack([np.pad(z[:, 1:], ((0, 0), (0, 1))), np.pad(z[1:], ((0, 1), (0, 0)))])
    nearer = np.minimum(z, beside)
    return z, (nearer > 0) & (np.abs(z - beside) < tolerance(nearer))


def plain_features(images, features, columns, rows, scales, largest_side):
    """Each square's mean, read straight from images that are 0 outside."""
    out = np.zeros((len(scales), len(features)))
    for i, (column, row, scale) in enumerate(zip(columns, rows, scales, strict=True)):
        for k, feature in enumerate(features):
            for u, v, side, weight in feature["squares"][: feature["count"]].astype(float):
                side = int(np.clip(np.rint(side * scale), 1, largest_side))
                left, top = (
                    int(at + np.floor(offset * scale - side / 2 + 1)) for at, offset in ((column, u), (row, v))
                )
                square = images[
                    feature["channel"], max(top, 0) : max(top + side, 0), max(left, 0) : max(left + side, 0)
                ]
                out[i, k] += weight * square.sum() / side**2
    return out


def plain_spread(probabilities, grid):
    maps, links = [], grid.links()
    for reach in (REACH_MM, WIDE_REACH_MM):
        decay = reach * grid.focal / (reach * grid.focal + grid.depth)
        work = np.dstack([probabilities, np.ones(grid.depth.shape)])
        for image, passed in ((work.swapaxes(0, 1), (decay * links[0]).T), (work, decay * links[1])):
            for k in range(len(image) - 1):
                image[k + 1] += image[k] * passed[k, :, None]
            for k in reversed(range(len(image) - 1)):
                image[k] += image[k + 1] * passed[k, :, None]
        maps += [1000 * work[..., k] / work[..., 2] for k in (0, 1)]
    return np.array(maps)


def plain_upsample(labels, grid, depth_mm):
    before = (np.indices(depth_mm.shape) - grid.stride // 2) // grid.stride
    (v0, v1), (u0, u1) = (np.clip([k, k + 1], 0, size - 1) for k, size in zip(before, labels.shape, strict=True))
    corners = ([v0, v0, v1, v1], [u0, u1, u0, u1])
    label, z = labels[corners].astype(int), grid.depth[corners].astype(int)
    distance = np.abs(np.where(z > 0, z, 1 << 20) - depth_mm)
    nearest = np.take_along_axis(label, np.argmin(256 * distance + label, axis=0)[None], 0)[0]
    return nearest * (distance.min(axis=0) < (2 * tolerance(depth_mm)).astype(int)) * (depth_mm > 0)
