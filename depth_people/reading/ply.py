"""The vertices of a PLY file. What follows them, such as faces or PCL's camera, is not read."""

from itertools import islice, takewhile
from typing import BinaryIO

import numpy as np

from depth_people.errors import InputError, parsing
from depth_people.reading.limits import check_point_count
from depth_people.reading.point_headers import header_lines

_BYTE_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
# PLY's other names, such as float32, are NumPy's too.
_TYPES = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4", "float": "f4"}


def read_ply(file: BinaryIO) -> np.ndarray:
    """The vertices' records (1, n)."""
    lines = [words for words in header_lines(file, "PLY", last="end_header") if words[0] not in ("comment", "obj_info")]
    with parsing("a PLY file"):
        form = next((words[1] for words in lines if words[0] == "format"), "")
        if form not in _BYTE_ORDERS:
            raise InputError(f"its format is {form!r}, and not one of {', '.join(_BYTE_ORDERS)}")
        for at, words in enumerate(lines):
            if words[0] == "element":
                count = int(words[2])
                properties = list(takewhile(lambda line: line[0] == "property", lines[at + 1 :]))
                if words[1] == "vertex":
                    check_point_count(count)
                    return _read_table(file, form, properties, count)[None]
                if count:
                    _read_table(file, form, properties, count)
        raise InputError("it has no vertex element")


def _read_table(file: BinaryIO, form: str, properties: list[list[str]], count: int) -> np.ndarray:
    if any(words[1] == "list" for words in properties):
        raise InputError("a list among or before its vertices is not supported")
    order = _BYTE_ORDERS[form]
    if form == "ascii":
        dtype = np.dtype([(name, float) for _, _, name in properties])
        rows = list(islice(filter(bytes.strip, file), count))
        records = np.loadtxt(rows, dtype, ndmin=1) if rows else np.empty(0, dtype)
    else:
        dtype = np.dtype([(name, order + np.dtype(_TYPES.get(kind, kind)).str[1:]) for _, kind, name in properties])
        records = np.fromfile(file, dtype, count)
    if len(records) != count:
        raise InputError(f"its header promises {count} points, but it holds {len(records)}")
    return records
