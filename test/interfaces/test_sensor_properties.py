"""Whatever gets past the decoders gives outputs that agree with each other. FUZZ_EXAMPLES sets the length."""

import json
import os

import forms
import numpy as np
import walk
from hypothesis import given, settings
from hypothesis import strategies as st

from depth_people.geometry.camera import Camera
from depth_people.geometry.floor import Floor
from depth_people.sensor.feed import SensorPipeline
from depth_people.sensor.frame import Frame
from depth_people.sensor.lens import Lens
from depth_people.settings import Settings
from depth_people.writing.frame_lines import encode_line
from depth_people.writing.topics import outputs

floors = st.none() | st.builds(Floor.below, st.floats(0.06, 1e6), st.floats(-90, 90), st.floats(-180, 180))


@st.composite
def frames(draw):
    """Any part of a frame with people, perhaps spoilt, under a true or a far-fetched camera."""
    depth, camera, _ = walk.still()
    left, top = draw(st.integers(0, camera.width - 1)), draw(st.integers(0, camera.height - 1))
    depth = depth[top:, left:].copy()
    rng = np.random.default_rng(draw(st.integers(0, 99)))
    depth[rng.random(depth.shape) < draw(st.sampled_from([0, 0.05, 1]))] = draw(st.sampled_from([0, 1, 900, 65535]))
    fx, fy = (draw(st.just(camera.fx) | st.floats(1e-30, 1e30) | st.floats(1, 5000)) for _ in range(2))
    cx, cy = (draw(st.just(centre) | st.floats(-1e30, 1e30)) for centre in (camera.cx - left, camera.cy - top))
    pose = draw(st.sampled_from([None, forms.rigid((1, 2, 3), (1e7, 0, 0))]))
    return depth, (depth.shape[1], depth.shape[0], fx, fy, cx, cy), draw(floors), pose


@settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", "40")))
@given(
    frames(), st.sampled_from([0, 90, 180, 270]), st.lists(st.integers(0, 2**31 * 10**9 - 1), min_size=2, max_size=2)
)
def test_any_frame_gives_consistent_outputs(drawn, rotation_deg, stamps):
    depth, described, floor, pose = drawn
    sensor, made = SensorPipeline(Settings()), outputs("caption", "floor")
    for stamp in stamps:
        seen = sensor.process(Frame(depth, Lens(Camera(*described)), stamp, floor=floor, pose=pose), rotation_deg)
        result = seen.result
        assert result.mask.shape == result.instances.shape == depth.shape
        assert result.mask.max() <= 2 and result.instances.max() <= len(result.people)
        assert len({person.id for person in result.people}) == len(result.people)
        assert len(json.loads(encode_line(seen, None))["people"]) == len(result.people)
        assert np.isfinite([(person.position, person.velocity, person.head) for person in result.people]).all()
        messages = {topic: make(seen) for topic, (_, make) in made.items()}
        assert len(messages["people/detections"]["detections"]) == len(result.people)
