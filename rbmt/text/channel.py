"""Statistical translation as a decision (section 1.1.3)."""

import numpy as np


def target_posterior(
    language: np.ndarray,
    translation: np.ndarray,
) -> np.ndarray:
    """What equation 7 maximises, over a list of candidates."""
    joint = language * translation
    return joint / joint.sum()
