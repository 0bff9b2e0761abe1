"""Annotated pictures as an MP4 file."""

from pathlib import Path

import cv2
import numpy as np

_PROBE_FRAMES = 10
_DEFAULT_FPS = 30.0


class Video:
    """Holds the first pictures back until their stamps have given the frame rate. All get the first one's size."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._held: list[tuple[np.ndarray, float]] = []
        self._writer: cv2.VideoWriter | None = None
        self._size = 0, 0

    def add(self, picture: np.ndarray, stamp: float) -> None:
        """Append a picture with red first."""
        self._held.append((picture, stamp))
        if self._writer or len(self._held) == _PROBE_FRAMES:
            self._flush()

    def close(self) -> None:
        """Finish the file."""
        if self._held:
            self._flush()
        if self._writer:
            self._writer.release()

    def _flush(self) -> None:
        held, self._held = self._held, []
        if self._writer is None:
            periods = [period for period in np.diff([stamp for _, stamp in held]) if period > 0]
            fps = round(float(np.clip(1 / np.median(periods), 1, 120)), 1) if periods else _DEFAULT_FPS
            height, width = held[0][0].shape[:2]
            self._size = width + width % 2, height + height % 2
            # An absolute path, because FFmpeg takes a name with a colon for a URL.
            self._writer = cv2.VideoWriter(str(self._path.absolute()), cv2.VideoWriter.fourcc(*"mp4v"), fps, self._size)
            if not self._writer.isOpened():
                raise OSError(f"{self._path}: OpenCV can't write this video; use --no-video")
        for picture, _ in held:
            self._writer.write(cv2.cvtColor(cv2.resize(picture, self._size), cv2.COLOR_RGB2BGR))
