"""CMU's motion capture, from Acclaim's skeleton (ASF) and motion (AMC) files to what `MotionCapture` reads."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from depth_people.datasets.tables import write_table
from depth_people.simulation.assets.axes import Z_UP_FROM_Y_UP
from depth_people.simulation.assets.repository import Repository


class ClipSource(NamedTuple):
    repository: Repository
    folder: str  # it holds SUBJECT/SUBJECT.asf and SUBJECT/SUBJECT_TRIAL.amc
    clips: str  # each SUBJECT_TRIAL, with spaces between


SOURCES = (
    ClipSource(
        Repository("KseniiaCheloshkina/amc", "cc0ee085ee2396b92de5e47d5b59954ba8c57f5d"),
        "data",
        "02_01 02_02 05_01 06_01 07_01 07_06 08_01 08_06 10_04 16_15 16_21 32_01 35_01 35_28 38_01 38_02 39_01 39_08 "
        "43_01 49_01 55_04",  # walking straight on
    ),
    ClipSource(
        Repository("maxxgx/motion-graphs", "45372d896ea84ca1b7f14b69f76d74f60106b8e3"),
        "MotionGraphs/resources/mocap",
        "29_01 16_17 16_19 16_33 16_34 09_12 "  # walking, with turns and stops
        "14_04 14_05 14_37 14_17 14_18 14_19 02_10 "  # standing
        "14_24 14_25 14_26 29_02 29_07 29_03 29_04 29_05 29_09 29_11 "  # gestures
        "14_27 14_28 14_29 14_30 14_31 14_32 "  # sitting down and getting up
        "02_06 14_10 14_13 14_06 14_20 "  # reaching and bending
        "02_03 09_01 16_35",  # running
    ),
)
_LIMB = {
    **{"femur": "UpLeg", "tibia": "Leg", "foot": "Foot", "toes": "ToeBase"},
    **{"clavicle": "Shoulder", "humerus": "Arm", "radius": "ForeArm", "wrist": "Hand"},
}
# The bones that are kept: the name in ASF -> that of the joint at which the bone begins.
JOINTS = {
    **{"root": "Hips", "lowerback": "LowerBack", "upperback": "Spine", "thorax": "Spine1"},
    **{"lowerneck": "Neck", "upperneck": "Neck1", "head": "Head"},
    **{side[0].lower() + bone: side + joint for side in ("Left", "Right") for bone, joint in _LIMB.items()},
}
FRAME_STEP = 4  # 30 of the 120 frames a second
_METRES_PER_UNIT = 0.0254 / 0.45  # CMU's lengths are inches times 0.45
_ROOT_CHANNELS = ("tx", "ty", "tz", "rx", "ry", "rz")


class Bone(NamedTuple):
    vector: np.ndarray  # at rest, in the skeleton's units
    axes: Rotation  # those about which the motion's angles turn
    channels: Sequence[str]  # the meaning of each number on the bone's line of a frame


def convert(out: Path, sources: Sequence[ClipSource] = SOURCES) -> None:
    (out / "clips").mkdir()
    rows = []
    for source in sources:
        paths = {clip: _paths(source.folder, clip) for clip in source.clips.split()}
        with source.repository.files(path for pair in paths.values() for path in pair) as folder:
            for clip, (skeleton, motion) in paths.items():
                arrays = read_clip((folder / skeleton).read_text("latin-1"), (folder / motion).read_text("latin-1"))
                np.savez_compressed(out / "clips" / f"{clip}.npz", **arrays)
                rows.append({"file": f"clips/{clip}.npz", "repository": source.repository.name})
    write_table(out / "clips.csv", rows)


def _paths(folder: str, clip: str) -> tuple[str, str]:
    subject = clip.partition("_")[0]
    return f"{folder}/{subject}/{subject}.asf", f"{folder}/{subject}/{clip}.amc"


def read_clip(asf: str, amc: str) -> dict[str, Any]:
    """Each bone's vector at rest, and its turn from rest in the world in each frame."""
    bones, values = _bones(asf), _values(amc)
    frames = len(values["root"])
    turns: dict[str, Rotation] = {}
    for name, parent in _parents(asf).items():
        bone = bones[name]
        angles = np.zeros((frames, 3))
        for column, channel in enumerate(bone.channels):
            if channel.startswith("r"):
                angles[:, "xyz".index(channel[1])] = values[name][:, column]
        turn = bone.axes * Rotation.from_euler("xyz", angles, degrees=True) * bone.axes.inv()
        turns[name] = turns[parent] * turn if parent else turn
    z_up = Rotation.from_matrix(Z_UP_FROM_Y_UP)
    return {
        "joint_names": list(JOINTS.values()),
        "rest_bone": np.array([z_up.apply(bones[name].vector * _METRES_PER_UNIT) for name in JOINTS], np.float32),
        "quat_xyzw": np.stack([(z_up * turns[name] * z_up.inv()).as_quat() for name in JOINTS], axis=1).astype("f4"),
    }


def _section(asf: str, name: str) -> str:
    return asf.partition(f":{name}")[2].partition("\n:")[0]


def _bones(asf: str) -> dict[str, Bone]:
    bones = {"root": Bone(np.zeros(3), Rotation.identity(), _ROOT_CHANNELS)}
    for block in re.findall(r"\bbegin\b(.*?)\bend\b", _section(asf, "bonedata"), re.DOTALL):
        fields = {words[0]: words[1:] for words in map(str.split, block.splitlines()) if words}
        bones[fields["name"][0]] = Bone(
            vector=np.array(fields["direction"], float) * float(fields["length"][0]),
            axes=Rotation.from_euler("xyz", np.array(fields["axis"][:3], float), degrees=True),
            channels=fields.get("dof", ()),
        )
    return bones


def _parents(asf: str) -> dict[str, str | None]:
    """Of each bone. The file names a bone before its children."""
    lines = map(str.split, _section(asf, "hierarchy").splitlines())
    return {"root": None, **{child: words[0] for words in lines for child in words[1:]}}


def _values(amc: str) -> dict[str, np.ndarray]:
    """For each bone that moves, (frames, channels)."""
    lines: dict[str, list[list[str]]] = {}
    for line in amc.splitlines():
        if line[:1].isalpha():
            name, *numbers = line.split()
            lines.setdefault(name, []).append(numbers)
    return {name: np.array(numbers[::FRAME_STEP], float) for name, numbers in lines.items()}
