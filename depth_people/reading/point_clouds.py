"""The coordinates in a PointCloud2 message, whatever its layout."""

from typing import Any

import numpy as np

from depth_people.errors import InputError
from depth_people.reading.limits import check_point_count

_DATATYPES = {3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 8: "f8"}


def cloud_coordinates(message: Any) -> list[np.ndarray]:
    """Views (height, width) of x, y and z."""
    width, height = message.width, message.height
    point_step = message.point_step
    size = len(message.data)
    check_point_count(width * height)
    # Some drivers put the size of the whole buffer in row_step, so it counts only where the data bears it out.
    row_step = message.row_step if message.row_step * height == size else width * point_step
    if row_step < width * point_step or row_step * height > size:
        raise InputError(f"the cloud claims {width}x{height} points of {point_step} bytes, but holds {size} bytes")
    fields = {field.name: field for field in message.fields}
    if not {"x", "y", "z"} <= fields.keys():
        raise InputError(f"the cloud has no x, y and z fields, only {list(fields)}")
    views = []
    for field in (fields[axis] for axis in "xyz"):
        if field.datatype not in _DATATYPES:
            raise InputError(f"the cloud's field {field.name} has datatype {field.datatype}, which can't hold a length")
        dtype = np.dtype((">" if message.is_bigendian else "<") + _DATATYPES[field.datatype])
        if field.offset + dtype.itemsize > point_step:
            raise InputError(f"the cloud's field {field.name} lies outside its point_step of {point_step} bytes")
        views.append(np.ndarray((height, width), dtype, message.data, field.offset, (row_step, point_step)))
    return views
