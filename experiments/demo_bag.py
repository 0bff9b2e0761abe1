"""`python experiments/demo_bag.py SCENE` makes the bundled recording from a simulated scene folder."""

import shutil
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np

from depth_people.data import DEMO_BAG
from depth_people.reading.recording import Recording
from depth_people.settings import Decoding, Selection
from depth_people.writing import messages
from depth_people.writing.bag_writer import BagWriter

START_NS = 10**9
COMPRESSED_DEPTH_HEADER = bytes(12)


def write_bag(scene, path):
    """Only the depth and its camera_info go in, so the floor has to be found."""
    with closing(BagWriter(path)) as bag:
        for frame in Recording(scene, Decoding(), Selection()).frames(sys.exit):
            stamp = START_NS + frame.stamp_ns
            header = messages.header(stamp, "simulated_camera_optical_frame")
            png = cv2.imencode(".png", frame.depth, [cv2.IMWRITE_PNG_COMPRESSION, 9])[1].tobytes()
            data = np.frombuffer(COMPRESSED_DEPTH_HEADER + png, np.uint8)
            depth = {"header": header, "format": "16UC1; compressedDepth png", "data": data}
            bag.write(
                "depth/camera_info", "sensor_msgs/msg/CameraInfo", messages.camera_info(header, frame.lens), stamp
            )
            bag.write("depth/image/compressedDepth", "sensor_msgs/msg/CompressedImage", depth, stamp)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write_bag(Path(sys.argv[1]), Path(scratch, "demo"))
        shutil.copyfile(Path(scratch, "demo", "demo.mcap"), DEMO_BAG)
    print(f"{DEMO_BAG}: {DEMO_BAG.stat().st_size / 1e6:.1f} MB")
