"""Simulated scenes, written as scene folders."""

import csv
import json
from dataclasses import asdict
from pathlib import Path

import cv2
import numpy as np

from depth_people.simulation.cast import shared_cast
from depth_people.simulation.scenes import KINDS, RATE_HZ, draw_rig


def write_scene(folder: Path, kind: str, frames: int, seed: list[int], sensor: str | None, assets: Path | None) -> None:
    """Simulate one scene from its own seed. `camera.json` comes last, so that a half-written folder is no scene."""
    cv2.setNumThreads(1)
    rng = np.random.default_rng([*seed, list(KINDS).index(kind)])
    cast, rig = shared_cast(assets), draw_rig(kind, sensor, rng)
    for part in ("depth", "mask", "instances"):
        (folder / part).mkdir(parents=True)
    people, rows = {}, []
    for index, shot in enumerate(KINDS[kind](cast, rig, frames, rng)):
        name = f"{index:05d}.png"
        for part, image in (("depth", shot.depth_mm), ("mask", shot.mask), ("instances", shot.instances)):
            (folder / part / name).write_bytes(cv2.imencode(".png", image)[1].tobytes())
        people[name] = shot.people
        rows += [{"frame": name, **row} for row in shot.subjects]
    (folder / "people.json").write_text(json.dumps(people))
    with (folder / "subjects.csv").open("w", newline="") as file:
        table = csv.DictWriter(file, list(rows[0]) if rows else ["frame", "subject", "gender"])
        table.writeheader()
        table.writerows(rows)
    floor = {"plane": rig.floor.plane, "height_m": rig.floor.height_m, "pitch_down_deg": rig.floor.pitch_down_deg}
    described = asdict(rig.camera) | {"floor": floor, "sensor": rig.sensor, "simulated": kind}
    if kind == "sequence":
        described["fps"] = RATE_HZ
    (folder / "camera.json").write_text(json.dumps(described, indent=1))
