import struct
from dataclasses import replace

import forms
import numpy as np
import pytest
from forms import SMALL, as_message

from depth_people.reading.decoder import Decoder, info_topic_beside
from depth_people.settings import Decoding

DEPTH = forms.room()
POINTS = forms.points_of(DEPTH, SMALL)


def decode(message, info=None, topic="/depth/image", **settings):
    decoder = Decoder(Decoding(**settings), topic)
    decoder.info = as_message(info or forms.info(SMALL))
    return decoder.decode(as_message(message))


@pytest.mark.parametrize("form", forms.FORMS)
def test_every_form_gives_the_same_frame(form):
    frame = decode(forms.FORMS[form](DEPTH, SMALL))
    assert frame.lens.camera == SMALL
    np.testing.assert_array_equal(frame.depth, DEPTH)
    assert frame.depth.dtype == np.uint16 and frame.depth.flags.c_contiguous and frame.depth.flags.writeable
    assert (frame.stamp_ns, frame.frame_id, frame.body_axes) == (7_000_000_123, "camera", "body" in form)


HUGE_PNG = forms.encoded(np.zeros((1, 5000), np.uint16))
HUGE_TIFF = forms.encoded(np.zeros((5000, 1), np.uint16), ".tiff")
PNG = forms.encoded(DEPTH)
REFUSED = {
    "'mono8' is not depth": forms.image(DEPTH.astype(np.uint8), "mono8"),
    "holds 40959 bytes": forms.image(DEPTH) | {"data": np.zeros(40959, np.uint8)},
    "with 160 bytes a row": forms.image(DEPTH) | {"step": 160},
    "100000x100000 is outside the limit": forms.image(DEPTH) | {"width": 100000, "height": 100000},
    "0x128 is outside the limit": forms.image(DEPTH) | {"width": 0},
    "5000x1 is outside the limit": forms.compressed("", HUGE_PNG),
    "1x5000 is outside the limit": forms.compressed("", HUGE_TIFF),
    "60000x60000 is outside": forms.compressed(
        "16UC1; compressedDepth rvl", bytes(12) + struct.pack("<II", 60000, 60000)
    ),
    "RVL image is truncated": forms.compressed("16UC1; compressedDepth rvl", bytes(12) + forms.rvl(DEPTH)[:-8]),
    "ends early": forms.compressed("", PNG[:-20]),
    "checksum is wrong": forms.compressed("", PNG[:99] + b"oops" + PNG[103:]),
    "this has 1 of 8 bits": forms.compressed("", forms.encoded(DEPTH.astype(np.uint8))),
    "JPEG": forms.compressed("jpeg", forms.encoded(DEPTH.astype(np.uint8), ".jpg")),
    "30000x30000 is outside": forms.compressed("zstd", struct.pack("<IIBII", 30000, 30000, 0, 0, 5) + b"16UC1"),
    "not an image of the zstd transport": forms.compressed("zstd", forms.zstd(DEPTH)["data"][:-30].tobytes()),
    "no usable quantisation": forms.compressed("32FC1; compressedDepth", bytes(12) + PNG),
    "wrong units.*depth-unit-m": forms.image(DEPTH * np.float32(1000), "32FC1"),
    "wrong units.* 0.00": forms.image(DEPTH // 1000),
    "wrong units": forms.cloud(POINTS * 1e6),
    "camera_info describes 160x128, but the image is 80x64": forms.image(DEPTH[::2, ::2]),
    "no x, y and z": forms.cloud(POINTS, fields=[]),
    "outside its point_step": forms.cloud(POINTS, point_step=8),
    "claims 160x129 points": forms.cloud(POINTS, height=129),
    "1600000000 points is outside the limit": forms.cloud(POINTS, width=40000, height=40000),
    "too few valid points": forms.cloud(POINTS * np.nan),
    "not one camera's view": forms.cloud(POINTS - (0, 0, 3)),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_bad_message_is_refused_for_its_cause(cause, capfd):
    with pytest.raises(ValueError, match=cause):
        decode(REFUSED[cause])
    assert capfd.readouterr().err == ""


def test_other_units_are_read_when_they_are_named():
    np.testing.assert_array_equal(
        decode(forms.image(DEPTH.astype(np.float32), "32FC1"), depth_unit_m=0.001).depth, DEPTH
    )
    np.testing.assert_array_equal(decode(forms.image(DEPTH * 5), depth_unit_m=0.0002).depth, DEPTH)
    np.testing.assert_array_equal(decode(forms.cloud(POINTS * 1000), depth_unit_m=0.001).depth, DEPTH)


def test_a_cloud_of_whole_millimetres_keeps_its_grid():
    frame = decode(forms.cloud(np.rint(np.nan_to_num(POINTS) * 1000), (0, 2, 4), 6, "<i2"))
    np.testing.assert_array_equal(frame.depth, DEPTH)


def test_an_image_needs_camera_info_or_a_focal_length():
    with pytest.raises(ValueError, match=r"no camera_info.*--fx"):
        Decoder(Decoding()).decode(as_message(forms.image(DEPTH)))
    assert Decoder(Decoding(fx=140, fy=141)).decode(as_message(forms.image(DEPTH))).lens.camera == SMALL
    with pytest.raises(ValueError, match="camera_info: the camera is not calibrated"):
        decode(forms.image(DEPTH), forms.info(SMALL, k=[0.0] * 9, p=[0.0] * 12))


def test_binning_and_cropping_move_the_pinhole_with_the_pixels():
    roi = {"x_offset": 20, "y_offset": 10, "width": 120, "height": 100}
    window = np.s_[10:110:2, 20:140:2]
    frame = decode(forms.image(DEPTH[window]), forms.info(SMALL, roi=roi, binning_x=2, binning_y=2))
    np.testing.assert_allclose(forms.points_of(frame.depth, frame.lens.camera), POINTS[window], atol=1e-9)


def test_distortion_is_ignored_on_a_rectified_topic_whose_pinhole_is_p():
    info = forms.info(SMALL, d=[0.1, -0.2, 0.0, 0.0, 0.05], p=[150.0, 0, 80, 0, 0, 150, 60, 0, 0, 0, 1, 0])
    raw, rectified = (
        decode(forms.image(DEPTH), info, topic).lens for topic in ("/sd/image_depth", "/sd/image_depth_rect")
    )
    assert (raw.distortion, raw.camera) == ((0.1, -0.2, 0, 0, 0.05), SMALL)
    assert (rectified.distortion, rectified.camera.intrinsics) == ((), (150, 150, 80, 60))
    assert decode(forms.image(DEPTH), info, distortion="ignore").lens == rectified
    assert decode(forms.image(DEPTH), info, "/image_rect", distortion="correct").lens == raw
    with pytest.raises(ValueError, match="unusable distortion, 'ftheta'"):
        decode(forms.image(DEPTH), info | {"distortion_model": "ftheta"})


@pytest.mark.parametrize(("frame_id", "body_axes"), [("robot/camera_link", True), ("camera_optical_frame", False)])
def test_a_frames_name_can_tell_its_axes(frame_id, body_axes):
    assert decode(forms.stamped(forms.image(DEPTH), 0, frame_id), frame_axes="name").body_axes == body_axes


def test_a_placeholder_for_k_gives_way_to_p():
    identity = forms.info(SMALL, k=np.eye(3).ravel().tolist())
    assert decode(forms.image(DEPTH), identity).lens.camera == SMALL
    with pytest.raises(ValueError, match=r"camera_info: .*focal length 1,.*--fx"):
        decode(forms.image(DEPTH), identity | {"p": np.eye(3, 4).ravel().tolist()})


@pytest.mark.parametrize("message", [forms.image(DEPTH.astype(np.float32), "32FC1"), forms.cloud(POINTS * 1000)])
def test_floats_that_hold_millimetres_are_read_so_and_that_is_said(message):
    frame = decode(message)
    np.testing.assert_array_equal(frame.depth, DEPTH)
    assert "millimetres" in frame.notes[0] and not frame.unit_known


def test_a_simulators_far_sky_does_not_make_millimetres_of_metres():
    metres = forms.metres(DEPTH)
    metres[:100] = 1000
    np.testing.assert_array_equal(decode(forms.image(metres, "32FC1")).depth[100:], DEPTH[100:])


@pytest.mark.parametrize("transport", ["", "/compressedDepth", "/compressed", "/zstd"])
def test_camera_info_is_beside_the_image_for_every_transport(transport):
    assert info_topic_beside("/depth/image" + transport) == "/depth/camera_info"


def test_the_lens_follows_a_new_camera_info_but_not_its_drift():
    decoder, focals = Decoder(Decoding()), []
    for fx in (140.0, 140.1, 150.0):
        decoder.info = as_message(forms.info(replace(SMALL, fx=fx)))
        focals += [decoder.decode(as_message(forms.image(DEPTH))).lens.camera.fx for _ in range(2)]
    assert focals == [140] * 4 + [150] * 2
