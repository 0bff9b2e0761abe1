import numpy as np

from depth_people import Camera, Floor
from depth_people.geometry.rigid import from_pose
from depth_people.result import Result
from depth_people.sensor.frame import Frame
from depth_people.sensor.lens import Lens
from depth_people.sensor.observation import Observation
from depth_people.sensor.view import View
from depth_people.writing.surroundings import SurroundingsMapper

LENS = Lens(Camera(160, 120, 130.0, 130.0, 79.5, 59.5))
FLOOR = Floor.below(1.0)


def before_a_wall(distance_m, pose=None, passer_by=False):
    """A level camera. The passer-by, three metres away, was not detected."""
    rows = np.arange(120)[:, None] - 59.5 + np.zeros(160)
    depth_m = np.minimum(np.where(rows > 0, 130 / rows, np.inf), distance_m)
    if passer_by:
        depth_m[20:95, 70:90] = 3.05
    depth = (1000 * depth_m).astype(np.uint16)
    nobody = np.zeros(depth.shape, np.uint8)
    return Observation(Frame(depth, LENS, pose=pose), View(LENS), depth, Result(0.0, [], FLOOR, nobody, nobody))


def test_a_wall_is_mapped_and_a_passer_by_is_not():
    mapper = SurroundingsMapper()
    for index in range(60):
        mapper.add(before_a_wall(4.05, passer_by=index < 10), "people_floor")
    room = mapper.surroundings("a test", "")
    assert {x for x, _ in room.obstacles} == {40} and (30, 0) in room.floor


def test_a_wall_stays_put_while_the_robot_drives_up_to_it():
    mapper = SurroundingsMapper()
    mapper.add(before_a_wall(3.05), "people_floor")
    for driven_m in np.linspace(0, 1, 50):
        pose = from_pose((10 + driven_m, 0, 0), (0, 0, 0, 1)) @ FLOOR.level_from_optical
        mapper.add(before_a_wall(4.05 - driven_m, pose), "odom")
    room = mapper.surroundings("a test", "")
    assert room.ground_frame == "odom" and {x for x, _ in room.obstacles} == {140} and room.camera[0] == (100, 0)
