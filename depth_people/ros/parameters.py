"""ROS parameters from declared settings."""

from collections.abc import Callable, Iterable
from dataclasses import Field, fields, replace
from typing import Any, TypeVar

from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor, SetParametersResult
from rclpy.exceptions import ParameterException
from rclpy.node import Node
from rclpy.parameter import Parameter

from depth_people.errors import InputError

Declared = TypeVar("Declared")


class Parameters:
    """A parameter for each field of these settings dataclasses. `parameters[Settings]` is the current value.

    `apply` is given the settings that a change would make, and refuses them by raising InputError or OSError.
    Without it, the parameters are read-only.
    """

    def __init__(self, node: Node, declarations: Iterable[Any], apply: Callable[[Any], None] | None = None) -> None:
        self._apply = apply
        self._values = {
            kind: kind(**{field.name: _declare(node, field, read_only=apply is None) for field in fields(kind)})
            for kind in declarations
        }
        node.add_on_set_parameters_callback(self._change)

    def __getitem__(self, kind: type[Declared]) -> Declared:
        return self._values[kind]

    def _change(self, parameters: list[Parameter]) -> SetParametersResult:
        asked = {parameter.name: parameter.value for parameter in parameters}
        before = dict(self._values)
        try:
            for kind, current in before.items():
                changes = {
                    field.name: _typed(field, asked[field.name]) for field in fields(kind) if field.name in asked
                }
                self._set(replace(current, **changes))
        except (InputError, OSError) as error:
            for current in before.values():
                self._set(current)
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def _set(self, value: Any) -> None:
        if self._apply and value != self._values[type(value)]:
            self._apply(value)
            self._values[type(value)] = value


def _declare(node: Node, field: Field, read_only: bool) -> Any:
    # Dynamic typing lets a float be written as 5; _typed refuses what else it lets in.
    is_float, limits = isinstance(field.default, float), field.metadata["limits"]
    descriptor = ParameterDescriptor(
        description=field.metadata["description"], read_only=read_only, dynamic_typing=is_float
    )
    if limits and is_float:
        descriptor.floating_point_range = [FloatingPointRange(from_value=limits[0], to_value=limits[1])]
    elif limits:
        descriptor.integer_range = [IntegerRange(from_value=limits[0], to_value=limits[1])]
    try:
        return _typed(field, node.declare_parameter(field.name, field.default, descriptor).value)
    except ParameterException as error:
        raise InputError(str(error)) from error


def _typed(field: Field, value: Any) -> Any:
    kind: type = type(field.default)
    if type(value) is not kind and (kind, type(value)) != (float, int):
        raise InputError(f"{field.name} must be of type {kind.__name__}, not {value!r}")
    return kind(value)
