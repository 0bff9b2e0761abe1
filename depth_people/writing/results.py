"""The results that `run` writes."""

from collections.abc import Collection
from contextlib import ExitStack, closing
from pathlib import Path

import msgspec

from depth_people.reading.people_file import ground_frame_of
from depth_people.sensor.observation import Observation
from depth_people.writing.atomic import append_whole, create_whole
from depth_people.writing.drawing import draw
from depth_people.writing.frame_lines import encode_line
from depth_people.writing.pictures import encode_png
from depth_people.writing.result_folder import BAG, LINES, MASKS, PICTURE, SIGNATURE, SURROUNDINGS, VIDEO, mask_name
from depth_people.writing.surroundings import SurroundingsMapper


def wanted_outputs(*, picture: bool, video: bool, bag: bool) -> list[str]:
    """The names of the files and folders that a run makes."""
    optional = {PICTURE: picture, VIDEO: video, BAG: bag}
    return [LINES, MASKS, SURROUNDINGS, *(name for name, wanted in optional.items() if wanted)]


class Results:
    """Writes into a folder without earlier results. However it ends, lines are whole and a line's mask exists."""

    def __init__(self, out: Path, wanted: Collection[str], fixed_frame: str, caption: str = "") -> None:
        self._masks = out / MASKS
        self._masks.mkdir(exist_ok=True)
        self._picture = out / PICTURE if PICTURE in wanted else None
        self._fixed_frame = fixed_frame
        self._caption = caption
        self._mapper = SurroundingsMapper()
        self._video = None
        self._bag = None
        self._files = ExitStack()
        self._lines = self._files.enter_context((out / LINES).open("xb", buffering=0))
        self._files.callback(self._write_surroundings, out / SURROUNDINGS)
        if VIDEO in wanted:
            from depth_people.writing.video import Video

            self._video = self._files.enter_context(closing(Video(out / VIDEO, SIGNATURE)))
        if BAG in wanted:
            from depth_people.writing.bag_writer import ResultBag

            self._bag = self._files.enter_context(closing(ResultBag(out / BAG, caption, fixed_frame)))

    def add(self, observation: Observation) -> None:
        """Write one frame."""
        frame = observation.frame
        result = observation.result
        ground_frame = ground_frame_of(observation, self._fixed_frame)
        create_whole(self._masks / mask_name(frame.name), encode_png(result.mask, SIGNATURE))
        append_whole(self._lines.fileno(), encode_line(observation, ground_frame), self._lines.name)
        self._mapper.add(observation, ground_frame)
        if self._video:
            self._video.add(draw(frame.depth, result, self._caption), result.stamp)
        if self._picture:
            create_whole(self._picture, encode_png(draw(frame.depth, result, self._caption), SIGNATURE))
        if self._bag:
            self._bag.add(observation)

    def close(self) -> None:
        """Finish the bag, the video and the surroundings; each of them even if another fails."""
        self._files.close()

    def _write_surroundings(self, path: Path) -> None:
        create_whole(path, msgspec.json.encode(self._mapper.surroundings(SIGNATURE, self._caption)))
