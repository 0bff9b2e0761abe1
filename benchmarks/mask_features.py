"""Time the two papers' pixel features, both compiled, by CPU time on simulated close-ups."""

import numpy as np

from depth_people.evaluation.mask_protocol import time_features
from depth_people.evaluation.reports import markdown_table
from experiments.masks.scenes import Studio
from experiments.masks.trials import FACES
from rc_detector.training import paper_table

ROUNDS = 5  # the kinds take turns, so that a change in the machine's speed hits all


def main() -> None:
    images = Studio(assets=None, count=8, pixels=2000, seed=0).images(FACES.conditions)
    kinds = {
        "418 RC features, with the integral image": paper_table,
        "2,000 PC features": FACES.pixel,
        "418 PC features": FACES.with_pixel(count=418).pixel,
    }
    times = np.median([[time_features(images, features) for features in kinds.values()] for _ in range(ROUNDS)], axis=0)
    title = "at 2,000 pixels of a simulated 640x480 frame"
    print(markdown_table({title: name, "CPU ms": float(ms)} for name, ms in zip(kinds, times, strict=True)))


if __name__ == "__main__":
    main()
