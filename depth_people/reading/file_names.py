"""What the names of files and topics say: their order, their time, and whether they hold depth."""

import re
from collections.abc import Sequence
from datetime import datetime, timezone
from decimal import Decimal
from functools import cache
from itertools import pairwise
from statistics import median
from typing import Any

BAG_SUFFIXES = (".mcap", ".db3", ".bag", ".zstd", ".active")
BAG_METADATA = "metadata.yaml"
_OTHER_IMAGES = {
    *("ir", "nir", "infra", "infrared", "amplitude", "intensity", "reflectivity", "thermal", "conf", "confidence"),
    *("rgb", "color", "colour", "colored", "colorized", "colormap", "vis", "disparity", "normal", "normals"),
    *("mask", "label", "labels", "seg", "instance", "instances"),
}
_DATE = re.compile(
    r"(?<!\d)(20\d\d)[-_]?(\d\d)[-_]?(\d\d)[-_T ]?(\d\d)[-_:.]?(\d\d)[-_:.]?(\d\d)(?:[-_.,]?(\d{3,9}))?(?!\d)"
)
# Since 1970, in seconds, milliseconds, microseconds or nanoseconds; or as ROS's seconds and nanoseconds.
_UNIX_TIME = re.compile(r"(?<!\d)([12]\d{9})((?:\d{3}){0,3})(?:\.(\d+)|[-_](\d{9}))?(?!\d)")
_SECONDS = re.compile(r"\d+\.\d{2,}")
_SHORTEST_PERIOD_NS = 2 * 10**6  # no depth camera is faster, so smaller steps are a counter


def natural_order(name: str) -> Any:
    """A sorting key that puts 2.png before 10.png, and frame.2.png before frame.10.png."""
    return _natural_key()(name), name


def names_depth(name: str) -> bool | None:
    """True for `0_depth`, False for `0_ir` and `depth_camera/color/image`, and None if the name does not say."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    words = re.findall(r"[a-z]+", re.sub(r"[_ ]to[_ ][a-z]+", "", spaced))  # aligned_depth_to_color is depth
    for word in reversed(words):
        if "depth" in word or word in _OTHER_IMAGES:
            return "depth" in word
    return None


def times_in_names(stems: Sequence[str]) -> list[int] | None:
    """Each name's time in nanoseconds, if each has one of its own."""
    times = [time for stem in stems if (time := _time_ns(stem)) is not None]
    if len(set(times)) < len(stems):
        return None
    periods = [later - earlier for earlier, later in pairwise(sorted(times))]
    return times if not periods or median(periods) >= _SHORTEST_PERIOD_NS else None


def _time_ns(stem: str) -> int | None:
    if found := _UNIX_TIME.search(stem):
        seconds, *fractions = found.groups("")
        return _nanoseconds(f"{seconds}.{''.join(fractions)}")
    if found := _DATE.search(stem):
        year, month, day, hour, minute, second = map(int, found.groups()[:6])
        try:
            moment = datetime(year, month, day, hour, minute, second, tzinfo=timezone.utc)
        except ValueError:
            return None
        return _nanoseconds(f"{int(moment.timestamp())}.{found[7] or ''}")
    return _nanoseconds(stem) if _SECONDS.fullmatch(stem) else None


def _nanoseconds(seconds: str) -> int:
    return round(Decimal(seconds) * 10**9)


@cache
def _natural_key() -> Any:
    from natsort import natsort_keygen  # a node imports this module, but sorts no files

    return natsort_keygen()
