"""One simulated frame: people and a room, drawn, sensed and labelled."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import cv2
import numpy as np

from depth_people.geometry.camera import Camera
from depth_people.geometry.floor import Floor
from depth_people.geometry.rigid import rotate_vectors
from depth_people.simulation.cast import Subject
from depth_people.simulation.mesh import Mesh
from depth_people.simulation.poses import Pose
from depth_people.simulation.raster import NEAR_M, Canvas
from depth_people.simulation.sensors import sense
from rc_detector import HEAD

_FEWEST_PIXELS = 10
_HEAD_RADIUS_M = 0.1
_VISIBLE_HEAD_SHARE = 0.25


class Rig(NamedTuple):
    sensor: str
    camera: Camera
    floor: Floor
    backdrop: np.ndarray | None = None  # a real depth image, into which whatever is drawn is pasted
    floor_is_true: bool = True  # a backdrop's floor may be a guess

    @property
    def half_view(self) -> float:
        """Half the horizontal field of view, in radians."""
        return float(np.arctan(self.camera.cx / self.camera.fx))


class Scenery(Protocol):
    """Whatever surrounds the people."""

    def draw(self, canvas: Canvas) -> None: ...


class Actor(NamedTuple):
    """A subject on the floor of the level frame."""

    subject: Subject
    pose: Pose
    x: float
    y: float
    heading: float
    lift_m: float = 0.0  # of whoever lies on a bed


@dataclass(frozen=True)
class Shot:
    depth_mm: np.ndarray
    mask: np.ndarray
    instances: np.ndarray
    people: list[dict[str, Any]]  # the entries of people.json
    subjects: list[dict[str, Any]]  # the rows of subjects.csv


def shoot(
    rig: Rig, room: Scenery | None, actors: list[Actor], rng: np.random.Generator, unit: int | None = None
) -> Shot:
    """Frames that share a `unit` come from one device; without one, each is from another."""
    canvas = Canvas(rig.camera, rig.floor)
    meshes = [actor.subject.placed(actor.pose, actor.x, actor.y, actor.heading, actor.lift_m) for actor in actors]
    for instance, (actor, mesh) in enumerate(zip(actors, meshes, strict=True), 1):
        actor.subject.draw(canvas, mesh, instance)
    if room:
        room.draw(canvas)
    depth_mm, surface = sense(canvas, rig.sensor, rng if unit is None else np.random.default_rng(unit), rng)
    if rig.backdrop is not None:
        depth_mm, surface = _pasted(depth_mm, surface, canvas, rig.backdrop, rng)
    mask, instances = (np.array(table, np.uint8).take(surface) for table in (canvas.part, canvas.instance))
    shot = Shot(depth_mm, mask, instances, [], [])
    for instance, (actor, mesh) in enumerate(zip(actors, meshes, strict=True), 1):
        _label(shot, canvas, instance, actor, mesh)
    return shot


def _pasted(
    depth_mm: np.ndarray, surface: np.ndarray, canvas: Canvas, backdrop: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The nearer of what was sensed and the backdrop. What is in front hides it even where it gave no reading."""
    behind_mm = np.where(backdrop > 0, backdrop, cv2.dilate(backdrop, np.ones((7, 7), np.uint8))).astype(np.float32)
    behind_mm[behind_mm == 0] = np.inf
    with np.errstate(divide="ignore"):
        hides = 1000 / canvas.inverse_depth < behind_mm
    shadow = np.roll(hides, rng.integers(-4, 5), axis=1)
    shows = (depth_mm > 0) & (depth_mm < behind_mm)
    return np.where(shows, depth_mm, backdrop * ~(hides | shadow)), surface * shows


def _label(shot: Shot, canvas: Canvas, instance: int, actor: Actor, mesh: Mesh) -> None:
    """Add a person who shows at all. `hard` has the meaning that it has for real scenes."""
    pixels = np.flatnonzero(shot.instances == instance)
    if len(pixels) < _FEWEST_PIXELS:
        return
    camera = canvas.camera
    level_head, level_outline = actor.subject.landmarks(mesh)
    head = canvas.to_optical(level_head)
    head_depth_m = max(head[2], NEAR_M)
    head_px = camera.project([head[0], head[1], head_depth_m])
    head_radius_px = _HEAD_RADIUS_M * camera.fx / head_depth_m
    head_pixels = pixels[shot.mask.ravel()[pixels] == HEAD]
    head_share = len(head_pixels) / (np.pi * head_radius_px**2)

    rows, columns = np.divmod(head_pixels if len(head_pixels) else pixels, camera.width)
    nearest = np.argmin(np.hypot(columns - head_px[0], rows - head_px[1]))
    u, v = int(columns[nearest]), int(rows[nearest])
    to_edges = np.r_[head_px, camera.width - head_px[0], camera.height - head_px[1]]
    visible = _visible_share(shot, camera, instance, canvas.to_optical(level_outline))
    posture = actor.subject.posture(actor.pose, mesh)
    is_clear = to_edges.min() > head_radius_px and head_share >= 0.4 and visible >= 0.4
    centre = (level_outline.min(axis=0) + level_outline.max(axis=0)) / 2
    facing = rotate_vectors(canvas.optical_from_level, (np.cos(actor.heading), np.sin(actor.heading), 0))
    yaw_deg = int(np.degrees(actor.heading - np.pi) % 360)
    shot.people.append(
        {
            "head": [u, v],
            "hard": not (is_clear and posture == "standing" and 800 <= shot.depth_mm[v, u] <= 5000),
            "instance": instance,
            "head_m": head.round(3).tolist(),
            "head_share": round(head_share, 2),
            "head_visible": bool(head_share > _VISIBLE_HEAD_SHARE and to_edges.min() > 0),
            "position": canvas.to_optical(centre).round(3).tolist(),
            "posture": posture,
            "facing": facing.round(3).tolist(),
            "yaw_deg": yaw_deg,
            "stature_m": round(actor.subject.figure.stature_m, 3),
        }
    )
    shot.subjects.append(
        {
            "instance": instance,
            **actor.subject.figure.facts,
            "group": "upright" if posture == "standing" else posture,
            "yaw_deg": yaw_deg,
            "distance_m": round(np.hypot(actor.x, actor.y), 2),
            "visible": round(visible, 2),
        }
    )


def _visible_share(shot: Shot, camera: Camera, instance: int, outline: np.ndarray) -> float:
    """Of the person's surface that is inside the image, the share that nothing else hides."""
    pixels = np.rint(camera.project(outline[outline[:, 2] > NEAR_M])).astype(int)
    columns, rows = pixels[((pixels >= 0) & (pixels < (camera.width, camera.height))).all(axis=1)].T
    return float(np.mean(shot.instances[rows, columns] == instance)) if len(rows) else 0.0
