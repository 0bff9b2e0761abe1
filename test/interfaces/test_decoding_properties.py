"""Seeded properties and fuzzing of the decoders. FUZZ_EXAMPLES=20000 makes it a long run."""

import os
import struct
from contextlib import suppress

import forms
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from depth_people.errors import InputError
from depth_people.geometry.camera import Camera
from depth_people.reading.decoder import Decoder
from depth_people.reading.projection import _splat
from depth_people.reading.rvl import decode_rvl
from depth_people.reading.units import to_millimetres
from depth_people.sensor.view import View
from depth_people.settings import Decoding

TINY = Camera(48, 32, 40.0, 40.0, 23.5, 15.5)
fuzz = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", "30")))
images = arrays(np.uint16, array_shapes(min_dims=2, max_dims=2, max_side=24))
sizes = st.sampled_from([0, 1, 2, 3, 7, 8, 31, 48, 255, 4097, 2**31, 2**32 - 1])


def plain_rvl(data):
    """The twin of the kernel: all numbers at once, then the runs. None if they don't fill the image."""
    width, height = struct.unpack_from("<II", data)
    words = np.frombuffer(data[8:], "<u4")
    numbers, groups = [], []
    for nibble in ((words[:, None] >> np.arange(28, -1, -4)) & 15).ravel().tolist():
        groups.append(nibble & 7)
        if nibble < 8:
            if len(groups) > 10:
                break
            numbers.append(sum(group << 3 * place for place, group in enumerate(groups)))
            groups = []
    where, zigzags, filled = [], [], 0
    while filled < width * height:
        if len(numbers) < 2 or len(numbers) < 2 + numbers[1] or filled + sum(numbers[:2]) > width * height:
            return None
        zeros, count, *numbers = numbers
        where += range(filled + zeros, filled + zeros + count)
        zigzags, numbers, filled = zigzags + numbers[:count], numbers[count:], filled + zeros + count
    pixels, steps = np.zeros(width * height, np.uint16), np.array(zigzags, np.int64)
    pixels[where] = np.cumsum(np.where(steps % 2, -(steps + 1) // 2, steps // 2)) % 65536
    return pixels.reshape(height, width)


@fuzz
@given(images)
def test_rvl_gives_back_any_image(pixels):
    np.testing.assert_array_equal(decode_rvl(memoryview(forms.rvl(pixels))), pixels)


@fuzz
@given(images, st.data())
def test_rvl_agrees_with_its_twin_on_damaged_streams(pixels, data):
    stream = bytearray(forms.rvl(pixels))
    stream[data.draw(st.integers(8, len(stream) - 1))] = data.draw(st.integers(0, 255))
    expected = plain_rvl(bytes(stream))
    if expected is None:
        with pytest.raises(ValueError, match="RVL"):
            decode_rvl(memoryview(stream))
    else:
        np.testing.assert_array_equal(decode_rvl(memoryview(stream)), expected)


@given(st.integers(0, 2**16))
def test_the_z_buffer_agrees_with_its_twin(seed):
    rng = np.random.default_rng(seed)
    points = rng.normal((0, 0, 2), 1.2, (3000, 3)).astype(np.float32)
    points[rng.random(points.shape) < 0.02] = rng.choice([np.nan, np.inf, -np.inf, 0, 1e30])
    depth = np.zeros((TINY.height, TINY.width), np.uint16)
    drawn, _ = _splat(*points.T.copy(), 1000.0, TINY.intrinsics, depth)
    with np.errstate(all="ignore"):
        pixels, millimetres = (
            np.floor(TINY.project(points.astype(float)) + 0.5),
            np.floor(points[:, 2].astype(float) * 1000 + 0.5),
        )
    kept = (
        ((pixels >= 0) & (pixels < (TINY.width, TINY.height))).all(axis=1) & (millimetres > 0) & (millimetres < 65536)
    )
    expected = np.full(depth.shape, 65536.0)
    np.minimum.at(expected, tuple(pixels[kept].astype(int).T[::-1]), millimetres[kept])
    np.testing.assert_array_equal(depth, expected % 65536)
    assert drawn == kept.sum()


@given(arrays(np.float32, 50, elements=st.floats(width=32) | st.floats(0, 70, width=32)))
def test_any_float_is_the_nearest_millimetre_or_no_reading(metres):
    found, usable = to_millimetres(metres, 1.0), (metres > 0.001) & (metres < 65.5)
    np.testing.assert_allclose(found[usable], metres[usable] * 1000.0, atol=0.51)
    assert not found[~((metres > 0) & (metres < 65.54))].any()


def is_served_or_refused(message, info):
    decoder = Decoder(Decoding())
    decoder.info = forms.as_message(info)
    for _ in range(2):  # a cloud's camera is fitted, then reused
        with suppress(InputError):
            frame = decoder.decode(forms.as_message(message))
            view = View(frame.lens)
            depth = view.apply(frame.depth)
            assert depth.dtype == np.uint16 and depth.shape == (view.camera.height, view.camera.width)
            assert view.restore(depth).shape == frame.depth.shape


@pytest.mark.parametrize("form", forms.FORMS)
@fuzz
@given(data=st.data())
def test_a_damaged_message_is_a_valid_frame_or_a_value_error(form, data):
    message = forms.FORMS[form](forms.room(TINY), TINY)
    payload = bytearray(message["data"].tobytes())
    places = st.integers(0, len(payload) - 1) | st.integers(0, 40) | st.integers(len(payload) - 200, len(payload) - 1)
    for place, value in data.draw(st.lists(st.tuples(places, st.integers(0, 255)), max_size=8)):
        payload[place] = value
    message["data"] = forms.octets(bytes(payload[: data.draw(st.none() | places)]))
    numbers = [
        (part, name) for part in (message, *message.get("fields", ())) for name in part if type(part[name]) is int
    ]
    for part, name in data.draw(st.lists(st.sampled_from(numbers), max_size=2)) if numbers else ():
        part[name] = data.draw(sizes)
    is_served_or_refused(message, forms.info(TINY))


@fuzz
@given(st.data())
def test_any_camera_info_is_a_valid_lens_or_a_value_error(data):
    number = st.floats() | st.floats(-2, 2)
    info = forms.info(TINY, distortion_model=data.draw(st.sampled_from(["plumb_bob", "equidistant", ""])))
    info["d"] = data.draw(st.lists(number, min_size=3, max_size=8))
    info["k"][data.draw(st.integers(0, 8))] = data.draw(number)
    is_served_or_refused(forms.image(forms.room(TINY)), info)
