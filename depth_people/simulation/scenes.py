"""The kinds of simulated scene. Each has one camera and yields its frames."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from depth_people.errors import InputError
from depth_people.simulation.backdrops import backdrop_rig, pasted
from depth_people.simulation.cast import Cast
from depth_people.simulation.portraits import portraits
from depth_people.simulation.poses import STRIDE_M, walking
from depth_people.simulation.rigs import any_rig, whole_body_rig
from depth_people.simulation.rooms import Room
from depth_people.simulation.shot import Actor, Rig, Shot, shoot
from depth_people.simulation.stills import rooms

RATE_HZ = 15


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


KINDS = {"rooms": rooms, "portraits": portraits, "sequence": sequence, "pasted": pasted}


def draw_rig(kind: str, cast: Cast, sensor: str | None, rng: Generator) -> Rig:
    if kind == "pasted":
        if not cast.empty_rooms:
            raise InputError("--kind pasted needs --assets with a folder empty_rooms; `make assets` makes one")
        return backdrop_rig(cast.empty_rooms, rng)
    return any_rig(sensor, rng) if kind == "rooms" else whole_body_rig(sensor, rng)
