"""What it takes to learn a model."""

from tessellation_gender.calibration import log_odds_per_score, stature_evidence
from tessellation_gender.learning import Cloud, Progress, Table
from tessellation_gender.recipes import RECIPES, Recipe, regular

__all__ = ["RECIPES", "Cloud", "Progress", "Recipe", "Table", "log_odds_per_score", "regular", "stature_evidence"]
