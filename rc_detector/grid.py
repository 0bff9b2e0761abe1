"""A depth image thinned to one angular resolution, so that time and results don't depend on the sensor's."""

from typing import NamedTuple

import numpy as np

from rc_detector.compiling import inlined, kernel
from rc_detector.errors import MaskInputError

FOCAL = 135.0  # cells per radian: 160x120 for a Kinect v1
MAX_CELLS = 400_000
RIGHT, DOWN = 0, 1


class Grid(NamedTuple):
    """Cell (row, column) is the pixel (row * stride + stride // 2, column * stride + stride // 2)."""

    depth: np.ndarray  # uint16 (rows, columns), millimetres
    stride: int
    focal: float  # in cells

    @classmethod
    def of(cls, depth_mm: np.ndarray, fx: float) -> "Grid":
        stride = max(1, min(round(fx / FOCAL), *depth_mm.shape))
        shape = (depth_mm.shape[0] // stride, depth_mm.shape[1] // stride)
        if shape[0] * shape[1] > MAX_CELLS:
            size = f"{depth_mm.shape[1]}x{depth_mm.shape[0]}"
            raise MaskInputError(f"a focal length of {fx} is too short for a {size} image: it must be in pixels")
        depth = np.empty(shape, np.uint16)
        _thin(depth_mm, stride, depth)
        return cls(depth, stride, fx / stride)

    def links(self) -> np.ndarray:
        """uint8 (2, rows, columns): 1 where the surface continues to the RIGHT or DOWN."""
        links = np.zeros((2, *self.depth.shape), np.uint8)
        _link(self.depth, links)
        return links

    def pick(self, image: np.ndarray) -> np.ndarray:
        """The values of a full-size image at the cells."""
        return self._every_stride(image, self.stride // 2)

    def pick_labels(self, labels: np.ndarray, depth_mm: np.ndarray) -> np.ndarray:
        """The labels of the very pixels that the cells' depths come from."""
        spare = self._every_stride(labels, max(self.stride // 2 - 1, 0))
        return np.where(self.pick(depth_mm) > 0, self.pick(labels), spare)

    def _every_stride(self, image: np.ndarray, start: int) -> np.ndarray:
        return image[start :: self.stride, start :: self.stride][: self.depth.shape[0], : self.depth.shape[1]]


def checked_depth(depth_mm: np.ndarray) -> np.ndarray:
    """The image as the kernels take it: C-contiguous and writable, which spares a second compilation."""
    if depth_mm.dtype != np.uint16 or depth_mm.ndim != 2 or not depth_mm.size:
        found = f"{depth_mm.dtype} {depth_mm.shape}"
        raise MaskInputError(f"depth must be uint16 (height, width) in millimetres, with 0 for no reading, not {found}")
    return depth_mm if depth_mm.flags.carray else depth_mm.copy()


@inlined
def tolerance_mm(depth_mm: np.number) -> np.float32:
    """The largest step between neighbouring cells of one surface: a margin, a steep slope, and disparity noise."""
    z = np.float32(depth_mm)
    return np.float32(40) + z * (np.float32(0.015) + z * np.float32(4e-6))


@inlined
def is_continuous(a: np.uint16, b: np.uint16) -> np.bool_:
    """Whether two neighbouring cells with these depths are of one surface."""
    nearer = a if a < b else b
    return (nearer > 0) & (abs(np.float32(a) - np.float32(b)) < tolerance_mm(nearer))


@kernel
def _thin(depth_mm: np.ndarray, stride: int, depth: np.ndarray) -> None:
    """Take each cell's pixel, or where that is a hole its upper left neighbour."""
    rows, columns = depth.shape
    start, spare = stride // 2, max(stride // 2 - 1, 0)
    for v in range(rows):
        first, second = depth_mm[v * stride + start, start:], depth_mm[v * stride + spare, spare:]
        for u in range(columns):
            at = np.uint64(u * stride)
            depth[v, u] = first[at] if first[at] else second[at]


@kernel
def _link(depth: np.ndarray, links: np.ndarray) -> None:
    rows, columns = depth.shape
    for v in range(rows):
        here, right, below = depth[v], depth[v, 1:], depth[min(v + 1, rows - 1)]
        to_right, to_below = links[RIGHT, v], links[DOWN, v]
        for u in range(columns - 1):
            to_right[u] = is_continuous(here[u], right[u])
        for u in range(columns if v + 1 < rows else 0):
            to_below[u] = is_continuous(here[u], below[u])
