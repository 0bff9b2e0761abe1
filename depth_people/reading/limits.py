"""The largest input that is accepted. Sizes in headers are checked here before anything is allocated."""

from depth_people.errors import LimitError
from depth_people.geometry.camera import MAX_SIDE

MAX_POINTS = MAX_SIDE * MAX_SIDE
MAX_MESSAGE_BYTES = 300 * 10**6  # holds MAX_POINTS of 16 bytes each
OVERSIZED_MESSAGE = f"a message or chunk is over the limit of {MAX_MESSAGE_BYTES // 10**6} MB once unpacked"


def check_image_size(width: int, height: int) -> None:
    """Raise InputError for an empty or oversized image."""
    if not (0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE):
        raise LimitError(f"an image of {width}x{height} is outside the limit of 1 to {MAX_SIDE} a side")


def check_point_count(count: int) -> None:
    """Raise InputError for an empty or oversized cloud."""
    if not 0 < count <= MAX_POINTS:
        raise LimitError(f"a cloud of {count} points is outside the limit of 1 to {MAX_POINTS}")


def check_message_size(size: int) -> None:
    """Raise InputError for a bag's message, or chunk of messages, that is too large to be held."""
    if size > MAX_MESSAGE_BYTES:
        raise LimitError(OVERSIZED_MESSAGE)
