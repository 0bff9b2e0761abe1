"""Simulated recordings, in which the labels say who is who from frame to frame."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from depth_people.geometry.floor import Floor
from depth_people.simulation.cast import Cast, Subject
from depth_people.simulation.mesh import box
from depth_people.simulation.poses import STRIDE_M, walking
from depth_people.simulation.rigs import whole_body_rig
from depth_people.simulation.rooms import Room
from depth_people.simulation.shot import Actor, Rig, Shot, shoot

RATE_HZ = 15
_SPEEDS_M_S = (0.7, 1.3)
_SHUFFLE_M_S = 0.6  # the legs never swing more slowly than at this speed
_TURN_RAD_S = 5.0
_ARRIVED_M = 0.4
_PUSH, _PUSH_RANGE_M = 20.0, 0.2  # people keep apart by a force that falls off exponentially,
_BACK_SHARE, _SIDESTEP_SHARE = 1.5, 0.6  # which acts both straight back and to the right
_REACTION_S = 1 / 3
_CLEAR_M = 0.55  # this far past an edge, no limb shows


def sequence(cast: Cast, rig: Rig, frames: int, rng: Generator) -> Iterator[Shot]:
    """Three or four adults walk from side to side, cross, and step round each other."""
    count = rng.integers(3, 5)
    unit = int(rng.integers(2**32))
    subjects = [cast.subject(rng) for _ in range(count)]
    slope = 0.75 * np.tan(rig.half_view)
    room = _room_round(rig, 4.9, 1.1 * slope, rng)

    def goal(side: np.ndarray) -> np.ndarray:
        x = rng.uniform(2.4, 4.6, len(side))
        return np.c_[x, side * x * slope]

    sides = rng.choice([-1, 1], count)
    speeds = rng.uniform(*_SPEEDS_M_S, (count, 1))
    positions = np.c_[np.linspace(2.4, 4.5, count), rng.uniform(-2, 2, count) * slope]
    goals = goal(sides)
    velocities = np.zeros((count, 2))
    phases = rng.uniform(0, 2 * np.pi, count)
    for _ in range(frames):
        arrived = np.linalg.norm(goals - positions, axis=1) < _ARRIVED_M
        sides[arrived] *= -1
        goals[arrived] = goal(sides[arrived])
        wanted = (goals - positions) / np.linalg.norm(goals - positions, axis=1, keepdims=True) * speeds
        velocities += (wanted + _avoidance(positions) - velocities) / (_REACTION_S * RATE_HZ)
        positions += velocities / RATE_HZ
        paces = np.linalg.norm(velocities, axis=1)
        phases += _phase_step(paces)
        actors = [
            Actor(subject, walking(phase, min(pace, 1.0)), x, y, np.arctan2(vy, vx))
            for subject, phase, pace, (x, y), (vx, vy) in zip(
                subjects, phases, paces, positions, velocities, strict=True
            )
        ]
        yield shoot(rig, room, actors, rng, unit)


def handover(cast: Cast, rig: Rig, frames: int, rng: Generator) -> Iterator[Shot]:
    """One adult leaves, and 0.5 to 2 s later one of the other gender enters there. It takes about 110 frames.

    They pass the image's edge or, in half of the scenes, go behind a screen.
    """
    unit = int(rng.integers(2**32))
    first = second = cast.subject(rng)
    while second.figure.facts["gender"] == first.figure.facts["gender"]:
        second = cast.subject(rng)
    x = rng.uniform(2.4, 3.8)
    side = rng.choice([-1, 1])
    edge_slope = np.tan(rig.half_view)
    room = _room_round(rig, x + 0.5, edge_slope, rng)
    if rng.random() < 0.5:
        edge_slope *= 0.4
        screen_x = x - 0.8
        room.meshes.append((box((0.05, 2.0, 2.6), (screen_x, side * (screen_x * edge_slope + 1.0), 0)), 0.6))
    inside = np.array([x, side * (x * edge_slope - 0.9)])
    outside = np.array([x, side * (x * edge_slope + _CLEAR_M)])

    leaving = _walk(first, [inside, outside], rng, pause_s=1.5)
    entering = _walk(second, [outside, inside], rng, pause_s=0.0)
    unseen_frames = int(rng.uniform(0.2, 1.7) * RATE_HZ)  # the last steps out and the first steps in add 0.3 s
    script = [[actor] for actor in leaving] + [[]] * unseen_frames + [[actor] for actor in entering]
    absent = first, walking(0.0, 0.0), -2.0, 0.0, 0.0  # behind the camera, so that the newcomer is instance 2
    for frame in range(frames):
        actors = script[min(frame, len(script) - 1)]
        yield shoot(rig, room, actors if frame < len(leaving) else [Actor(*absent), *actors], rng, unit)


def approach(cast: Cast, rig: Rig, frames: int, rng: Generator) -> Iterator[Shot]:
    """One adult walks up to the camera, stands, and goes away again. It takes about 110 frames."""
    unit = int(rng.integers(2**32))
    slope = 0.5 * np.tan(rig.half_view)
    room = _room_round(rig, 4.4, 1.5 * slope, rng)
    distances = rng.uniform((3.5, 0.65, 3.5), (4.0, 0.9, 4.0))
    spots = np.c_[distances, distances * slope * rng.uniform(-1, 1, 3)]
    script = _walk(cast.subject(rng), list(spots), rng, pause_s=0.6)
    for frame in range(frames):
        yield shoot(rig, room, [script[min(frame, len(script) - 1)]], rng, unit)


SEQUENCE_KINDS = {"sequence": sequence, "handover": handover, "approach": approach}


def sequence_rig(kind: str, sensor: str | None, rng: Generator) -> Rig:
    """An approach is to a camera so low that in the end only legs show."""
    rig = whole_body_rig(sensor, rng)
    return rig._replace(floor=Floor.below(rng.uniform(0.2, 0.6), rng.uniform(-10, 0))) if kind == "approach" else rig


def _room_round(rig: Rig, depth_m: float, slope: float, rng: Generator) -> Room:
    """A room whose walls and furniture leave a wedge in front of the camera free."""
    size_m = max(6.5, 2 * (depth_m * slope + _CLEAR_M))
    room = Room(rng, size_m)
    while not all(room.holds(depth_m, side * depth_m * slope) for side in (-1, 1)):
        room = Room(rng, size_m)
    distances, shares = np.mgrid[0.5:depth_m:0.2, -1:1.01:0.08].reshape(2, -1)
    room.furnish(24, rig.half_view, np.c_[distances, distances * shares * slope])
    return room


def _avoidance(positions: np.ndarray) -> np.ndarray:
    """The velocity (n, 2) with which each person gives way to the others."""
    apart = positions[:, None] - positions
    push = (apart * _PUSH * np.exp(-np.linalg.norm(apart, axis=2, keepdims=True) / _PUSH_RANGE_M)).sum(axis=1)
    return _BACK_SHARE * push + _SIDESTEP_SHARE * push[:, ::-1] * (1, -1)


def _phase_step(pace_m_s: np.ndarray | float) -> np.ndarray:
    return 2 * np.pi * np.maximum(pace_m_s, _SHUFFLE_M_S) / RATE_HZ / STRIDE_M


def _walk(subject: Subject, spots: list[np.ndarray], rng: Generator, pause_s: float) -> list[Actor]:
    """An actor for each frame of a walk from spot to spot, with a pause to turn before each stretch."""
    speed = rng.uniform(0.9, _SPEEDS_M_S[1])
    phase = rng.uniform(0, 2 * np.pi)
    heading = None
    script = []
    for start, end in pairwise(spots):
        course = np.arctan2(*(end - start)[::-1])
        if heading is None:
            heading = rng.uniform(0, 2 * np.pi) if pause_s else course
        pause = [(start, 0.0)] * int(pause_s * RATE_HZ)
        steps = int(np.linalg.norm(end - start) / speed * RATE_HZ)
        for (x, y), swing in pause + [(spot, 1.0) for spot in np.linspace(start, end, steps)]:
            to_turn = (course - heading + np.pi) % (2 * np.pi) - np.pi
            heading += np.clip(to_turn, -_TURN_RAD_S / RATE_HZ, _TURN_RAD_S / RATE_HZ)
            phase += float(_phase_step(speed))
            script.append(Actor(subject, walking(phase, swing), x, y, heading))
    return [*script, script[-1]._replace(pose=walking(0.0, 0.0))]
