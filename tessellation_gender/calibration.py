"""From a score to a probability, and the evidence of stature."""

import numpy as np
from scipy.optimize import minimize_scalar


def log_odds_per_score(scores: np.ndarray, labels: np.ndarray) -> float:
    """The factor that makes held-out `scores` log-odds at equal priors.

    The targets are softened as Platt proposed, so that a small test without errors does not claim certainty.
    """
    counts = np.bincount(labels)[labels.astype(int)]
    margins, trust = np.where(labels, scores, -scores), (counts + 1) / (counts + 2)

    def loss(log_factor: float) -> float:
        odds = np.exp(log_factor) * margins
        return float(np.sum((trust * np.logaddexp(0, -odds) + (1 - trust) * np.logaddexp(0, odds)) / counts))

    return float(np.exp(minimize_scalar(loss, bounds=(-7, 2), method="bounded").x))


def stature_evidence(tops_m: np.ndarray, labels: np.ndarray) -> tuple[float, float]:
    """Log-odds per metre, and the stature at which they are zero, for two normal classes of one spread."""
    first, second = tops_m[~labels], tops_m[labels]
    variance = max((first.var() + second.var()) / 2, 0.06**2)  # a few subjects understate how adults vary
    return float((second.mean() - first.mean()) / variance), float((first.mean() + second.mean()) / 2)
