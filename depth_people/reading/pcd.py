"""PCL's point files. The header is completed as PCL would. pypcd4 lays out the records, and unpacks compressed ones."""

import struct
from io import BufferedReader, BytesIO
from typing import BinaryIO

import numpy as np

from depth_people.errors import InputError, parsing
from depth_people.geometry.rigid import from_pose
from depth_people.reading.limits import check_message_size, check_point_count
from depth_people.reading.point_headers import header_lines

_MAX_VALUES_A_POINT = 4096
_TYPES = {"F4", "F8", "I1", "I2", "I4", "I8", "U1", "U2", "U4", "U8"}
_COMPRESSED_SIZES = struct.Struct("<II")
_ENCODINGS = ("ascii", "binary", "binary_compressed")


def read_pcd(file: BinaryIO) -> tuple[np.ndarray, np.ndarray | None]:
    """The records (height, width), and the pose (4, 4) of a VIEWPOINT that is not the origin."""
    header = {words[0].upper(): words[1:] for words in header_lines(file, "PCD", last="DATA")}
    with parsing("a PCD file"):
        height, width = _shape(header)
        records = _records(file, _completed(header, height, width))
        viewpoint = _viewpoint(header.get("VIEWPOINT"))
    if records.size != height * width:
        raise InputError(f"its header promises {height * width} points, but it holds {records.size}")
    return records.reshape(height, width), viewpoint


def _shape(header: dict[str, list[str]]) -> tuple[int, int]:
    width, height, count = (int(header[key][0]) if header.get(key) else 0 for key in ("WIDTH", "HEIGHT", "POINTS"))
    height = height or 1
    count = count or width * height
    check_point_count(count)
    if width and width * height != count:
        raise InputError(f"its header promises {count} points as {width}x{height}")
    return (height, width) if width else (1, count)


def _completed(header: dict[str, list[str]], height: int, width: int) -> dict[str, list[str]]:
    """Old files call the fields COLUMNS, and any file may leave out what is one float32 a field."""
    fields = header.get("FIELDS") or header.get("COLUMNS")
    if not fields:
        raise InputError("it has no FIELDS line")
    defaults = {"SIZE": "4", "TYPE": "F", "COUNT": "1"}
    layout = {key: header.get(key, [default] * len(fields)) for key, default in defaults.items()}
    for key, values in layout.items():
        if len(values) != len(fields):
            raise InputError(f"it has {len(fields)} FIELDS, but {len(values)} values of {key}")
    if unknown := {kind + size for kind, size in zip(layout["TYPE"], layout["SIZE"], strict=True)} - _TYPES:
        raise InputError(f"TYPE and SIZE {min(unknown)} is no kind of number")
    counts = [int(count) for count in layout["COUNT"]]
    if min(counts) < 1 or sum(counts) > _MAX_VALUES_A_POINT:
        raise InputError(f"its COUNT line is over the limit of {_MAX_VALUES_A_POINT} values a point, or under 1")
    encoding = "".join(header["DATA"][:1]).lower()
    if encoding not in _ENCODINGS:
        raise InputError(f"DATA is {encoding!r}, and not one of {', '.join(_ENCODINGS)}")
    sizes = {"WIDTH": [str(width)], "HEIGHT": [str(height)], "POINTS": [str(width * height)]}
    return {"FIELDS": fields, **layout, **sizes, "DATA": [encoding]}


def _records(file: BinaryIO, header: dict[str, list[str]]) -> np.ndarray:
    from pypcd4 import Encoding, MetaData, PointCloud

    lines = [f"{key} {' '.join(values)}\n" for key, values in header.items()]
    described = MetaData.parse_header(lines)
    dtype = described.build_dtype()
    data = file.read()
    if described.data == Encoding.ASCII:  # PCL takes any white space; pypcd4 only single spaces
        _check_length(data.strip(), needed=1)
        return np.loadtxt(BytesIO(data), dtype, ndmin=1)
    if described.data == Encoding.BINARY:
        _check_length(data, needed=described.points * dtype.itemsize)
        return np.frombuffer(data, dtype, described.points)
    packed_bytes, unpacked_bytes = _COMPRESSED_SIZES.unpack_from(data)
    check_message_size(unpacked_bytes)
    _check_length(data, needed=_COMPRESSED_SIZES.size + packed_bytes)
    try:
        return PointCloud.from_fileobj(BufferedReader(BytesIO("".join(lines).encode() + data))).pc_data
    except TypeError as error:  # pypcd4's answer to a stream that unpacks to more than it says
        raise InputError("its points can't be unpacked") from error


def _check_length(data: bytes, needed: int) -> None:
    if len(data) < needed:
        raise InputError("it ends before its last point")


def _viewpoint(words: list[str] | None) -> np.ndarray | None:
    if not words:
        return None
    x, y, z, qw, qx, qy, qz = map(float, words)
    if not (qw or qx or qy or qz):
        return None
    pose = from_pose(translation=(x, y, z), quaternion=(qx, qy, qz, qw))
    return None if np.allclose(pose, np.eye(4)) else pose
