"""One simulated frame: people and a room, drawn, sensed and labelled."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from depth_people.geometry.camera import Camera
from depth_people.geometry.floor import Floor
from depth_people.simulation.cast import Subject
from depth_people.simulation.poses import Pose
from depth_people.simulation.raster import Canvas
from depth_people.simulation.rooms import Room
from depth_people.simulation.sensors import sense
from rc_detector import HEAD


class Rig(NamedTuple):
    sensor: str
    camera: Camera
    floor: Floor

    @property
    def half_view(self) -> float:
        """Half the horizontal field of view, in radians."""
        return float(np.arctan(self.camera.cx / self.camera.fx))


class Actor(NamedTuple):
    """A subject on the floor of the level frame."""

    subject: Subject
    pose: Pose
    x: float
    y: float
    heading: float
    seated: bool = False


@dataclass(frozen=True)
class Shot:
    depth_mm: np.ndarray
    mask: np.ndarray
    instances: np.ndarray
    people: list[dict[str, Any]]  # the entries of people.json
    subjects: list[dict[str, Any]]  # the rows of subjects.csv


def shoot(rig: Rig, room: Room | None, actors: list[Actor], rng: np.random.Generator, unit: int | None = None) -> Shot:
    """Frames that share a `unit` come from one device; without one, each is from another."""
    canvas = Canvas(rig.camera, rig.floor)
    meshes = [actor.subject.placed(actor.pose, actor.x, actor.y, actor.heading) for actor in actors]
    for instance, (actor, mesh) in enumerate(zip(actors, meshes, strict=True), 1):
        actor.subject.draw(canvas, mesh, instance)
    if room:
        room.draw(canvas)
    depth_mm, surface = sense(canvas, rig.sensor, rng if unit is None else np.random.default_rng(unit), rng)
    mask, instances = (np.array(table, np.uint8).take(surface) for table in (canvas.part, canvas.instance))
    shot = Shot(depth_mm, mask, instances, [], [])
    for instance, (actor, mesh) in enumerate(zip(actors, meshes, strict=True), 1):
        head, outline = map(canvas.to_optical, actor.subject.landmarks(mesh))
        _label(shot, rig.camera, instance, actor, head, outline)
    return shot


def _label(shot: Shot, camera: Camera, instance: int, actor: Actor, head: np.ndarray, outline: np.ndarray) -> None:
    """Add a person who shows at all. `hard` has the meaning that it has for real scenes."""
    pixels = np.flatnonzero(shot.instances == instance)
    if len(pixels) < 10:
        return
    of_head = pixels[shot.mask.ravel()[pixels] == HEAD]
    head_px = camera.project(np.r_[head[:2], max(head[2], 0.1)])
    rows, columns = np.divmod(of_head if len(of_head) else pixels, camera.width)
    nearest = np.argmin(np.hypot(columns - head_px[0], rows - head_px[1]))
    u, v = int(columns[nearest]), int(rows[nearest])
    radius = 0.1 * camera.fx / max(head[2], 0.1)
    head_share = len(of_head) / (np.pi * radius**2)
    size = (camera.width, camera.height)
    cut = bool((head_px < radius).any() or (head_px > np.subtract(size, radius)).any())
    outline_px = np.rint(camera.project(outline[outline[:, 2] > 0.1])).astype(int)
    inside = outline_px[((outline_px >= 0) & (outline_px < size)).all(axis=1)]
    visible = float(np.mean(shot.instances[inside[:, 1], inside[:, 0]] == instance)) if len(inside) else 0.0
    hard = actor.seated or cut or head_share < 0.4 or visible < 0.4 or not 800 <= shot.depth_mm[v, u] <= 5000
    shot.people.append(
        {
            "head": [u, v],
            "hard": bool(hard),
            "instance": instance,
            "head_m": head.round(3).tolist(),
            "head_share": round(head_share, 2),
        }
    )
    yaw_deg = np.degrees(actor.heading - np.arctan2(actor.y, actor.x) - np.pi) % 360
    view = {"yaw_deg": int(yaw_deg), "distance_m": round(np.hypot(actor.x, actor.y), 2), "visible": round(visible, 2)}
    posture = "seated" if actor.seated else "upright"
    shot.subjects.append({"instance": instance, **actor.subject.figure.facts, "group": posture, **view})
