"""The three tasks, and the changes that are made to them one at a time."""

from dataclasses import dataclass, replace

from experiments.masks.pixel_comparison import PixelComparison
from experiments.masks.region_comparison import ALTERNATING_LINES, CROSSES, PAIRS, STEP_LINES, RegionComparison
from experiments.masks.scenes import Conditions


@dataclass(frozen=True)
class Trial:
    conditions: Conditions
    region: RegionComparison
    pixel: PixelComparison

    def on(self, **changes: object) -> "Trial":
        return replace(self, conditions=replace(self.conditions, **changes))

    def with_region(self, **changes: object) -> "Trial":
        return replace(self, region=replace(self.region, **changes))

    def with_pixel(self, **changes: object) -> "Trial":
        return replace(self, pixel=replace(self.pixel, **changes))


# The paper doesn't say at what depth PC's search area is largest. We take that of the nearest people in each task.
FACES = Trial(Conditions("head", (0.8, 1.2)), RegionComparison(), PixelComparison(full_reach_mm=1000))
HALL = Trial(Conditions("person", (2.0, 7.0)), RegionComparison(), PixelComparison(full_reach_mm=2000))
TASKS = {"faces, no background": FACES.on(background=False), "faces": FACES, "people in a hall": HALL}
VARIED_TASKS = ("faces", "people in a hall")


def changes(trial: Trial) -> dict[str, Trial]:
    """By name. Further ones, and a few combinations, are tried on the close-ups, whose forests grow faster."""
    nearest_mm = trial.pixel.full_reach_mm
    every_task = {
        "nothing": trial,
        "all at 3 m": trial.on(distances_m=(2.8, 3.2)),
        "masks for boxes": trial.on(boxes=False),
        "a new room for each image": trial.on(new_rooms=True),
        "heavy speckle": trial.on(speckled=True),
        "RC holes read as far": trial.with_region(holes_far=True),
        "RC squares scaled by depth": trial.with_region(full_size_mm=nearest_mm),
        "RC squares scattered": trial.with_region(scattered=True),
        "RC lines signed + - + -": trial.with_region(types=ALTERNATING_LINES),
        "RC lines signed + + - -": trial.with_region(types=STEP_LINES),
        "RC crosses for the two edges": trial.with_region(types=CROSSES),
        "RC pairs alone": trial.with_region(types=PAIRS),
        "PC holes read as zero": trial.with_pixel(hole_mm=0),
        "PC offsets not scaled": trial.with_pixel(full_reach_mm=trial.pixel.hole_mm),
        "PC offsets drawn for each pixel": trial.with_pixel(drawn="per pixel"),
    }
    if trial.conditions.task != "head":
        return every_task
    spread = trial.on(distances_m=(0.8, 3.5))
    outlined = spread.on(boxes=False)
    return every_task | {
        "PC for each pixel, raw, uncentred": trial.with_pixel(drawn="per pixel", centred=False, hole_mm=0),
        "PC offsets drawn for each image": trial.with_pixel(drawn="per image"),
        "PC offsets halved": trial.with_pixel(full_reach_mm=nearest_mm / 2),
        "PC with 418 features": trial.with_pixel(count=418),
        "PC with no probe on the pixel": trial.with_pixel(centred=False),
        "PC probes of 9 x 9 pixels": trial.with_pixel(probe_px=9),
        "from 0.8 to 3.5 m": spread,
        "from 0.8 to 3.5 m, RC squares scaled": spread.with_region(full_size_mm=nearest_mm),
        "from 0.8 to 3.5 m, masks": outlined,
        "from 0.8 to 3.5 m, masks, RC squares scaled": outlined.with_region(full_size_mm=nearest_mm),
    }
