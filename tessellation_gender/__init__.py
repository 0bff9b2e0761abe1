"""Gender from a person's points, by the tessellation learning of Linder, Wehner and Arras (ICRA 2015)."""

from tessellation_gender.classifier import Classifier

__all__ = ["Classifier"]
