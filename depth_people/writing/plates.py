"""The coloured plates that a picture's labels are written on."""

from functools import lru_cache

import cv2
import numpy as np

Ink = tuple[int, int, int]  # red, green and blue, to 255

_FONT = cv2.FONT_HERSHEY_SIMPLEX
_DARK = 15, 15, 20
_WHITE = 255, 255, 255
_LINE_HEIGHT = 34  # these are pixels at a font scale of 1
_MARGIN = 8
_DIAL_RADIUS = 26
_ROWS_KEPT = 512


def text_plate(lines: list[str], ink: Ink, scale: float, arrow: tuple[float, float] | None = None) -> np.ndarray:
    """uint8 (height, width, 3): dark text on `ink`, and a dial if there is an `arrow`, a unit step right and down."""
    rows = [_text_row(line, ink, scale) for line in lines]
    margin = round(_MARGIN * scale)
    radius = round(_DIAL_RADIUS * scale) if arrow else 0
    text_width = max(row.shape[1] for row in rows) + 2 * margin
    text_height = sum(len(row) for row in rows)
    width = text_width + (2 * radius + margin if arrow else 0)
    height = max(text_height, 2 * radius) + margin
    plate = _filled(width, height, ink)
    top = (height - text_height) // 2
    for row in rows:
        plate[top : top + len(row), margin : margin + row.shape[1]] = row
        top += len(row)
    if arrow:
        _draw_dial(plate, (text_width + radius, height // 2), radius, arrow)
    return plate


@lru_cache(_ROWS_KEPT)
def _text_row(text: str, ink: Ink, scale: float) -> np.ndarray:
    """Kept, because lettering is slow and a person's lines seldom change from frame to frame."""
    thickness = max(1, round(1.6 * scale))
    (width, _), _ = cv2.getTextSize(text, _FONT, scale, thickness)
    row = _filled(max(width, 1), max(round(_LINE_HEIGHT * scale), 1), ink)
    baseline = len(row) - round(_MARGIN * scale)
    cv2.putText(row, text, (0, baseline), _FONT, scale, _DARK, thickness, cv2.LINE_AA)
    return row


def _filled(width: int, height: int, ink: Ink) -> np.ndarray:
    return cv2.rectangle(np.empty((height, width, 3), np.uint8), (0, 0), (width, height), ink, cv2.FILLED)


def _draw_dial(plate: np.ndarray, centre: tuple[int, int], radius: int, arrow: tuple[float, float]) -> None:
    column, row = centre
    right = round(0.75 * radius * arrow[0])
    down = round(0.75 * radius * arrow[1])
    tail = column - right, row - down
    tip = column + right, row + down
    cv2.circle(plate, centre, radius, _DARK, cv2.FILLED)
    cv2.arrowedLine(plate, tail, tip, _WHITE, max(1, radius // 8), cv2.LINE_AA, tipLength=0.45)
