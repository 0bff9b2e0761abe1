"""One depth frame in every form that drivers give it, as the nested dicts of depth_people.writing.messages."""

import gzip
import struct
from types import SimpleNamespace

import cv2
import numpy as np

from depth_people.geometry.camera import Camera
from depth_people.sensor.lens import Lens
from depth_people.writing import messages

KINECT = Camera(640, 480, 525.0, 525.0, 319.5, 239.5)
SMALL = Camera(160, 128, 140.0, 141.0, 79.5, 63.5)
HEADER = messages.header(7_000_000_123, "camera")
IMAGE, COMPRESSED, CLOUD, INFO = (
    f"sensor_msgs/msg/{name}" for name in ("Image", "CompressedImage", "PointCloud2", "CameraInfo")
)
TF = "tf2_msgs/msg/TFMessage"


def room(camera=SMALL, seed=0):
    """A sloping wall with a box before it, noise and holes."""
    rng = np.random.default_rng(seed)
    v, u = np.indices((camera.height, camera.width)) / camera.width
    depth = 3000 + 900 * u - 700 * v + rng.integers(0, 9, u.shape)
    depth[(abs(u - 0.4) < 0.1) & (abs(v - 0.4) < 0.2)] -= 1500
    return np.where(rng.random(u.shape) < 0.03, 0, depth).astype(np.uint16)


def as_message(value):
    """With attributes, like the messages of rclpy and rosbags."""
    if isinstance(value, dict):
        return SimpleNamespace(**{name: as_message(item) for name, item in value.items()})
    return [as_message(item) for item in value] if isinstance(value, list) else value


def octets(data):
    return np.frombuffer(data, np.uint8)


def metres(depth, holes=(np.nan,)):
    return np.where(depth > 0, depth / 1000, np.resize(holes, depth.shape)).astype(np.float32)


def info(camera, **changes):
    roi = dict.fromkeys(("x_offset", "y_offset", "width", "height"), 0)
    return messages.camera_info(HEADER, Lens(camera)) | {"binning_x": 0, "binning_y": 0, "roi": roi} | changes


def image(pixels, encoding="16UC1", order="<", padding=0):
    rows = pixels.astype(pixels.dtype.newbyteorder(order), order="C").view(np.uint8)
    rows = np.pad(rows, ((0, 0), (0, padding)), constant_values=171)
    layout = {"height": pixels.shape[0], "width": pixels.shape[1], "step": rows.shape[1]}
    return {"header": HEADER, **layout, "encoding": encoding, "is_bigendian": int(order == ">"), "data": rows.ravel()}


def encoded(pixels, suffix=".png"):
    return cv2.imencode(suffix, pixels)[1].tobytes()


def compressed(form, data):
    return {"header": HEADER, "format": form, "data": octets(data)}


def rvl(pixels):
    nibbles, previous, flat, at = [], 0, pixels.ravel().tolist(), 0

    def put(number):
        while number > 7:
            nibbles.append(8 | number & 7)
            number >>= 3
        nibbles.append(number)

    while at < len(flat):
        for wanted in (False, True):
            start = at
            while at < len(flat) and bool(flat[at]) == wanted:
                at += 1
            put(at - start)
        for value in flat[start:at]:
            put(2 * (value - previous) if value >= previous else 2 * (previous - value) - 1)
            previous = value
    nibbles += [0] * (-len(nibbles) % 8)
    words = (np.reshape(nibbles, (-1, 8)) << np.arange(28, -1, -4)).sum(axis=1)
    return struct.pack("<II", *pixels.shape[::-1]) + words.astype("<u4").tobytes()


def compressed_depth(depth, codec="png", floats=False):
    scale, offset = 20000.0, -1000.0
    if floats:
        depth = np.where(depth > 0, np.rint(scale * 1000 / np.maximum(depth, 1) + offset), 0).astype(np.uint16)
    form = f"{'32FC1' if floats else '16UC1'}; compressedDepth {codec}".strip()
    return compressed(form, struct.pack("<iff", 0, scale, offset) + (rvl(depth) if codec == "rvl" else encoded(depth)))


def zstd(depth):
    header = struct.pack("<IIBII", *depth.shape, 0, depth[0].nbytes, 5) + b"16UC1"
    return compressed("zstd", header + gzip.compress(depth.tobytes(), 1, mtime=0))


def points_of(depth, camera, body_axes=False):
    v, u = np.indices(depth.shape)
    points = camera.unproject(u, v, metres(depth))
    return points[..., [2, 0, 1]] * (1, -1, -1) if body_axes else points


def cloud(points, offsets=(0, 4, 8), step=16, kind="<f4", padding=0, **changes):
    layout = np.dtype({"names": list("xyz"), "formats": [kind] * 3, "offsets": list(offsets), "itemsize": step})
    records = np.zeros(points.shape[:2], layout)
    records["x"], records["y"], records["z"] = np.moveaxis(points, 2, 0)
    rows = np.pad(records.view(np.uint8), ((0, 0), (0, padding)))
    datatype = {"i2": 3, "f4": 7, "f8": 8}[kind[1:]]
    fields = [
        {"name": name, "offset": offset, "datatype": datatype, "count": 1}
        for name, offset in zip("xyz", offsets, strict=True)
    ]
    sizes = {"height": points.shape[0], "width": points.shape[1], "point_step": step, "row_step": rows.shape[1]}
    return {
        "header": HEADER,
        **sizes,
        "fields": fields,
        "is_bigendian": kind[0] == ">",
        "data": rows.ravel(),
        **changes,
    }


def unorganised(points):
    valid = points[np.isfinite(points).all(axis=-1)]
    return np.random.default_rng(0).permutation(valid)[None]


def transform(parent, child, matrix, stamp_s=0.0):
    return messages.transforms(round(stamp_s * 1e9), [(parent, child, matrix)])


def rigid(rotation_vector=(0, 0, 0), translation=(0, 0, 0)):
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = cv2.Rodrigues(np.array(rotation_vector, float))[0], translation
    return matrix


def stamped(message, stamp_s, frame_id="camera"):
    return message | {"header": messages.header(round(stamp_s * 1e9), frame_id)}


def kind_of(message):
    telling = {"fields": CLOUD, "format": COMPRESSED, "step": IMAGE, "k": INFO, "transforms": TF}
    return next(kind for field, kind in telling.items() if field in message)


# Each gives the depth back exactly, up to the quantisation of inverse depth.
FORMS = {
    "16UC1": lambda depth, _: image(depth),
    "mono16": lambda depth, _: image(depth, "mono16"),
    "big-endian": lambda depth, _: image(depth, order=">"),
    "padded rows": lambda depth, _: image(depth, padding=7),
    "32FC1 with NaN": lambda depth, _: image(metres(depth), "32FC1"),
    "32FC1 with infinities": lambda depth, _: image(metres(depth, (np.inf, -np.inf, 0, -1, 1e30)), "32FC1", ">", 3),
    "compressedDepth": lambda depth, _: compressed_depth(depth, ""),
    "compressedDepth png": lambda depth, _: compressed_depth(depth),
    "compressedDepth rvl": lambda depth, _: compressed_depth(depth, "rvl"),
    "inverse depth png": lambda depth, _: compressed_depth(depth, floats=True),
    "inverse depth rvl": lambda depth, _: compressed_depth(depth, "rvl", floats=True),
    "compressed png": lambda depth, _: compressed("16UC1; png compressed ", encoded(depth)),
    "compressed tiff": lambda depth, _: compressed("", encoded(depth, ".tiff")),
    "zstd": lambda depth, _: zstd(depth),
    "cloud": lambda *frame: cloud(points_of(*frame)),
    "cloud, step 32": lambda *frame: cloud(points_of(*frame), (20, 9, 4), 32),
    "cloud, doubles, big-endian": lambda *frame: cloud(points_of(*frame), (0, 8, 16), 24, ">f8"),
    "cloud, padded rows": lambda *frame: cloud(points_of(*frame), padding=12),
    "cloud, whole size as row_step": lambda depth, camera: cloud(points_of(depth, camera), row_step=16 * depth.size),
    "cloud, zeros for holes": lambda *frame: cloud(np.nan_to_num(points_of(*frame))),
    "cloud, body axes": lambda *frame: cloud(points_of(*frame, body_axes=True)),
    "unorganised cloud": lambda *frame: cloud(unorganised(points_of(*frame)), step=20),
    "unorganised cloud, body axes": lambda *frame: cloud(unorganised(points_of(*frame, body_axes=True))),
}
