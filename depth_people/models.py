"""The models that some settings name. Each file is loaded once, and shared by all pipelines that use it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from depth_people.detection.verifier import Verifier
from depth_people.detection.warm_up import warm_up
from depth_people.errors import method_refusals
from depth_people.settings import Settings
from rc_detector import Network, Segmenter
from tessellation_gender import Classifier

_FILES_KEPT = 4


@dataclass(frozen=True)
class Models:
    """None of them changes or remembers anything, so any thread may use them."""

    segmenter: Segmenter
    network: Network  # the segmenter's, or the bundled one if it has none
    verifier: Verifier
    classifier: Classifier | None  # None if gender is turned off

    @classmethod
    def named_by(cls, settings: Settings) -> "Models":
        classifier = load_classifier(settings.gender_model) if settings.gender else None
        segmenter = load_segmenter(settings.mask_model)
        network = segmenter.network or load_segmenter("").network
        assert network
        return cls(segmenter, network, Verifier.load(), classifier)

    def warm_up(self) -> None:
        """Compile or load every kernel that these models use."""
        warm_up(self.network, self.segmenter, self.classifier, self.verifier)


def load_segmenter(path: str) -> Segmenter:
    """The mask model in this file; the bundled one for an empty path."""
    return _shared(Segmenter.load, path, _version_of(path))


def load_classifier(path: str) -> Classifier:
    """The gender model in this file; the bundled one for an empty path."""
    return _shared(Classifier.load, path, _version_of(path))


def _version_of(path: str) -> tuple[int, ...]:
    """Differs once the file has been written again."""
    if not path:
        return ()
    status = Path(path).stat()
    return status.st_ino, status.st_size, status.st_mtime_ns


@lru_cache(_FILES_KEPT)
@method_refusals()
def _shared(load: Callable[[str | None], Any], path: str, version: tuple[int, ...]) -> Any:
    return load(path or None)
