"""A random room round a camera that stands at the origin and looks along x."""

from functools import cache

import numpy as np

from depth_people.simulation.furniture import PIECES, small_thing
from depth_people.simulation.mesh import Mesh, box, crumpled, loft, rotation
from depth_people.simulation.raster import Canvas

_STOCK = 3000  # pieces of furniture, each built once in a process and then stretched and turned


@cache
def _piece(number: int) -> Mesh:
    return PIECES[number % len(PIECES)](np.random.default_rng(number))


class Room:
    """Walls with doors and fittings, a floor, a ceiling, and furniture that keeps clear of the given spots."""

    def __init__(self, rng: np.random.Generator, least_size_m: float = 0.0) -> None:
        self._rng = rng
        narrow = rng.random() < 0.12
        self._yaw = rng.normal(0, 0.2 if narrow else 0.5)
        right, left = rng.uniform(0.6, 1.3, 2) if narrow else rng.uniform(1.3, 6, 2)
        self._low = -np.maximum((3, right), (0, least_size_m / 2))
        self._high = np.maximum((rng.triangular(1.3, 6, 12), left), (least_size_m, least_size_m / 2))
        self.meshes: list[tuple[Mesh, float]] = []
        self._build_shell(rng.uniform(2.6, 4))

    def holds(self, x: float, y: float, margin: float = 0.25) -> bool:
        spot = (rotation(z=-self._yaw) @ (x, y, 0))[:2]
        return bool((spot > self._low + margin).all() and (spot < self._high - margin).all())

    def add(self, mesh: Mesh) -> None:
        """Put something in. A quarter of things are dark or glossy, and return little to the sensor."""
        dark = self._rng.random() < 0.25
        self.meshes.append((mesh, np.exp(self._rng.uniform(-5, -2)) if dark else self._rng.uniform(0.15, 0.9)))

    def furnish(self, count: int, half_view: float, keep_clear: np.ndarray) -> None:
        """Try `count` pieces in view, many against a wall. `keep_clear` is (n, 2) positions of people."""
        rng = self._rng
        for _ in range(count):
            piece = _piece(int(rng.integers(_STOCK)))
            bearing, distance = rng.uniform(-1.2, 1.2) * half_view, rng.triangular(0.8, 2.8, 9)
            distance += 9 * (rng.random() < 0.3)
            ray = np.array([np.cos(bearing), np.sin(bearing)])
            along = (rotation(z=-self._yaw) @ (*ray, 0))[:2]
            wall = (np.where(along > 0, self._high, self._low) / along).min()
            spot = ray * min(distance, wall - rng.uniform(0.15, 0.5))
            yaw = self._yaw + rng.integers(4) * np.pi / 2 if rng.random() < 0.6 else rng.uniform(0, 2 * np.pi)
            placed = Mesh(piece.vertices * rng.uniform(0.85, 1.15, 3), piece.faces).moved((*spot, 0), yaw)
            low, high = placed.vertices[:, :2].min(axis=0) - 0.12, placed.vertices[:, :2].max(axis=0) + 0.12
            occupied = np.r_[keep_clear, [(0, 0)]]
            if not ((occupied > low) & (occupied < high)).all(axis=1).any():
                self.add(placed)
                if 0.6 < placed.vertices[:, 2].max() < 1.0 or (high - low).prod() > 1.2:
                    self._litter(low + 0.25, high - 0.25)

    def draw(self, canvas: Canvas) -> None:
        for mesh, reflectance in self.meshes:
            canvas.draw(mesh, canvas.add_surface(reflectance))

    def _litter(self, low: np.ndarray, high: np.ndarray) -> None:
        """Screens, boxes and bags at desk height, each of its own material."""
        rng = self._rng
        for _ in range(rng.integers(3)):
            thing = _piece(int(rng.integers(_STOCK // len(PIECES))) * len(PIECES) + PIECES.index(small_thing))
            self.add(thing.moved((*(low + rng.random(2) * (high - low)), rng.uniform(0.7, 0.85)), rng.uniform(0, 6.3)))

    def _build_shell(self, height: float) -> None:
        rng, (x0, y0), (x1, y1) = self._rng, self._low, self._high
        for level in (-0.1, height):
            slab = box((x1 - x0, y1 - y0, 0.1), ((x0 + x1) / 2, (y0 + y1) / 2, level))
            self.meshes.append((slab.moved(yaw=self._yaw), np.exp(rng.uniform(-2, 0))))
        for start, length, yaw in (((x0, y1), x1 - x0, 0), ((x1, y1), y1 - y0, -np.pi / 2), ((x1, y0), x1 - x0, np.pi)):
            wall = box((length, 0.1, height), (length / 2, 0.05, 0))
            self.meshes.append((wall.moved((*start, 0), yaw).moved(yaw=self._yaw), rng.uniform(0.3, 0.9)))
            for _ in range(rng.poisson(0.5 * length)):
                fitting = self._fitting(height).moved((rng.uniform(0, length), 0, 0))
                self.add(fitting.moved((*start, 0), yaw).moved(yaw=self._yaw))

    def _fitting(self, height: float) -> Mesh:
        """Something on a wall that lies along x and faces -y."""
        rng, kind = self._rng, self._rng.integers(6)
        if kind == 0:  # a door, shut or ajar
            return box((0.85, 0.06, 2.05), (0.42, 0, 0)).moved(yaw=-rng.uniform(0, 1.6) * rng.integers(2))
        if kind == 1:  # a pilaster or a duct
            return box((*rng.uniform(0.1, 0.7, 2), height))
        if kind == 2:  # a curtain
            x, z = np.meshgrid(np.linspace(0, rng.uniform(0.4, 1.5), 40), np.linspace(rng.uniform(0, 1), 2.4, 3))
            return crumpled(loft(np.dstack([x, 0.04 * np.sin(x * rng.uniform(20, 50)) - 0.1, z])), 0.01, 0.5, rng)
        if kind == 3:
            return small_thing(rng).moved((0, -rng.uniform(0.1, 1), rng.uniform(1.2, height - 0.3)))
        return box(rng.uniform((0.3, 0.04, 0.3), (2, 0.6 if kind == 4 else 0.1, 1.3)), (0, 0, rng.uniform(0.1, 1.8)))
