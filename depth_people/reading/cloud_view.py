"""How a cloud was seen: its axes, its camera, and how its points relate to that camera's pixels."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from depth_people.errors import InputError
from depth_people.geometry.camera import MAX_SIDE, Camera
from depth_people.reading import pinhole
from depth_people.reading.cloud_axes import BODY, OPENGL, OPTICAL, Y_FORWARD, CloudAxes

NOT_A_VIEW = "the cloud is not one camera's view from the origin: give it in the sensor's frame"
_WIDEST_SLOPE = 2.2  # 65 degrees from the axis, beyond any depth camera's view
_LEAST_SEEN = 0.95
_FIT_POINTS, _CHECK_POINTS, _FEWEST_POINTS = 60000, 500, 200
_MOST_GROWTH = 2
_VOXEL_FOCAL = 525.0  # a Kinect's; at less, whole pixels make the squares too large
_VOXEL_PROBES = 2000
_VOXEL_NEIGHBOUR = 4  # on a surface, the fourth nearest point is about a voxel away
_NEAR_SHARE = 0.3  # of the image; far away, a sensor's own points are further apart than the voxels
_COARSER_NEAR = 1.2
_LEAST_VOXEL_SLOPE = 0.005  # voxels that look smaller are drawn as any loose points


class Layout(Enum):
    GRID = auto()  # organised by the pixels
    LATTICE = auto()  # unorganised, but on the pixels' rays
    VOXELS = auto()  # thinned to an even spacing in space
    LOOSE = auto()  # none of these, as behind a distorted lens


class PointSample(NamedTuple):
    """The valid ones among some of a cloud's points."""

    points: np.ndarray  # (3, n)
    pixels: np.ndarray  # (2, n): their columns and rows in the cloud
    share: float  # of the cloud that was looked at


@dataclass(frozen=True)
class CloudView:
    layout: Layout
    axes: CloudAxes
    camera: Camera
    point_count: float = 0.0  # of the cloud that it was fitted to
    voxel: float = 0.0  # in the cloud's unit

    @property
    def is_exact(self) -> bool:
        """Whether each point has a pixel of its own, which only a camera's cloud can."""
        return self.layout in (Layout.GRID, Layout.LATTICE)

    def fits(self, xyz: Sequence[np.ndarray]) -> bool:
        """Whether another cloud can be drawn with this view."""
        sample = _sample(xyz, _CHECK_POINTS)
        camera = self.camera
        found = pinhole.pixels_of(camera, self.axes.slopes(sample.points))
        if self.layout is Layout.GRID:
            return xyz[0].shape == (camera.height, camera.width) and pinhole.agrees(found, sample.pixels)
        inside = ((found > -1) & (found < [[camera.width], [camera.height]])).all(axis=0)
        if inside.sum() < 0.99 * inside.size:
            return False
        if self.layout is Layout.LATTICE:
            return bool(np.all(np.abs(found - np.rint(found)) < pinhole.TOLERANCE_PX))
        # A camera that was fitted to a starting sensor's first few points is too coarse for its later clouds.
        return inside.size / sample.share < _MOST_GROWTH * self.point_count


@np.errstate(all="ignore")
def fit_view(xyz: Sequence[np.ndarray], left_handed: bool = False) -> CloudView:
    """The most exact view of coordinate arrays (height, width). Its axes may be `left_handed`, if the grid says so."""
    sample = _sample(xyz, _FIT_POINTS)
    if sample.points.shape[1] < _FEWEST_POINTS:
        raise InputError("the cloud has too few valid points to recover its camera from")
    ahead = {}
    for axes in (OPTICAL, BODY, OPENGL, Y_FORWARD):
        seen = (np.abs(axes.slopes(sample.points)) < _WIDEST_SLOPE).all(axis=0)
        if seen.mean() > _LEAST_SEEN:
            ahead[axes] = PointSample(sample.points[:, seen], sample.pixels[:, seen], sample.share)
    for axes, seen_sample in ahead.items():
        view = _grid_view(axes, seen_sample, xyz[0].shape)
        if view and (left_handed or np.linalg.det(view.axes.cloud_from_optical) > 0):
            return view
    for axes, seen_sample in ahead.items():
        if camera := pinhole.fit_lattice(axes.slopes(seen_sample.points)):
            return CloudView(Layout.LATTICE, axes, camera)
    for axes, seen_sample in ahead.items():
        if axes != Y_FORWARD:  # without pixels to prove it, that is more likely a piece of a map
            return _inexact_view(axes, seen_sample, xyz)
    raise InputError(NOT_A_VIEW)


def _grid_view(axes: CloudAxes, sample: PointSample, shape: tuple[int, ...]) -> CloudView | None:
    """The order of the columns and rows says which way right and down are."""
    height, width = shape
    fits = pinhole.fit_grid(axes.slopes(sample.points), sample.pixels) if max(shape) <= MAX_SIDE else None
    if fits is None:
        return None
    across, down = fits
    camera = Camera(width, height, fx=abs(across.focal), fy=abs(down.focal), cx=across.centre, cy=down.centre)
    return CloudView(Layout.GRID, axes.flipped(across=across.focal < 0, down=down.focal < 0), camera)


def _inexact_view(axes: CloudAxes, sample: PointSample, xyz: Sequence[np.ndarray]) -> CloudView:
    slopes = axes.slopes(sample.points)
    point_count = slopes.shape[1] / sample.share
    if min(xyz[0].shape) == 1 and (voxel := _voxel_size(axes.optical(_sample(xyz, xyz[0].size).points))):
        return CloudView(Layout.VOXELS, axes, pinhole.with_focal(slopes, _VOXEL_FOCAL), point_count, voxel)
    return CloudView(Layout.LOOSE, axes, pinhole.fit_density(slopes, sample.share), point_count)


def _voxel_size(optical: np.ndarray) -> float:
    """The spacing of the near points (3, n), if it is coarse and does not grow with distance as a camera's; else 0."""
    from scipy.spatial import cKDTree

    points = optical.T[optical[2] > 0]
    probes = points[:: len(points) // _VOXEL_PROBES + 1]
    probes = probes[probes[:, 2].argsort()]
    tree = cKDTree(points, balanced_tree=False)
    spacing = tree.query(probes, k=[_VOXEL_NEIGHBOUR + 1])[0].ravel()  # the nearest is the probe itself
    as_seen = spacing / probes[:, 2]
    image_covered = np.cumsum(np.minimum(as_seen, np.percentile(as_seen, 99)) ** 2)  # strays must not count for much
    is_near = np.s_[: 1 + np.searchsorted(image_covered, _NEAR_SHARE * image_covered[-1])]
    near_as_seen = np.median(as_seen[is_near])
    is_even = _spread(spacing) < _spread(as_seen) or near_as_seen > _COARSER_NEAR * np.median(as_seen)
    return float(np.median(spacing[is_near])) if is_even and near_as_seen > _LEAST_VOXEL_SLOPE else 0.0


def _spread(values: np.ndarray) -> float:
    low, high = np.percentile(values, [15, 85])
    return high / low


def _sample(xyz: Sequence[np.ndarray], count: int) -> PointSample:
    size = xyz[0].size
    # At random, since a fixed stride would miss columns.
    indices = (_fractions(count) * size).astype(np.int64) if size > count else np.arange(size)
    pixels = np.array(np.divmod(indices, xyz[0].shape[1])[::-1])
    points = np.array([axis[pixels[1], pixels[0]] for axis in xyz], np.float64)
    valid = np.isfinite(points).all(axis=0) & points.any(axis=0)
    return PointSample(points.compress(valid, axis=1), pixels.compress(valid, axis=1), share=len(indices) / size)


@lru_cache(maxsize=2)
def _fractions(count: int) -> np.ndarray:
    return np.sort(np.random.default_rng(0).random(count))
