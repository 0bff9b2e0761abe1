"""Contact sheets of the frames in which somebody was missed or imagined."""

from pathlib import Path

import cv2
import numpy as np

from depth_people.evaluation.playing import PlayedFrame
from depth_people.writing.pictures import write_png

_COLUMNS = 4
_ROWS = 3
_TILE_WIDTH = 480
_PICTURE_HEIGHT = 360
_CAPTION_HEIGHT = 22
_FONT = cv2.FONT_HERSHEY_SIMPLEX
_FONT_SCALE = 0.45
_MARK_RADIUS = 11
# Blue, green, red. The depth's colours run from yellow (near) to blue (far), and have none of these.
_WHITE = (255, 255, 255)
_BLACK = (0, 0, 0)
_MISSED_COLOUR = (40, 40, 255)
_FALSE_COLOUR = (255, 60, 255)


def sheets_in(folder: Path) -> list[Path]:
    """Those that `MistakeSheets` has written there."""
    return sorted(file for file in folder.glob("mistakes_*.png") if file.stem.removeprefix("mistakes_").isdigit())


class MistakeSheets:
    """Writes mistakes_001.png and so on, in place of any earlier sheets in the folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._tiles: list[np.ndarray] = []
        self._written = 0
        folder.mkdir(parents=True, exist_ok=True)
        for earlier in sheets_in(folder):
            earlier.unlink()

    def add(self, frame: PlayedFrame) -> None:
        """A frame without a mistake is left out."""
        if frame.missed or frame.false:
            self._tiles.append(draw_mistakes(frame))
        if len(self._tiles) == _COLUMNS * _ROWS:
            self.flush()

    def flush(self) -> None:
        """Write the sheet that has been begun, if any."""
        if not self._tiles:
            return
        blanks = [np.zeros_like(self._tiles[0])] * (-len(self._tiles) % _COLUMNS)
        tiles = self._tiles + blanks
        rows = [np.hstack(tiles[first : first + _COLUMNS]) for first in range(0, len(tiles), _COLUMNS)]
        self._written += 1
        write_png(self._folder / f"mistakes_{self._written:03d}.png", cv2.cvtColor(np.vstack(rows), cv2.COLOR_BGR2RGB))
        self._tiles = []


def draw_mistakes(frame: PlayedFrame) -> np.ndarray:
    """A tile, blue first: reported people outlined in white, missed ones ringed in red, false ones boxed in magenta."""
    height, width = frame.depth_mm.shape
    scale = min(_TILE_WIDTH / width, _PICTURE_HEIGHT / height)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    picture = _colour_depth(cv2.resize(frame.depth_mm, size, interpolation=cv2.INTER_NEAREST))
    _outline(picture, cv2.resize(frame.result.instances, size, interpolation=cv2.INTER_NEAREST))

    for person in frame.false:
        left, top, right, bottom = (round(edge * scale) for edge in person.box_px)
        cv2.rectangle(picture, (left, top), (right, bottom), _FALSE_COLOUR, 2)
        _write(picture, f"false {person.score:.2f} {person.position[2]:.1f}m", (left, top - 4), _FALSE_COLOUR)
    for label in frame.missed:
        column, row = (round(value * scale) for value in label.pixel)
        cv2.circle(picture, (column, row), _MARK_RADIUS, _MISSED_COLOUR, 2, cv2.LINE_AA)
        text = f"{label.depth_m:.1f}m" if label.hard else f"{label.depth_m:.1f}m not hard"
        _write(picture, text, (column - _MARK_RADIUS, row + _MARK_RADIUS + 14), _MISSED_COLOUR)

    tile = np.zeros((_CAPTION_HEIGHT + _PICTURE_HEIGHT, _TILE_WIDTH, 3), np.uint8)
    tile[_CAPTION_HEIGHT : _CAPTION_HEIGHT + size[1], : size[0]] = picture
    tile[:, -1] = _WHITE  # a rule between tiles, whose own edges are often black
    floor_note = "" if frame.result.floor else "  (no floor)"
    _write(tile, f"{frame.scene.path.resolve().name}  {frame.name}{floor_note}", (4, _CAPTION_HEIGHT - 6), _WHITE)
    return tile


def _colour_depth(depth_mm: np.ndarray) -> np.ndarray:
    """Each colour gets as many pixels, so that near and far scenes both show their shapes. No reading is black."""
    readings = np.sort(depth_mm[depth_mm > 0])
    share_nearer = np.searchsorted(readings, depth_mm) / max(len(readings), 1)
    picture = cv2.applyColorMap((255 * (1 - share_nearer)).astype(np.uint8), cv2.COLORMAP_VIRIDIS)
    picture[depth_mm == 0] = _BLACK
    return picture


def _outline(picture: np.ndarray, instances: np.ndarray) -> None:
    edges = cv2.morphologyEx(instances, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    picture[edges > 0] = _WHITE


def _write(picture: np.ndarray, text: str, corner: tuple[int, int], colour: tuple[int, int, int]) -> None:
    """Text on a black plate whose lower left is `corner`, moved if need be to stay in the picture."""
    (width, height), descent = cv2.getTextSize(text, _FONT, _FONT_SCALE, 1)
    left = max(0, min(corner[0], picture.shape[1] - width))
    bottom = max(height, min(corner[1], picture.shape[0] - descent))
    cv2.rectangle(picture, (left, bottom - height), (left + width, bottom + descent), _BLACK, cv2.FILLED)
    cv2.putText(picture, text, (left, bottom), _FONT, _FONT_SCALE, colour, 1, cv2.LINE_AA)
