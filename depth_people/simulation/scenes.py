"""The three kinds of simulated scene. Each has one camera and yields its frames."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from depth_people.geometry.floor import Floor
from depth_people.simulation.cast import Cast
from depth_people.simulation.furniture import chair, desk
from depth_people.simulation.poses import STRIDE_M, bending, reaching, seated, walking
from depth_people.simulation.rooms import Room
from depth_people.simulation.sensors import draw_camera
from depth_people.simulation.shot import Actor, Rig, Shot, shoot

RATE_HZ = 15
_SENSOR_SHARES = {"kinect_v1": 0.25, "kinect_v1_qvga": 0.42, "kinect_v2": 0.23, "stereo": 0.1}
_PORTRAIT_SHARES = {"kinect_v1": 0.3, "kinect_v1_qvga": 0.25, "kinect_v2": 0.45}


def draw_rig(kind: str, sensor: str | None, rng: Generator) -> Rig:
    """A camera 0.5 to 2.5 m high, from 10 degrees up to 35 down: the higher, the further down it tends to look."""
    shares = _SENSOR_SHARES if kind == "rooms" else _PORTRAIT_SHARES
    sensor = sensor or str(rng.choice(list(shares), p=list(shares.values())))
    height = rng.uniform(0.5, 2.5) if kind == "rooms" or rng.random() < 0.3 else rng.uniform(0.9, 1.7)
    pitch = np.clip(rng.normal(18 * (height - 0.95), 7 if kind == "rooms" else 2.5), -10, 35)
    roll = rng.normal(0, rng.choice([1.5, 8], p=[0.7, 0.3]) if kind == "rooms" else 1.5)
    return Rig(sensor, draw_camera(sensor, rng), Floor.below(height, pitch, roll))


def rooms(cast: Cast, rig: Rig, frames: int, rng: Generator) -> Iterator[Shot]:
    """Unrelated stills: each a new room with nobody, somebody or a crowd. A few have the background removed."""
    subjects = [cast.subject(rng, child=rng.random() < 0.08) for _ in range(7)]
    for _ in range(frames):
        room, actors = Room(rng), list[Actor]()
        for index in rng.permutation(7)[: rng.choice(8, p=[0.2, 0.16, 0.14, 0.12, 0.12, 0.1, 0.08, 0.08])]:
            spot = _free_spot(room, rig, actors, rng)
            if spot is None:
                continue
            sits, heading = rng.random() < 0.14, rng.uniform(0, 2 * np.pi)
            if rng.random() < 0.3:
                heading = rng.normal(np.pi * rng.integers(2), 0.3)
            unusual = (bending, reaching)[rng.integers(2)] if rng.random() < 0.13 else None
            pose = seated(rng) if sits else unusual(rng) if unusual else cast.upright_pose(rng, rng.choice([0.35, 1.0]))
            actors.append(Actor(subjects[index], pose, *spot, heading, sits))
            if sits:
                room.add(chair(rng).moved((*spot, -0.06), heading + np.pi / 2))
            if rng.random() < (0.6 if sits else 0.05):
                room.add(desk(rng).moved((0, -0.75, 0)).moved((*spot, 0), heading + np.pi / 2))
        spots = np.array([(actor.x, actor.y) for actor in actors]).reshape(-1, 2)
        sight_lines = spots[rng.random(len(spots)) < 0.55] * np.linspace(0.1, 0.9, 9)[:, None, None]
        room.furnish(int(rng.integers(3, 40)), rig.half_view, np.r_[spots, sight_lines.reshape(-1, 2)])
        yield shoot(rig, None if actors and rng.random() < 0.05 else room, actors, rng)


def _free_spot(room: Room, rig: Rig, actors: list[Actor], rng: Generator) -> tuple[float, float] | None:
    """A place 0.6 to 6.5 m away, mostly with the head in view, and often right beside somebody."""
    for _ in range(20):
        if actors and rng.random() < 0.4:
            other, angle, distance = (
                actors[rng.integers(len(actors))],
                rng.uniform(0, 2 * np.pi),
                rng.uniform(0.42, 0.9),
            )
            x, y = other.x + distance * np.cos(angle), other.y + distance * np.sin(angle)
        else:
            x = rng.triangular(0.9, 2.9, 6.5) if rng.random() < 0.88 else rng.uniform(0.7, 1.8)
            y = x * np.tan(rng.uniform(-1.08, 1.08) * rig.half_view)
        level = rig.floor.level_from_optical
        head = level[:3, :3].T @ ((x, y, 1.65) - level[:3, 3])
        if abs(head[1]) > head[2] * rig.camera.cy / rig.camera.fy and rng.random() < 0.7:
            continue
        if x > 0.6 and room.holds(x, y, 0.2) and all(np.hypot(x - a.x, y - a.y) > 0.42 for a in actors):
            return x, y
    return None


def portraits(cast: Cast, rig: Rig, frames: int, rng: Generator) -> Iterator[Shot]:
    """Unrelated stills of one upright adult and nothing else, with a new subject every six frames."""
    for frame in range(frames):
        if frame % 6 == 0:
            subject = cast.subject(rng)
        x = rng.triangular(1.4, 2.6, 5.2)
        y = x * np.tan(rng.uniform(-0.65, 0.65) * rig.half_view)
        yield shoot(rig, None, [Actor(subject, cast.upright_pose(rng, 0.3), x, y, rng.uniform(0, 2 * np.pi))], rng)


def sequence(cast: Cast, rig: Rig, frames: int, rng: Generator) -> Iterator[Shot]:
    """A recording at 15 Hz of three or four adults who walk from side to side, cross, and step round each other."""
    count, unit = rng.integers(3, 5), int(rng.integers(2**32))
    subjects, room = [cast.subject(rng) for _ in range(count)], Room(rng, least_size_m=6.5)
    slope = 0.75 * np.tan(rig.half_view)
    lanes = np.mgrid[2.1:4.9:0.2, -1.1:1.1:0.08].reshape(2, -1).T
    room.furnish(24, rig.half_view, np.r_[np.c_[lanes[:, 0], lanes.prod(axis=1) * slope], lanes * (0.45, 0.9)])

    def goal(side: np.ndarray) -> np.ndarray:
        x = rng.uniform(2.4, 4.6, len(side))
        return np.c_[x, side * x * slope]

    sides, speeds = rng.choice([-1, 1], count), rng.uniform(0.7, 1.3, (count, 1))
    positions = np.c_[np.linspace(2.4, 4.5, count), rng.uniform(-2, 2, count) * slope]
    goals, velocities, phases = goal(sides), np.zeros((count, 2)), rng.uniform(0, 2 * np.pi, count)
    for _ in range(frames):
        remaining = np.linalg.norm(goals - positions, axis=1)
        arrived = remaining < 0.4
        sides[arrived] *= -1
        goals[arrived] = goal(sides[arrived])
        wanted = (goals - positions) / np.linalg.norm(goals - positions, axis=1, keepdims=True) * speeds
        apart = positions[:, None] - positions
        push = (apart * 20 * np.exp(-np.linalg.norm(apart, axis=2, keepdims=True) / 0.2)).sum(axis=1)
        velocities += (wanted + 1.5 * push + push[:, ::-1] * (0.6, -0.6) - velocities) * 3 / RATE_HZ
        positions += velocities / RATE_HZ
        pace = np.linalg.norm(velocities, axis=1)
        phases += 2 * np.pi * np.maximum(pace, 0.6) / RATE_HZ / STRIDE_M
        actors = [
            Actor(subject, walking(phase, min(speed, 1.0)), x, y, np.arctan2(vy, vx))
            for subject, phase, speed, (x, y), (vx, vy) in zip(
                subjects, phases, pace, positions, velocities, strict=True
            )
        ]
        yield shoot(rig, room, actors, rng, unit)


KINDS = {"rooms": rooms, "portraits": portraits, "sequence": sequence}
