"""What the mixed models share: fitting variances, and allowing for their being estimates."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr

from esbi.analysis.stats.results import Significance

Floats = NDArray[np.floating]

_SWEEPS = 8
_MOST_DEGREES = 1e4


def scoring_step(variances: Floats, score: Floats, information: Floats, most: float) -> Floats:
    """One step of Fisher's scoring, kept from 0 to `most`."""
    start, found, slopes = variances.tolist(), variances.tolist(), score.tolist()
    rows = information.tolist()
    # Coordinate ascent on the quadratic honours the bounds, which a plain solve would not.
    for _ in range(_SWEEPS):
        for at, row in enumerate(rows):
            moved = sum(
                each * (now - was) for each, now, was in zip(row, found, start, strict=True)
            )
            found[at] = min(max(found[at] + (slopes[at] - moved) / row[at], 0), most)
    return np.array(found, float)


class Uncertainty(NamedTuple):
    """How some estimated variances bear on the coefficients' covariance."""

    variances: Floats
    slopes: Floats
    """For each variance, the covariance's derivative."""
    information: Floats
    """Twice the variances' information."""


def t_test(estimate: float, error: float, df: float) -> Significance:
    """An estimate against zero, given its standard error."""
    t = float(estimate / error)
    return Significance(float(estimate), t, float(df), float(2 * stdtr(df, -abs(t))))


def degrees_of_freedom(
    contrast: Floats, variance: float, uncertainties: Iterable[Uncertainty]
) -> float:
    """Satterthwaite's. A variance that was estimated as zero counts as known."""
    doubt = 0.0
    for variances, slopes, information in uncertainties:
        free = variances > 0
        slope = slopes[free] @ contrast @ contrast
        doubt += float(slope @ np.linalg.solve(information[free][:, free], slope))
    return float(np.clip(variance**2 / max(doubt, 1e-300), 1, _MOST_DEGREES))
