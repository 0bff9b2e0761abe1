"""Messages given as nested dicts, in rclpy's classes."""

from array import array
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from depth_people.writing.messages import Message


@cache
def message_class(kind: str) -> Any:
    """The class of a type such as sensor_msgs/msg/Image or geometry_msgs/Point."""
    package, *_, name = kind.split("/")
    return getattr(import_module(f"{package}.msg"), name)


def fill(message: Any, values: Message) -> Any:
    """Set these fields of a message, and return it."""
    for name, value in values.items():
        if isinstance(value, dict):
            fill(getattr(message, name), value)
        elif isinstance(value, np.ndarray) and value.dtype == np.uint8:
            data = array("B")  # rclpy takes this type as it is, and checks any other byte by byte
            data.frombytes(value.data)
            setattr(message, name, data)
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            item = message_class(message.get_fields_and_field_types()[name].removeprefix("sequence<").removesuffix(">"))
            getattr(message, name).extend(fill(item(), one) for one in value)
        else:
            setattr(message, name, value)
    return message
