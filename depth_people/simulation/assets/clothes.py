"""MakeHuman's clothes and hair, which the simulator reads as they are."""

import shutil
from pathlib import Path

from depth_people.simulation.assets.repository import Repository

SOURCE = Repository("makehumancommunity/makehuman-assets", "8cf9645b975a98eea056b140df11a1d278da0d10")
_PATTERNS = [f"base/{kind}/*/*.{suffix}" for kind in ("clothes", "hair") for suffix in ("mhclo", "obj")]


def convert(out: Path, source: Repository = SOURCE) -> None:
    with source.files(["LICENSE.txt", *_PATTERNS]) as folder:
        shutil.copytree(folder / "base", out, dirs_exist_ok=True)
        shutil.copy(folder / "LICENSE.txt", out)
