import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import depth_people

# Without these capabilities, root obeys permissions too.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override,-fowner"] if os.geteuid() == 0 else []


def python(code, cwd=None, prefix=(), **variables):
    unset = ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "OMP_NUM_THREADS")
    environment = {name: value for name, value in os.environ.items() if name not in unset} | variables
    return subprocess.check_output([*prefix, sys.executable, "-c", code], cwd=cwd, env=environment, text=True).strip()


@pytest.fixture
def read_only_install(tmp_path):
    package = tmp_path / "site" / "depth_people"
    shutil.copytree(
        Path(depth_people.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__", "*.npz", "*.mcap")
    )
    (tmp_path / "tmp").mkdir()
    folders = [package.parent, package, *(path for path in package.rglob("*") if path.is_dir())]
    for folder in folders:
        folder.chmod(0o555)
    yield lambda code: python(
        code, package.parent, UNPRIVILEGED, HOME=str(package / "none"), TMPDIR=str(tmp_path / "tmp")
    )
    for folder in folders:
        folder.chmod(0o755)


def test_a_read_only_install_without_a_home_caches_its_kernels_privately(read_only_install, tmp_path):
    code = (
        "from depth_people.reading.rvl import *; print(decode_rvl(memoryview(struct.pack('<III', 1, 1, 0x016 << 20))))"
    )
    assert read_only_install(code) == "[[3]]"
    (cache,) = (tmp_path / "tmp").iterdir()
    assert cache.stat().st_mode & 0o777 == 0o700 and list(cache.rglob("rvl*.kernel"))


def test_a_cache_that_others_can_write_is_not_used(read_only_install, tmp_path):
    open_to_all = tmp_path / "tmp" / f"depth_people-numba-{os.getuid()}"
    open_to_all.mkdir()
    open_to_all.chmod(0o777)
    chosen = Path(read_only_install("import os, depth_people; print(os.environ['NUMBA_CACHE_DIR'])"))
    assert chosen != open_to_all and chosen.stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize(("variables", "threads"), [({}, "1"), ({"OMP_NUM_THREADS": "2"}, "2")])
def test_one_thread_unless_told_otherwise(variables, threads):
    code = "from depth_people.runtime import *; quiet_and_single_threaded(); import cv2; print(cv2.getNumThreads())"
    assert python(code, **variables) == threads


@pytest.mark.parametrize("words", [[], ["run"], ["demo"]])
def test_help_imports_nothing_heavy(words):
    code = f"""
import sys
from depth_people.cli.main import main
try:
    main({[*words, "--help"]})
except SystemExit:
    print(sorted({{"numpy", "numba", "cv2"}} & set(sys.modules)))"""
    assert python(code).endswith("\n[]")


@pytest.mark.parametrize("first", ["depth_people", "numba", "tessellation_gender"])
def test_the_kernels_get_the_healing_cache_whatever_is_imported_first(first):
    code = f"""
import {first}, depth_people, tessellation_gender, sys
modules = [module for name, module in sys.modules.items() if name.startswith("tessellation_gender")]
caches = [getattr(value, "_cache", None) for module in modules for value in vars(module).values()]
print({{type(cache._cache_file).__name__ for cache in caches if hasattr(cache, "_cache_file")}})"""
    assert python(code) == "{'KernelFiles'}"
