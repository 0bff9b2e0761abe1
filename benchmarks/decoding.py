"""Time the decoding of one 640x480 frame in each form that drivers publish, and print a Markdown table."""

import time
from statistics import median
from typing import Any

from depth_people.runtime import quiet_and_single_threaded

quiet_and_single_threaded()

FORMS = (
    *("16UC1", "32FC1 with NaN", "compressedDepth rvl", "compressedDepth png", "inverse depth rvl", "zstd"),
    *("cloud", "cloud, step 32", "unorganised cloud"),
)
COPIES = 12  # decoded in turn, so that a message is no more in the processor's cache than a live one
ROUNDS = 10


def milliseconds(decoder: Any, messages: list[Any]) -> float:
    seconds = []
    for message in messages * ROUNDS:
        began = time.process_time()
        decoder.decode(message)
        seconds.append(time.process_time() - began)
    return 1000 * median(seconds)


def main() -> None:
    from benchmarks.timing import test_helper
    from depth_people.evaluation.reports import markdown_table
    from depth_people.reading.decoder import Decoder
    from depth_people.settings import Decoding

    forms = test_helper("forms")
    frame = test_helper("walk").frames()[43]
    camera = frame.lens.camera
    rows = []
    for name in FORMS:
        message = forms.FORMS[name](frame.depth, camera)
        if name == "unorganised cloud":  # in the order of the pixels, as drivers give it
            message = forms.cloud(forms.points_of(frame.depth, camera)[frame.depth > 0][None], step=20)
        copies = [forms.as_message(message | {"data": message["data"].copy()}) for _ in range(COPIES)]
        decoder = Decoder(Decoding())
        decoder.info = forms.as_message(forms.info(camera))
        rows.append({"message": name, "MB": len(message["data"]) / 1e6, "CPU ms": milliseconds(decoder, copies)})
    print(markdown_table(rows))


if __name__ == "__main__":
    main()
