"""The VALID avatars, from glTF to the arrays that `Avatars` reads."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np

from depth_people.datasets.tables import write_table
from depth_people.simulation.assets.axes import Z_UP_FROM_Y_UP
from depth_people.simulation.assets.gltf import GltfScene
from depth_people.simulation.assets.repository import Repository
from depth_people.simulation.mesh import Mesh, join

SOURCE = Repository("c-frame/valid-avatars-glb", "c4719df7a2b60a96cc7f56d67e247674b68c4ea7")
OUTFITS = ("Busi", "Casual", "Medi", "Milit", "Util")
_LIMB = ("Shoulder", "Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot", "ToeBase")
# The joints that are kept, parents first: CMU's name -> VALID's.
JOINTS = {
    **{"Hips": "Hips", "LowerBack": "Spine", "Spine": "Spine1", "Spine1": "Spine2", "Neck": "Neck", "Head": "Head"},
    **{side + bone: side + bone for side in ("Left", "Right") for bone in _LIMB},
}
_INSIDE_THE_HEAD = ("Teeth", "gland")
_JOINTS_A_VERTEX = 4


def convert(out: Path, source: Repository = SOURCE) -> None:
    with source.files(["avatars.json", "LICENSE"]) as folder:
        chosen = _two_outfits_each(json.loads((folder / "avatars.json").read_text(encoding="utf-8")))
        shutil.copy(folder / "LICENSE", out)
    (out / "meshes").mkdir()
    rows = []
    with source.files(entry["model"] for entry in chosen) as folder:
        for entry in chosen:
            file = f"meshes/{entry['text']}.npz"
            np.savez_compressed(out / file, **read_avatar(folder / entry["model"]))
            gender = {"F": "female", "M": "male"}[entry["gender"]]
            rows.append({"file": file, "gender": gender, "character": _character(entry)})
    write_table(out / "labels.csv", rows)


def _character(entry: dict[str, str]) -> str:
    return entry["text"].rpartition("_")[0]


def _two_outfits_each(entries: list[dict[str, str]]) -> list[dict[str, str]]:
    """The characters take turns at the outfits. More of them would add little: a character has one body."""
    by_name = {entry["text"]: entry for entry in entries}
    return [
        by_name[f"{character}_{OUTFITS[(turn + step) % len(OUTFITS)]}"]
        for turn, character in enumerate(sorted(set(map(_character, entries))))
        for step in (0, 2)
    ]


def read_avatar(file: Path) -> dict[str, Any]:
    """In metres, standing on the origin. Fingers and face are moved by the hand and the head."""
    scene = GltfScene(file)
    parts = [mesh for mesh in scene.meshes() if not any(word in mesh.name for word in _INSIDE_THE_HEAD)]
    mesh = join([Mesh(part.vertices @ Z_UP_FROM_Y_UP.T, part.faces) for part in parts])
    kept = [scene.names.index(name) for name in JOINTS.values()]
    places = scene.transforms[kept, :3, 3] @ Z_UP_FROM_Y_UP.T
    origin = np.array([*places[0, :2], mesh.vertices[:, 2].min()])

    joint_of_node = np.array([_nearest_kept(node, kept, scene.parents) for node in range(len(scene.names))])
    joints = joint_of_node[np.concatenate([part.nodes for part in parts])]
    shares = np.zeros((len(joints), len(kept)))
    np.add.at(shares, (np.arange(len(joints))[:, None], joints), np.concatenate([part.weights for part in parts]))
    strongest = np.argsort(-shares, axis=1, kind="stable")[:, :_JOINTS_A_VERTEX]
    return {
        "vertices": (mesh.vertices - origin).astype(np.float32),
        "faces": mesh.faces.astype(np.int32),
        "joints": (places - origin).astype(np.float32),
        "joint_names": list(JOINTS),
        "parents": [-1, *(joint_of_node[scene.parents[node]] for node in kept[1:])],
        "skin_index": strongest.astype(np.uint8),
        "skin_weight": np.take_along_axis(shares, strongest, axis=1).astype(np.float16),
        "head": shares[:, list(JOINTS).index("Head")] > 0.5,
    }


def _nearest_kept(node: int, kept: list[int], parents: dict[int, int]) -> int:
    """The place in `kept` of this node or its nearest ancestor; -1 for a node outside the skeleton."""
    while node not in kept and node in parents:
        node = parents[node]
    return kept.index(node) if node in kept else -1
