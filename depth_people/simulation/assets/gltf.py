"""The skinned meshes of a binary glTF file, in the pose of its nodes."""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import meshopt
import numpy as np
from pygltflib import GLTF2, Node
from scipy.spatial.transform import Rotation

_COMPONENTS = {5120: np.int8, 5121: np.uint8, 5122: np.int16, 5123: np.uint16, 5125: np.uint32, 5126: np.float32}
_WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class SkinnedMesh(NamedTuple):
    name: str
    vertices: np.ndarray  # (n, 3) in the scene's frame
    faces: np.ndarray  # (m, 3)
    nodes: np.ndarray  # (n, 4): the nodes that move each vertex
    weights: np.ndarray  # (n, 4)


class GltfScene:
    """Reads what the VALID avatars use: triangles, in quantised and meshopt-compressed buffers."""

    def __init__(self, file: Path) -> None:
        self._gltf = GLTF2.load_binary(file)
        self._views: dict[int, np.ndarray] = {}
        self.names: list[str] = [node.name for node in self._gltf.nodes]
        self.parents = {child: index for index, node in enumerate(self._gltf.nodes) for child in node.children}

    @cached_property
    def transforms(self) -> np.ndarray:
        """(nodes, 4, 4): from each node's frame to the scene's."""
        transforms = np.array([_local_transform(node) for node in self._gltf.nodes])
        waiting = [index for index in range(len(transforms)) if index not in self.parents]
        while waiting:
            parent = waiting.pop()
            children = self._gltf.nodes[parent].children
            transforms[children] = transforms[parent] @ transforms[children]
            waiting += children
        return transforms

    def meshes(self) -> list[SkinnedMesh]:
        found = []
        for node in self._gltf.nodes:
            if node.skin is None:
                continue
            skin = self._gltf.skins[node.skin]
            inverse_binds = self._read(skin.inverseBindMatrices).reshape(-1, 4, 4).transpose(0, 2, 1)
            moves = (self.transforms[skin.joints] @ inverse_binds)[:, :3]
            for primitive in self._gltf.meshes[node.mesh].primitives:
                attributes = primitive.attributes
                joints, weights = self._read(attributes.JOINTS_0), self._read(attributes.WEIGHTS_0)
                points = np.c_[self._read(attributes.POSITION), np.ones(len(joints))]
                vertices = np.einsum("nk,nkab,nb->na", weights, moves[joints], points)
                faces = self._read(primitive.indices).reshape(-1, 3).astype(np.int32)
                found.append(SkinnedMesh(node.name, vertices, faces, np.array(skin.joints)[joints], weights))
        return found

    def _read(self, index: int) -> np.ndarray:
        """An accessor's values (count, width)."""
        accessor = self._gltf.accessors[index]
        component, width = np.dtype(_COMPONENTS[accessor.componentType]), _WIDTHS[accessor.type]
        stride = self._gltf.bufferViews[accessor.bufferView].byteStride or width * component.itemsize
        data = self._view(accessor.bufferView)
        values = np.ndarray((accessor.count, width), component, data, accessor.byteOffset, (stride, component.itemsize))
        return np.maximum(values / np.iinfo(component.name).max, -1) if accessor.normalized else values

    def _view(self, index: int) -> np.ndarray:
        """A buffer view, unpacked."""
        if index not in self._views:
            packed = self._gltf.bufferViews[index].extensions["EXT_meshopt_compression"]
            start = packed.get("byteOffset", 0)
            data = self._gltf.binary_blob()[start : start + packed["byteLength"]]
            layout = packed["count"], packed["byteStride"], packed["mode"], packed.get("filter")
            self._views[index] = meshopt.decode_gltf_buffer(data, *layout)
        return self._views[index]


def _local_transform(node: Node) -> np.ndarray:
    transform = np.eye(4)
    transform[:3, :3] = Rotation.from_quat(node.rotation or (0, 0, 0, 1)).as_matrix() * (node.scale or 1)
    transform[:3, 3] = node.translation or 0
    return transform
