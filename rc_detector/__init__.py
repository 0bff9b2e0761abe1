"""A label for every pixel of a depth image, from Region Comparison features and random forests."""

from rc_detector.segmenter import BACKGROUND, BODY, HEAD, Segmenter

__all__ = ["BACKGROUND", "BODY", "HEAD", "Segmenter"]
