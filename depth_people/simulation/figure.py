"""A skinned mesh of a person. At rest it stands on z = 0 and faces -y, with +x to its left."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numba import njit
from scipy.spatial import cKDTree

from depth_people.simulation.mesh import Mesh, join
from depth_people.simulation.poses import LIMBS, Pose, align, clavicles

SKIN, HAIR, TOP, BOTTOM = range(4)  # materials


@dataclass(frozen=True)
class Figure:
    mesh: Mesh
    material: np.ndarray  # (faces,)
    bones: np.ndarray  # int32 (vertices, k): the joints that move each vertex
    weights: np.ndarray  # float32 (vertices, k)
    joints: np.ndarray  # (joints, 3), parents first
    parents: list[int]
    names: list[str]  # as in the CMU skeleton
    stature_m: float
    facts: dict[str, Any] = field(default_factory=dict)  # columns for subjects.csv

    def joint(self, name: str) -> np.ndarray:
        return self.joints[self.names.index(name)]

    def share(self, *words: str) -> np.ndarray:
        """For each vertex, how much of it is moved by joints whose names contain any of these words."""
        named = np.array([any(word in name for word in words) for name in self.names])
        return (self.weights * named[self.bones]).sum(axis=1)

    def reshaped(self, vertices: np.ndarray) -> "Figure":
        return replace(self, mesh=Mesh(vertices, self.mesh.faces))

    def wearing(self, piece: Mesh, material: int, carriers: np.ndarray) -> "Figure":
        """With one more piece, each vertex of which moves as the nearest of the vertices indexed by `carriers`."""
        tree = cKDTree(self.mesh.vertices[carriers], balanced_tree=False)
        nearest = carriers[tree.query(piece.vertices, eps=0.2)[1]]
        return replace(
            self,
            mesh=join([self.mesh, piece]),
            material=np.r_[self.material, np.full(len(piece.faces), material)],
            bones=np.r_[self.bones, self.bones[nearest]],
            weights=np.r_[self.weights, self.weights[nearest]],
        )

    def posed(self, pose: Pose) -> tuple[np.ndarray, np.ndarray]:
        """The vertices and joints in this pose, by linear blend skinning. A joint without a turn follows its parent."""
        pose = pose | clavicles(pose)
        turns, joints = np.empty((len(self.names), 3, 3)), self.joints.copy()
        for index, (name, parent) in enumerate(zip(self.names, self.parents, strict=True)):
            if parent >= 0:
                joints[index] = joints[parent] + turns[parent] @ (self.joints[index] - self.joints[parent])
            turns[index] = pose[name] if name in pose else turns[parent]
            if name in LIMBS:
                end, direction = LIMBS[name]
                turns[index] = turns[index] @ align(self.joint(end) - self.joints[index], direction)
        shifts = joints - np.einsum("jab,jb->ja", turns, self.joints)
        return _skin(self.mesh.vertices, self.bones, self.weights, turns, shifts), joints


@njit(cache=True, nogil=True)
def _skin(
    vertices: np.ndarray, bones: np.ndarray, weights: np.ndarray, turns: np.ndarray, shifts: np.ndarray
) -> np.ndarray:
    out = np.zeros(vertices.shape)
    for i in range(len(vertices)):
        x, y, z = vertices[i, 0], vertices[i, 1], vertices[i, 2]
        for k in range(bones.shape[1]):
            if weights[i, k]:
                j = bones[i, k]
                for axis in range(3):
                    moved = turns[j, axis, 0] * x + turns[j, axis, 1] * y + turns[j, axis, 2] * z + shifts[j, axis]
                    out[i, axis] += weights[i, k] * moved
    return out
