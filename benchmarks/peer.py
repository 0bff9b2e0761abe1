"""PCL's ground-based people detector, through the timing driver in ../shared/peers."""

import subprocess
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
_LIBRARIES = "common io people filters kdtree search segmentation sample_consensus visualization"


@cache
def _driver() -> Path | None:
    """Built once, if libpcl-dev is installed and ../shared is there."""
    driver, include = ROOT / "build" / "pcl_people", Path("/usr/include")
    if not (any(include.glob("pcl-*")) and (SHARED / "peers").is_dir()):
        return None
    if not driver.exists():
        driver.parent.mkdir(exist_ok=True)
        flags = [f"-I{folder}" for pattern in ("pcl-*", "eigen3", "vtk-*") for folder in include.glob(pattern)]
        libraries = [f"-lpcl_{name}" for name in _LIBRARIES.split()]
        libraries += [
            str(file) for name in ("sys", "CommonCore") for file in Path("/usr/lib").glob(f"*/libvtk{name}-*.so")
        ]
        source = SHARED / "peers" / "pcl_people.cpp"
        subprocess.run(["g++", "-O3", "-DNDEBUG", "-std=c++17", *flags, source, "-o", driver, *libraries], check=True)
    return driver


def pcl_ms() -> float | None:
    """The median time of 31 detections in the five-person cloud, with the floor given; None without the driver."""
    if not (driver := _driver()):
        return None
    files = SHARED / "data" / "files" / "pcl_five_people.pcd", SHARED / "peers" / "pcl_people_svm.yaml"
    people, milliseconds = subprocess.check_output([driver, *files], text=True).split()
    assert people == "5"
    return float(milliseconds)
