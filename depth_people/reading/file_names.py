"""What the names of a folder's files say."""

import re


def natural_order(name: str) -> str:
    """A sorting key that puts 2.png before 10.png, and leaves decimals as they are."""
    return re.sub(r"(?<![\d.])\d+", lambda digits: digits[0].zfill(24), name)
