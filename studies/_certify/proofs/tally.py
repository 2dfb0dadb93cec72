"""The losses of some units as a report stores them, and back.

Errors are counted exactly. Real losses could give labels away, so neighbours are put into bins, of
which only the mean is stored. The logarithm of a bet's capital is concave in each loss. So by
Jensen's inequality, the limit from the bins is at most the limit from the losses themselves.
"""

from fractions import Fraction

import numpy as np

from ..records import Tally
from ..rows.scored import Array
from ..rows.units import Stratum, Units
from .bet import loss_masses

_LEAST_IN_A_BIN = 5  # units, unless the stratum has fewer
_EVEN_BINS = 16
_MOST_UNBINNED = 32


def tally_of(units: Units) -> Tally:
    """What a report stores of the `units`."""
    strata = []
    binned = False
    for stratum in units.strata:
        values, weights = loss_masses(stratum)
        losses, which = np.unique(values[weights > 0], return_inverse=True)
        masses = np.bincount(which, weights[weights > 0], minlength=len(losses)).astype(float)
        # Where losses repeat, as a classifier's do, they form a histogram already.
        repeats = len(losses) <= min(_MOST_UNBINNED, stratum.size / _LEAST_IN_A_BIN)
        if not (repeats or np.isin(losses, (0, 0.5, 1)).all()):
            # The loss 1 stays apart: for the AUC it carries all of the variance.
            below_one = _bins(masses[losses < 1])
            bins = np.append(below_one, np.repeat(below_one[-1] + 1, (losses >= 1).sum()))
            binned |= bool(bins[-1] + 1 < len(losses))
            sums, masses = np.bincount(bins, losses * masses), np.bincount(bins, masses)
            losses = sums / masses
        pairs = (f"{loss:.12g}:{mass:.12g}" for loss, mass in zip(losses, masses, strict=True))
        strata.append(" ".join([str(stratum.share), *pairs]))
    return Tally(
        strata=tuple(strata),
        binned=binned,
        kind=units.kind,
        exponent=units.exponent,
        drawn=units.drawn,
    )


def _bins(masses: Array) -> np.ndarray:
    """The bin of each sorted loss. Bins are small at both ends, where most of the variance is."""
    up_to = np.cumsum(masses)
    total = up_to[-1]
    bins = np.zeros(len(masses), dtype=np.intp)
    start = 0.0
    while True:
        wanted = max(_LEAST_IN_A_BIN, min(start, total / _EVEN_BINS, (total - start) / 2))
        last = int(np.searchsorted(up_to, start + wanted))
        if last == len(masses) or total - up_to[last] < _LEAST_IN_A_BIN:
            return bins
        bins[last + 1 :] += 1
        start = up_to[last]


def units_of_tally(tally: Tally) -> Units:
    """The units that a stored tally stands for. A `ValueError` says why it stands for none."""
    strata = []
    for text in tally.strata:
        share, *pairs = text.split()
        numbers = np.array([pair.split(":") for pair in pairs], dtype=np.float64)
        losses, masses = numbers.reshape(len(pairs), 2).T
        if not (Fraction(share) > 0 and ((losses >= 0) & (losses <= 1) & (masses > 0)).all()):
            raise ValueError(f"the stratum {text!r:.60} has a number outside its range")
        strata.append(Stratum(Fraction(share), losses, masses=masses))
    if sum(stratum.share for stratum in strata) != 1:
        raise ValueError("the shares of the strata do not sum to 1")
    return Units(strata, tally.kind, tally.exponent, tally.drawn)
