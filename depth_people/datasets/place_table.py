"""The table of lines and zones that `report` counts at: a row for each point."""

import math
from itertools import combinations
from pathlib import Path

from depth_people.datasets.tables import Row, read_table
from depth_people.errors import InputError
from depth_people.writing.report.places import CountingLine, Places, Point, Zone

MAX_PLACES = 100
MAX_CORNERS = 200
_FURTHEST_M = 10_000


def read_places(path: Path) -> Places:
    """Rows of one name belong together. A row without a name or a kind continues the one above, as in merged cells."""
    points: dict[tuple[str, str], list[Point]] = {}
    kind = name = ""
    for row in read_table(path, ("kind", "name", "x", "y")):
        kind = row.cells.get("kind", "").lower() or kind or row.text("kind")
        name = row.cells.get("name") or name or row.text("name")
        if kind not in ("line", "zone"):
            raise InputError(f"{row.where}: the kind is line or zone, not '{kind}'")
        points.setdefault((kind, name), []).append((_metres(row, "x"), _metres(row, "y")))
    if not 0 < len(points) <= MAX_PLACES:
        raise InputError(f"{path}: it has {len(points)} lines and zones, and the limit is 1 to {MAX_PLACES}")
    return Places(
        lines=tuple(_line(path, name, found) for (kind, name), found in points.items() if kind == "line"),
        zones=tuple(_zone(path, name, found) for (kind, name), found in points.items() if kind == "zone"),
    )


def _metres(row: Row, column: str) -> float:
    value = row.number(column)
    if not abs(value) <= _FURTHEST_M:
        raise InputError(f"{row.where}: {column} must be a number of metres, within {_FURTHEST_M} of 0")
    return value


def _line(path: Path, name: str, points: list[Point]) -> CountingLine:
    if len(points) != 2 or points[0] == points[1]:
        raise InputError(f"{path}: the line '{name}' needs two rows, with its two different ends")
    return CountingLine(name, start=points[0], end=points[1])


def _zone(path: Path, name: str, corners: list[Point]) -> Zone:
    if not 3 <= len(corners) <= MAX_CORNERS:
        raise InputError(f"{path}: the zone '{name}' needs 3 to {MAX_CORNERS} rows, one for each corner")
    edges = list(zip(corners, [*corners[1:], corners[0]], strict=True))
    area_m2 = sum(_turn(corners[0], *edge) for edge in edges) / 2
    if math.isclose(area_m2, 0, abs_tol=1e-6) or any(_cross(*pair) for pair in combinations(edges, 2)):
        raise InputError(f"{path}: the edges of the zone '{name}' cross or enclose nothing; list its corners in order")
    return Zone(name, tuple(corners))


def _turn(a: Point, b: Point, c: Point) -> float:
    """Twice the triangle's area; negative if it runs clockwise."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def _cross(first: tuple[Point, Point], second: tuple[Point, Point]) -> bool:
    """Whether each edge has the other's ends on different sides."""
    return all(_turn(*edge, ends[0]) * _turn(*edge, ends[1]) < 0 for edge, ends in ((first, second), (second, first)))
