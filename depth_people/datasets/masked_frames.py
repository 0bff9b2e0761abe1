"""Labelled frames for the segmenter: scene folders with `mask/`, or with boxes in `boxes.csv`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from depth_people.datasets.scene_folder import SceneFolder
from depth_people.datasets.tables import read_table
from depth_people.errors import InputError
from rc_detector import BACKGROUND, BODY, HEAD

_CLASSES = {"none": BACKGROUND, "person": BODY, "body": BODY, "head": HEAD, "face": HEAD}
_EDGES = ("left", "top", "right", "bottom")
Box = tuple[int, int, int, int, int]  # class, then the edges


class MaskedFrames(Sequence[tuple[np.ndarray, float, np.ndarray]]):
    """Each item is a depth image, its focal length and its mask, read when it is asked for."""

    def __init__(self, scenes: Sequence[SceneFolder]) -> None:
        self._frames: list[tuple[SceneFolder, str, list[Box] | None]] = []
        for scene in scenes:
            boxes, empty = _read_boxes(scene), [frame for frame, people in scene.people().items() if not people]
            labelled = {frame: list[Box]() for frame in empty} | boxes
            found = [
                (scene, frame, None if masked else labelled[frame])
                for frame in scene.frames
                if (masked := (scene.path / "mask" / frame).exists()) or frame in labelled
            ]
            if not found:
                raise InputError(f"{scene.path}: no labels: it needs mask/ with files named as in depth/, or boxes.csv")
            self._frames += found

    def __len__(self) -> int:
        return len(self._frames)

    def __getitem__(self, index: Any) -> Any:
        scene, frame, boxes = self._frames[index]
        depth_mm = scene.depth(frame)
        mask = scene.labels(frame)
        if mask is None:
            mask = np.zeros(depth_mm.shape, np.uint8)
            for label, left, top, right, bottom in sorted(boxes or ()):
                mask[max(top, 0) : bottom, max(left, 0) : right] = label
        elif mask.max() > HEAD:
            raise InputError(f"{scene.path / 'mask' / frame}: holds {mask.max()}; a mask is 0, 1 (body) or 2 (head)")
        return depth_mm, scene.camera.fx, mask


def _read_boxes(scene: SceneFolder) -> dict[str, list[Box]]:
    """Every pixel of a box has the box's class, as in the Region Comparison paper. Heads go over bodies."""
    file = scene.path / "boxes.csv"
    boxes: dict[str, list[Box]] = {}
    frames = {frame.lower(): frame for frame in scene.frames}
    for row in read_table(file, ("frame", "label", *_EDGES)) if file.exists() else ():
        frame, label = row.text("frame"), row.text("label")
        if frame.lower() not in frames:
            raise InputError(f"{row.where}: there is no depth/{frame}")
        if label.lower() not in _CLASSES:
            raise InputError(f"{row.where}: the label '{label}' is not one of {', '.join(_CLASSES)}")
        found = boxes.setdefault(frames[frame.lower()], [])
        if _CLASSES[label.lower()] != BACKGROUND:
            left, top, right, bottom = (row.number(edge) for edge in _EDGES)
            if not (-1e6 < left < right < 1e6 and -1e6 < top < bottom < 1e6 and right > 1 and bottom > 1):
                raise InputError(f"{row.where}: a box is four numbers of pixels, with left < right and top < bottom")
            found.append((_CLASSES[label.lower()], round(left), round(top), round(right), round(bottom)))
    return boxes
