"""Settings of the process that must be made before NumPy, Numba and OpenCV are imported."""

import os
import stat
import tempfile
from contextlib import suppress
from pathlib import Path

from depth_people.runtime.after_import import after_import


def quiet_and_single_threaded() -> None:
    """Give BLAS and OpenCV one thread unless OMP_NUM_THREADS says otherwise, and leave error reports to us."""
    threads = os.environ.setdefault("OMP_NUM_THREADS", "1").partition(",")[0]
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    import cv2

    cv2.setNumThreads(int(threads or 1))


def provide_numba_cache() -> None:
    """Give the kernels a cache that heals itself, in a folder that can be written. Numba is not imported for it."""
    _provide_cache_folder()
    after_import("numba", _prepare_numba)


def _prepare_numba() -> None:
    from depth_people.runtime import kernel_cache, short_compilation

    kernel_cache.install()
    short_compilation.install()


def _provide_cache_folder() -> None:
    """Numba raises on import if it can write neither beside the code nor in the home: give it a private folder."""
    home_cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111
    places = Path(__file__).with_name("__pycache__"), home_cache / "numba"
    if os.environ.get("NUMBA_CACHE_DIR") or any(map(_can_write, places)):
        return
    folder = Path(tempfile.gettempdir(), f"depth_people-numba-{os.getuid()}")
    with suppress(FileExistsError):
        folder.mkdir(mode=0o700)
    found = folder.lstat()
    # A cache is code: one that somebody else could have written is never loaded.
    private = stat.S_ISDIR(found.st_mode) and found.st_uid == os.getuid() and not found.st_mode & 0o077
    os.environ["NUMBA_CACHE_DIR"] = str(folder) if private else tempfile.mkdtemp(prefix="depth_people-numba-")


def _can_write(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return False
    return os.access(folder, os.W_OK)
