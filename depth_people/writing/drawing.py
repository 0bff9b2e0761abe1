"""The annotated picture: shaded depth, with each person in the colour of their id."""

import colorsys

import cv2
import numpy as np

from depth_people.result import Person, Result

_FONT = cv2.FONT_HERSHEY_SIMPLEX
_METRES = np.arange(65536) / 1000
_TONES = np.where(_METRES > 0, 40 + 215 * np.exp(-np.maximum(_METRES - 1, 0) / 3.5), 0).astype(np.uint8)
_SLATE = np.linspace((10, 12, 18), (215, 224, 236), 256).astype(np.uint8)[:, None]


def colour_of(person_id: int) -> tuple[float, float, float]:
    """Red, green and blue from 0 to 1. Hues step by the golden ratio, so that near ids differ most."""
    return colorsys.hsv_to_rgb(person_id * 0.618034 % 1, 0.72, 1.0)


def label_of(person: Person, classes: tuple[str, str]) -> list[str]:
    """The lines that describe a person."""
    first = f"#{person.id}" if person.height_m is None else f"#{person.id} {person.height_m:.2f}m"
    confidence = gender_confidence(person, classes)
    return [first] if confidence is None else [first, f"{person.gender} {min(confidence, 0.99):.0%}"]


def gender_confidence(person: Person, classes: tuple[str, str]) -> float | None:
    """The probability of the person's label; None if it is unknown."""
    if person.p_male is None or person.gender not in classes:
        return None
    return person.p_male if person.gender == classes[1] else 1 - person.p_male


def draw(depth_mm: np.ndarray, result: Result, caption: str = "") -> np.ndarray:
    """uint8 (height, width, 3), red first."""
    picture = cv2.applyColorMap(_TONES.take(depth_mm), _SLATE)
    scale = max(depth_mm.shape) / 1500 + 0.02
    for label, person in enumerate(result.people, 1):
        left, top, right, bottom = person.box_px
        box = np.s_[top:bottom, left:right]
        own = result.instances[box] == label
        for part, whiteness in ((1, 0.0), (2, 0.6)):
            colour = whiteness + (1 - whiteness) * np.array(colour_of(person.id))
            _shade(picture[box], depth_mm[box], own & (result.mask[box] == part), colour)
        cv2.rectangle(picture, (left, top), (right - 1, bottom - 1), _ink(person), max(1, round(2 * scale)))
    for person in sorted(result.people, key=lambda person: -person.position[2]):
        _tag(picture, label_of(person, result.classes), person.box_px[:2], _ink(person), scale)
    if caption:
        _tag(picture, [caption], (0, len(picture)), (235, 235, 235), scale)
    return picture


def _ink(person: Person) -> tuple[int, ...]:
    return tuple(round(255 * value) for value in colour_of(person.id))


def _shade(picture: np.ndarray, depth_mm: np.ndarray, where: np.ndarray, colour: np.ndarray) -> None:
    """Paint these pixels, the nearer the brighter, so that a body shows its shape."""
    if not where.any():
        return
    chosen = where.view(np.uint8)
    light = np.clip(0.86 + (cv2.mean(depth_mm, chosen)[0] - depth_mm.astype(np.float32)) / 900, 0.45, 1)
    painted = cv2.merge([cv2.convertScaleAbs(light, alpha=255 * channel) for channel in colour])
    cv2.copyTo(painted, chosen, picture)


def _tag(picture: np.ndarray, lines: list[str], corner: tuple[int, int], colour: tuple[int, ...], scale: float) -> None:
    """Dark text on a coloured plate that stands on `corner`, moved if need be to stay in the picture."""
    thickness, line_height, margin = max(1, round(1.6 * scale)), round(34 * scale), round(8 * scale)
    width = max(cv2.getTextSize(line, _FONT, scale, thickness)[0][0] for line in lines) + 2 * margin
    height = line_height * len(lines) + margin
    left, top = max(0, min(corner[0], picture.shape[1] - width)), max(0, corner[1] - height)
    cv2.rectangle(picture, (left, top), (left + width, top + height), colour, cv2.FILLED)
    for row, line in enumerate(lines, 1):
        origin = left + margin, top + row * line_height - margin // 2
        cv2.putText(picture, line, origin, _FONT, scale, (15, 15, 20), thickness, cv2.LINE_AA)
