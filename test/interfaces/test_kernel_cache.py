"""A toy package under one of our names, imported afresh for each start."""

import gc
import sys
from importlib import import_module, invalidate_caches

import pytest

from depth_people.runtime import fingerprint

SOURCES = {
    "constants": "STEP = 1\n",
    "callee": "from toy.constants import STEP\n@njit(inline='always')\ndef step(x):\n    return x + STEP\n",
    "caller": "from toy import callee\n@njit(cache=True)\ndef run(x):\n    return 2 * callee.step(x)\n",
    "apart": "@njit(cache=True)\ndef run(x):\n    return -x\n",
}
LEAN = """
import gc
from numba.extending import overload
from rc_detector import kernel
collecting = []
def same(x): ...
@overload(same)
def _(x):
    collecting.append(gc.isenabled())
    return lambda x: x
@kernel
def run(x):
    return same(x)
"""


@pytest.fixture
def toy(tmp_path, monkeypatch):
    (tmp_path / "toy").mkdir()
    for name, source in SOURCES.items():
        (tmp_path / "toy" / f"{name}.py").write_text("from numba import njit\n" + source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(fingerprint, "PACKAGES", ("toy",))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr("numba.config.CACHE_DIR", "")
    yield tmp_path / "toy"
    forget()


def forget():
    for name in [name for name in sys.modules if name.partition(".")[0] == "toy"]:
        del sys.modules[name]
    invalidate_caches()


def start(module):
    """The kernel's result for 10, and whether it had to be compiled."""
    forget()
    kernel = import_module(f"toy.{module}").run
    return kernel(10), bool(kernel.stats.cache_misses)


def edit(file, old, new):
    file.write_text(file.read_text().replace(old, new))


def test_a_kernel_is_compiled_again_when_and_only_when_something_in_it_changes(toy):
    assert [start("caller"), start("apart"), start("caller")] == [(22, True), (-10, True), (22, False)]
    edit(toy / "callee.py", "x + STEP", "x - STEP")
    assert [start("caller"), start("apart")] == [(18, True), (-10, False)]
    edit(toy / "constants.py", "1", "3")
    assert start("caller") == (14, True)
    edit(toy / "caller.py", "@njit", "# a comment\n@njit")
    assert start("caller") == (14, False)


@pytest.mark.parametrize(
    "damaged",
    [lambda data: b"", lambda data: data[:-100], lambda data: data[:900] + bytes(900) + data[1800:]],
    ids=["empty", "truncated", "zeroed"],
)
def test_a_damaged_cache_heals(damaged, toy):
    start("apart")
    (file,) = (toy / "__pycache__").iterdir()
    file.write_bytes(damaged(file.read_bytes()))
    assert [start("apart"), start("apart")] == [(-10, True), (-10, False)]


def test_other_packages_keep_numbas_own_files(toy, monkeypatch):
    monkeypatch.setattr(fingerprint, "PACKAGES", ())
    start("apart")
    assert {file.suffix for file in (toy / "__pycache__").iterdir()} == {".nbi", ".nbc"}


@pytest.mark.parametrize("is_ours", [True, False])
def test_only_our_kernels_are_compiled_the_short_way(is_ours, toy, monkeypatch):
    (toy / "lean.py").write_text(LEAN)
    monkeypatch.setattr(fingerprint, "PACKAGES", ("toy",) if is_ours else ())
    assert start("lean") == (10, True)
    lean = sys.modules["toy.lean"]
    (passes,) = lean.run.get_metadata(lean.run.signatures[0])["pipeline_times"].values()
    assert any("nopython_rewrites" in name for name in passes) != is_ours
    assert set(lean.collecting) == {not is_ours} and gc.isenabled()
    assert start("lean") == (10, False)
