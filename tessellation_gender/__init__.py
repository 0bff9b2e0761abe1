"""Gender from a person's points, by the tessellation learning of Linder, Wehner and Arras (ICRA 2015).

Learning is in `tessellation_gender.training`, and the authors' file format in `tessellation_gender.importer`.
"""

from tessellation_gender.classifier import Classifier
from tessellation_gender.errors import GenderInputError
from tessellation_gender.features import NAMES
from tessellation_gender.model import Model
from tessellation_gender.normalise import REFERENCE_STATURE_M, estimate_top

__all__ = ["NAMES", "REFERENCE_STATURE_M", "Classifier", "GenderInputError", "Model", "estimate_top"]
