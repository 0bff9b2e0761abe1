"""Add the message packages that have no wheels to the environment of ROS wheels that runs this script.

Types with the same names and fields as the real ones have the same hashes, so real ROS nodes understand them.
"""

import os
import re
import subprocess
import sys
import sysconfig
import tempfile
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from depth_people.writing.message_types import MESSAGE_TYPES

HEADER = "std_msgs/Header header"
PACKAGES = {
    **MESSAGE_TYPES,
    "tf2_msgs": {"TFMessage": ["geometry_msgs/TransformStamped[] transforms"]},
    "hri_msgs": {
        "IdsList": [HEADER, "string[] ids"],
        "NormalizedRegionOfInterest2D": [
            HEADER,
            *(f"float32 {name}" for name in ("xmin", "ymin", "xmax", "ymax", "c")),
        ],
        "BodyPosture": [HEADER, "uint8 posture"],
    },
}
MANIFEST = """<package format="3">
  <name>{name}</name><version>0.0.0</version><description>For tests.</description>
  <maintainer email="maintainers@example.com">depth_people</maintainer><license>Apache-2.0</license>
  <member_of_group>rosidl_interface_packages</member_of_group>
</package>
"""
CMAKE = """cmake_minimum_required(VERSION 3.20)
project({name})
foreach(package ament_cmake rosidl_default_generators std_msgs geometry_msgs)
  find_package(${{package}} REQUIRED)
endforeach()
rosidl_generate_interfaces({name} {files} DEPENDENCIES std_msgs geometry_msgs)
ament_package()
"""


def point_cmake_at_this_python(prefix):
    """The wheels name the include folders of the machine that built them."""
    for file in (prefix / "share").rglob("*.cmake"):
        text = file.read_text()
        mended = re.sub(r'/opt/python/[^";]*/numpy/_?core/include', lambda _: np.get_include(), text)
        mended = re.sub(r'/opt/python/[^";]*/include/python[\d.]+', lambda _: sysconfig.get_path("include"), mended)
        if mended != text:
            file.write_text(mended)


def install(name, types, folder, prefix):
    (folder / "msg").mkdir()
    for kind, fields in types.items():
        (folder / "msg" / f"{kind}.msg").write_text("\n".join(fields) + "\n")
    (folder / "package.xml").write_text(MANIFEST.format(name=name))
    files = " ".join(f"msg/{kind}.msg" for kind in types)
    (folder / "CMakeLists.txt").write_text(CMAKE.format(name=name, files=files))
    environment = os.environ | {"AMENT_PREFIX_PATH": str(prefix), "CMAKE_PREFIX_PATH": str(prefix)}
    options = [f"-DCMAKE_INSTALL_PREFIX={prefix}", f"-DPython3_EXECUTABLE={sys.executable}", "-DBUILD_TESTING=OFF"]
    for step in (["-B", "build", "-Wno-dev", *options], ["--build", "build", "--parallel", "2", "--target", "install"]):
        subprocess.run(
            [prefix / "bin" / "cmake", *step], cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL
        )


if __name__ == "__main__":
    point_cmake_at_this_python(Path(sys.prefix))
    for package, messages in PACKAGES.items():
        if find_spec(package):
            continue
        with tempfile.TemporaryDirectory() as scratch:
            install(package, messages, Path(scratch), Path(sys.prefix))
