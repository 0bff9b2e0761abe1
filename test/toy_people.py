"""Box-shaped people whose class shows in the breadth of their shoulders, as clouds and as labelled data sets."""

import json

import cv2
import numpy as np
from pypcd4 import PointCloud

from depth_people.datasets.dataset import Dataset, Sample
from depth_people.geometry.camera import Camera
from depth_people.geometry.floor import Floor

GENDERS = ("female", "male")
CAMERA, FLOOR = Camera(120, 160, 150.0, 150.0, 59.5, 79.5), Floor.below(1.0)


def half_breadth(z, broad, top):
    return np.select([z > top, z > top - 0.24, z > top - 0.6, z > 0], [0, 0.08, 0.27 if broad else 0.18, 0.17], 0)


def toy_cloud(rng, broad, top=1.7, count=3000):
    y, z = rng.uniform((-0.3, 0), (0.3, top), (count, 2)).T
    points = np.column_stack([y**2 + rng.normal(0, 0.01, count), y, z])
    return points[np.abs(y) < half_breadth(z, broad, top)].astype(np.float32)


def toy_dataset(subjects=12, each=4, broad=lambda subject: subject % 2):
    rng = np.random.default_rng(0)
    views = [(subject, view) for subject in range(subjects) for view in range(each)]
    samples = [Sample("here", f"s{s}", GENDERS[s % 2], f"g{v % 2}", 1.0 + v, 90.0 * v, 1.7) for s, v in views]
    return Dataset.collect(zip(samples, (toy_cloud(rng, broad(s)) for s, _ in views), strict=True), GENDERS)


def write_toy_scene(folder, subjects=range(8), each=3):
    rng = np.random.default_rng(0)
    (folder / "depth").mkdir(parents=True)
    (folder / "mask").mkdir()
    (folder / "camera.json").write_text(json.dumps({**vars(CAMERA), "floor": {"plane": FLOOR.plane}}))
    lines = ["frame,subject,gender,hat,distance_m"]
    for subject in subjects:
        for view in range(each):
            distance, name = 2.2 + 0.1 * view, f"{subject}_{view}.png"
            points = CAMERA.unproject(*np.mgrid[:160, :120][::-1], np.full((160, 120), distance))
            z = 1 - points[..., 1]
            mask = (np.abs(points[..., 0]) < half_breadth(z, subject % 2, 1.7)) * (1 + (z > 1.46))
            depth = np.where(mask, distance, 4) * 1000 + rng.normal(0, 5, mask.shape)
            cv2.imwrite(str(folder / "depth" / name), depth.astype(np.uint16))
            cv2.imwrite(str(folder / "mask" / name), mask.astype(np.uint8))
            lines.append(f"{name},s{subject},{GENDERS[subject % 2]},{1 - subject % 2},{distance:.1f}")
    (folder / "subjects.csv").write_text("\n".join(lines) + "\n")
    return folder


def write_pcd(path, points, colour=(255, 0, 0)):
    rgb = PointCloud.encode_rgb(np.tile(np.uint8(colour), (len(points), 1)))
    PointCloud.from_xyzrgb_points(np.column_stack([points, rgb])).save(path)
    return path


def write_toy_srl(root, subjects=4):
    """Two stills and six frames of walking towards the camera, a person."""
    rng = np.random.default_rng(0)
    for subject in range(subjects):
        (root / f"person_{subject:03d}").mkdir(parents=True)
        for sequence, frame in [(1, 0), (1, 1), *((2, frame) for frame in range(8, 14))]:
            stem = root / f"person_{subject:03d}" / f"person_{subject:03d}_{sequence}_{frame}"
            write_pcd(stem.with_name(f"{stem.name}_cloud.pcd"), toy_cloud(rng, subject % 2))
            pose = f"position_x 2\nposition_y 0\nvelocity_x -1\nvelocity_y 0\ntheta_deg nan\nsensor_distance {frame}\n"
            stem.with_name(f"{stem.name}_pose.txt").write_text(pose)
    lines = [f"{s:03d} {GENDERS[s % 2]} 30 0 0 0 0 0 0 0 {s // 2} 0" for s in range(subjects)]
    (root / "groundtruth.txt").write_text("\n".join(["# id gender age", *lines]))
    return root
