"""The environment that a node which handles images runs best in."""

import os
from pathlib import Path

# Jazzy and earlier read the first; Kilted and later the second.
_PROFILE_VARIABLES = "FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE"
# glibc would otherwise map and fault in fresh pages for every large message.
_MALLOC = {"MALLOC_MMAP_THRESHOLD_": str(32 * 2**20), "MALLOC_TRIM_THRESHOLD_": str(256 * 2**20)}


def node_environment(config: Path) -> dict[str, str]:
    """Variables to add, given the package's config folder. A user's own DDS profile is left in force."""
    added = dict(_MALLOC)
    if not any(os.environ.get(name) for name in _PROFILE_VARIABLES):
        older = os.environ.get("ROS_DISTRO", "jazzy") in ("humble", "iron", "jazzy")
        added[_PROFILE_VARIABLES[0 if older else 1]] = str(config / "fastdds_large_messages.xml")
    return {name: value for name, value in added.items() if name not in os.environ}
