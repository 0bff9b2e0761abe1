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
    """Set these fields of a message, and return it.

    Its other fields keep their values, also in the items of a list, which are used again: making rclpy's objects
    takes longer than filling them.
    """
    for name, value in values.items():
        kind = type(value)
        if kind is dict:
            fill(getattr(message, name), value)
        elif kind is list and value and type(value[0]) is dict:
            _fill_items(message, name, value)
        elif kind is np.ndarray and value.dtype == np.uint8:
            data = array("B")  # rclpy takes this type as it is, and checks any other byte by byte
            data.frombytes(value.data)
            setattr(message, name, data)
        else:
            setattr(message, name, value)
    return message


def _fill_items(message: Any, name: str, values: list[Message]) -> None:
    items = getattr(message, name)
    del items[len(values) :]
    if len(items) < len(values):
        sequence = message.get_fields_and_field_types()[name]
        item_class = message_class(sequence.removeprefix("sequence<").removesuffix(">"))
        items.extend([item_class() for _ in range(len(values) - len(items))])
    for item, item_values in zip(items, values, strict=True):
        fill(item, item_values)
