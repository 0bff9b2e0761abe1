"""A simulated robot with its camera 0.25 m above the floor, in a room with one walker made of simple solids."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import forms
import numpy as np

from depth_people.geometry.camera import Camera
from depth_people.geometry.floor import Floor
from depth_people.geometry.rigid import invert, transform_points
from depth_people.simulation.mesh import Mesh, blob, box, join, lathe
from depth_people.simulation.raster import Canvas

CAMERA = Camera(320, 240, 230.0, 230.0, 159.5, 119.5)
FLOOR = Floor.below(0.25)
BASE_FROM_OPTICAL = FLOOR.level_from_optical
ROOM = box((12, 10, 3), (3, 0, 0))
WALKING_M_S = 0.45
STRIDE_M = 0.9


class Walker(NamedTuple):
    x: float
    y: float
    yaw: float
    swing: float  # of the limbs, in radians


def route(step_s):
    """Six seconds along a bend to the left, then three of standing."""
    walkers = [Walker(2.2, -0.5, 0.0, 0.0)]
    for index in range(1, round(6 / step_s)):
        x, y, yaw, _ = walkers[-1]
        step_m = WALKING_M_S * step_s
        swing = 0.2 * math.sin(2 * math.pi * index * step_m / STRIDE_M)
        walkers.append(Walker(x + step_m * math.cos(yaw), y + step_m * math.sin(yaw), yaw + 0.2 * step_s, swing))
    return walkers + [walkers[-1]._replace(swing=0.0)] * round(3 / step_s)


def body(walker):
    """1.75 m tall. It is built facing along y, so that limbs swing about x."""
    leg = join(
        [
            lathe([0.045, 0.045, 0.068, 0.06, 0.085, 0.095], [-0.9, -0.78, -0.58, -0.44, -0.2, 0]),
            blob((0.1, 0.27, 0.1), (0, 0.06, -0.87), squareness=0.7),
        ]
    )
    arm = lathe([0.035, 0.03, 0.045, 0.055], [-0.72, -0.56, -0.3, 0])
    trunk = lathe([0.17, 0.18, 0.16, 0.19, 0.19, 0.06, 0.055], [0.84, 0.95, 1.1, 1.3, 1.43, 1.5, 1.58])
    parts = [Mesh(trunk.vertices * (1, 0.68, 1), trunk.faces), blob((0.16, 0.2, 0.24), (0, 0.01, 1.63))]
    for side in (-1, 1):
        parts.append(leg.moved((0.1 * side, 0, 0.92), tilt=side * walker.swing))
        parts.append(arm.moved((0.23 * side, 0, 1.43), tilt=-side * walker.swing))
    return join(parts).moved((walker.x, walker.y, 0), yaw=walker.yaw - math.pi / 2)


@dataclass
class Robot:
    x: float = 0.0
    y: float = 0.0
    yaw: float = 0.0

    @property
    def odom_from_base(self):
        return forms.rigid((0, 0, self.yaw), (self.x, self.y, 0))

    def drive(self, speed, turn, seconds):
        self.yaw += turn * seconds
        self.x += speed * seconds * math.cos(self.yaw)
        self.y += speed * seconds * math.sin(self.yaw)

    def offset_to(self, walker):
        """Ahead and to the left."""
        return transform_points(invert(self.odom_from_base), (walker.x, walker.y, 0))[:2]

    def depth_of(self, walker):
        scene = join([ROOM, body(walker)])
        canvas = Canvas(CAMERA, FLOOR)
        canvas.draw(Mesh(transform_points(invert(self.odom_from_base), scene.vertices), scene.faces), surface=0)
        return (1000 / np.maximum(canvas.inverse_depth, 0.02)).astype(np.uint16)
