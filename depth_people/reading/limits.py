"""The largest input that is accepted. Sizes in headers are checked here before anything is allocated."""

from depth_people.errors import InputError
from depth_people.geometry.camera import MAX_SIDE

MAX_POINTS = MAX_SIDE * MAX_SIDE


def check_image_size(width: int, height: int) -> None:
    """Raise InputError for an empty or oversized image."""
    if not (0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE):
        raise InputError(f"an image of {width}x{height} is outside the limit of 1 to {MAX_SIDE} a side")


def check_point_count(count: int) -> None:
    """Raise InputError for an empty or oversized cloud."""
    if not 0 < count <= MAX_POINTS:
        raise InputError(f"a cloud of {count} points is outside the limit of 1 to {MAX_POINTS}")
