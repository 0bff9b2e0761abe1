"""A label for every pixel of a depth image, from Region Comparison features and random forests.

Learning is in `rc_detector.training`, which needs more libraries.
"""

from rc_detector import context
from rc_detector.compiling import inlined, kernel
from rc_detector.context import COARSE_STEP, FINE_STEP, NO_SPEAKER, VOTE_UNIT_M, Context, network_inputs, squashed
from rc_detector.errors import MaskInputError
from rc_detector.grid import Grid, checked_depth, is_continuous
from rc_detector.lanes import GROUP
from rc_detector.layers import HALVE, ONE, Wiring
from rc_detector.network import Network
from rc_detector.segmenter import BACKGROUND, BODY, HEAD, Segmenter
from rc_detector.upsample import upsample

__all__ = [
    "BACKGROUND",
    "BODY",
    "COARSE_STEP",
    "FINE_STEP",
    "GROUP",
    "HALVE",
    "HEAD",
    "NO_SPEAKER",
    "ONE",
    "VOTE_UNIT_M",
    "Context",
    "Grid",
    "MaskInputError",
    "Network",
    "Segmenter",
    "Wiring",
    "checked_depth",
    "context",
    "inlined",
    "is_continuous",
    "kernel",
    "network_inputs",
    "squashed",
    "upsample",
]
