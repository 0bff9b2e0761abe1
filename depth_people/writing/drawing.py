"""The annotated picture: shaded depth, with each person in the colour of their id."""

import colorsys
import math
from functools import lru_cache

import cv2
import numpy as np

from depth_people.errors import InputError
from depth_people.geometry.floor import Floor
from depth_people.result import Person, Result
from depth_people.writing.label_layout import LabelLayout, Rectangle
from depth_people.writing.plates import Ink, text_plate

_HEAD = 2  # in a mask
_MM_PER_STEP = 40  # so that a byte spans ten metres
_METRES = np.arange(256) * _MM_PER_STEP / 1000
_GREYS = np.where(_METRES > 0, 45 + 180 * np.exp(-np.maximum(_METRES - 1, 0) / 3.5), 12).astype(np.uint8)
_MEAN_LIGHT = 220  # of 255, at a person's mean depth
_SAMPLES_ACROSS = 40  # of a box, for that mean
_LEAST_LIGHT = 115
_LIGHT_PER_MM = 0.28
_HEAD_WHITENESS = 0.6
_PLATE_WHITENESS = 0.3  # so that dark text can be read on blue too
_INKS_KEPT = 256
_CAPTION_INK = 235, 235, 235
_LEADER_FROM_PX = 8  # a label that is further from its head gets a line to it


def colour_of(person_id: int) -> tuple[float, float, float]:
    """Red, green and blue from 0 to 1. Hues step by the golden ratio, so that near ids differ most."""
    return colorsys.hsv_to_rgb(person_id * 0.618034 % 1, 0.72, 1.0)


def label_of(person: Person, classes: tuple[str, str]) -> list[str]:
    """The lines that describe a person. Only somebody who stands is given a height, since only then is it theirs."""
    first = f"#{person.id}"
    if person.posture != "standing":
        first += f" {person.posture}"
    elif person.height_m is not None:
        first += f" {person.height_m:.2f} m tall"
    confidence = gender_confidence(person, classes)
    return [first] if confidence is None else [first, f"{person.gender} {min(confidence, 0.99):.0%}"]


def gender_confidence(person: Person, classes: tuple[str, str]) -> float | None:
    """The probability of the person's label; None if it is unknown."""
    if person.p_male is None or person.gender not in classes:
        return None
    return person.p_male if person.gender == classes[1] else 1 - person.p_male


def draw(depth_mm: np.ndarray, result: Result, caption: str = "") -> np.ndarray:
    """uint8 (height, width, 3), red first: the result on the uint16 depth image that it is about."""
    if depth_mm.dtype != np.uint16 or depth_mm.shape != result.mask.shape:
        wanted = f"uint16 of shape {result.mask.shape}"
        raise InputError(f"this result's depth is {wanted}, not {depth_mm.dtype} of shape {depth_mm.shape}")
    greys = cv2.LUT(cv2.convertScaleAbs(depth_mm, alpha=1 / _MM_PER_STEP), _GREYS)
    picture = cv2.cvtColor(greys, cv2.COLOR_GRAY2RGB)
    scale = max(depth_mm.shape) / 1500 + 0.02
    heads = [_paint_person(picture, depth_mm, result, index) for index in range(len(result.people))]
    for person in result.people:
        left, top, right, bottom = person.box_px
        cv2.rectangle(picture, (left, top), (right - 1, bottom - 1), _ink(person.id), max(1, round(2 * scale)))
    _label(picture, result, heads, caption, scale)
    return picture


@lru_cache(_INKS_KEPT)
def _ink(person_id: int, whiteness: float = 0.0) -> Ink:
    red, green, blue = (round(255 * (whiteness + (1 - whiteness) * value)) for value in colour_of(person_id))
    return red, green, blue


def _paint_person(picture: np.ndarray, depth_mm: np.ndarray, result: Result, index: int) -> Rectangle:
    """Paint their pixels, the nearer the brighter, so that a body shows its shape. Returns where the head is."""
    person = result.people[index]
    left, top, right, bottom = person.box_px
    column, row = person.head_px
    box = np.s_[top:bottom, left:right]
    own = (result.instances[box] == index + 1).view(np.uint8)
    if not own.any():
        return Rectangle(column, row, column + 1, row + 1)
    depth = depth_mm[box]
    step = 1 + min(own.shape) // _SAMPLES_ACROSS
    mean_mm = cv2.mean(depth[::step, ::step], own[::step, ::step])[0]
    light = cv2.addWeighted(depth, -_LIGHT_PER_MM, depth, 0, _MEAN_LIGHT + _LIGHT_PER_MM * mean_mm, dtype=cv2.CV_8U)
    light = cv2.max(light, np.full_like(light, _LEAST_LIGHT))
    _tint(picture[box], light, own, _ink(person.id))

    head = own & (result.mask[box] == _HEAD)
    x, y, width, height = cv2.boundingRect(head)
    if not width:
        return Rectangle(column, row, column + 1, row + 1)
    part = np.s_[y : y + height, x : x + width]
    _tint(picture[box][part], light[part], head[part], _ink(person.id, _HEAD_WHITENESS))
    return Rectangle(left + x, top + y, left + x + width, top + y + height)


def _tint(picture: np.ndarray, light: np.ndarray, where: np.ndarray, ink: Ink) -> None:
    cv2.copyTo(cv2.merge([cv2.convertScaleAbs(light, alpha=value / 255) for value in ink]), where, picture)


def _label(picture: np.ndarray, result: Result, heads: list[Rectangle], caption: str, scale: float) -> None:
    """The oldest tracks choose first, so that labels keep their places. Where room is short, a label is just the id."""
    height, width = picture.shape[:2]
    layout = LabelLayout(width, height, keep_clear=heads)
    plates: list[tuple[np.ndarray, Rectangle]] = []
    if caption:
        plate = text_plate([caption], _CAPTION_INK, scale)[:height, :width]
        if place := layout.place(plate.shape[1], len(plate), near=Rectangle(0, height, 0, height)):
            plates.append((plate, place))
    for person, head in sorted(zip(result.people, heads, strict=True), key=lambda pair: pair[0].id):
        full = label_of(person, result.classes), _facing_from_above(person, result.floor)
        short = [f"#{person.id}"], None
        for lines, arrow in (full, short):
            plate = text_plate(lines, _ink(person.id, _PLATE_WHITENESS), scale, arrow)
            if place := layout.place(plate.shape[1], len(plate), near=head):
                plates.append((plate, place))
                _lead(picture, place, head, _ink(person.id))
                break
    for plate, place in plates:
        picture[place.top : place.bottom, place.left : place.right] = plate


def _lead(picture: np.ndarray, label: Rectangle, head: Rectangle, ink: Ink) -> None:
    if label.distance_to(head) > _LEADER_FROM_PX:
        column, row = label.centre
        edge = min(max(column, head.left), head.right), min(max(row, head.top), head.bottom)
        cv2.line(picture, label.centre, edge, ink, 1, cv2.LINE_AA)


def _facing_from_above(person: Person, floor: Floor | None) -> tuple[float, float] | None:
    """Right and down in the picture, if the camera were tipped to look straight down: down is towards the camera."""
    if person.facing is None:
        return None
    x, y, z = person.facing
    up_x, up_y, up_z, _ = floor.plane if floor else (0.0, -1.0, 0.0, 0.0)
    right = x * (1 - up_z) + z * up_x
    down = y * (1 - up_z) + z * up_y
    length = math.hypot(right, down)
    return (right / length, down / length) if length else None
