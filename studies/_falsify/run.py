"""Look for a counterexample to a claimed bound on the ERC, on stability or on the risk."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import bounds
from rademacher.checks import check_count

from .._complexity.kernel_data import GivenClass
from .._core.errors import InputError
from .._core.progress import progress
from .claims import SearchKind, read_claim
from .driver import Search, drive
from .features.search import FeatureSearch
from .grams.search import GramSearch
from .large.search import search_both
from .result import FalsifyResult

if TYPE_CHECKING:
    from mtl_models.losses import Loss
    from mtl_models.penalties import Penalty


@progress("Falsifying")
def falsify(
    claim: str | bounds.Bound | bounds.Formula | Callable[..., float],
    *,
    of: GivenClass | None = None,
    where: str | bounds.Condition | Callable[..., bool] | None = None,
    stability: "str | Penalty | None" = None,
    loss: "str | Loss | None" = None,
    fit_intercept: bool | None = None,
    budget: int = 4000,
    seed: int = 0,
) -> FalsifyResult:
    """Search for data that break a claimed bound on the ERC, on stability or on the risk.

    A counterexample is certain: the certified lower end of its ERC or of its change exceeds the
    claim. Finding none proves nothing. A bound on the ERC is compared with a proved lower bound at
    sizes up to 2^40, and with the exact ERC of small instances. The result's `worst_ratio` is a
    factor that the claim is proved to need, and `grows_with` names the sizes with which that factor
    seems unbounded.

    Parameters
    ----------
    claim : str, Bound or callable
        A formula in T, N, M, R, s, r, s_star and r_star, for kernels with k(x, x) <= 1; a `Bound`
        or its id; or a function of some of those keywords and ``grams``. If neither it nor `where`
        names M or r, it is about one kernel; if neither names R, that is 1. Points where it has no
        value are outside the domain. A formula that names R_emp or delta, or a `Bound` on the error
        or the risk, is a generalization bound in the symbols of `bounds.define`. It is refuted by a
        distribution on which it fails with an exact probability above delta.
    of : one of `rademacher.classes`, a class of your own, or text as ``"schatten:1"``, optional
        The class that the claim is about; by default that of a `Bound`, and otherwise Li's. The
        search is then over features, and the symbols are T, N, d, R and the class's exponent, which
        a text without one (``"schatten"``) leaves free. A function may also name ``features`` and
        ``of``, and calls the exponent p.
    where : str or callable, optional
        The domain, as ``"s >= 2 and T > 1"``.
    stability : str or Penalty, optional
        Makes the claim a stability coefficient of this model, such as ``"trace"``, in m, n0, kappa,
        sigma and the penalty's weights, which the search chooses. An object keeps its own weights.
        A `Bound` on stability needs none: it is about its own model, or else about all.
    loss : str or Loss, optional
        Of a stability claim; by default the hinge, unless the `Bound` is about the square loss.
    fit_intercept : bool, optional
        Whether the rows of a stability claim end in the constant 1; by default they do not.
    budget : int
        The most small instances to try.
    seed : int

    Examples
    --------
    >>> example = falsify("li2014.theorem10").counterexample
    >>> example.T, example.N, example.s, round(example.erc, 4), round(example.claimed, 4)
    (2, 2, 1.0, 0.8536, 0.8326)
    >>> found = falsify("4 * sqrt(R / N) / T", where="s == 1")
    >>> round(found.worst_ratio, 2), found.grows_with
    (3.61, ('T',))
    >>> example = falsify("kappa^2 * m / (2 * beta * n0)", stability="trace").counterexample
    >>> example.measured - example.error > example.claimed
    True
    """
    budget = check_count("budget", budget)
    seed = check_count("seed", seed, least=0)
    try:
        stated = read_claim(
            claim, where=where, of=of, stability=stability, loss=loss, fit_intercept=fit_intercept
        )
        search_type = _search_type(stated.kind)
        if stated.kind in ("grams", "features"):
            return search_both(stated, search_type, budget, seed)
        return drive(search_type(stated, budget, seed))
    except bounds.InputError as error:
        raise InputError(str(error)) from None


def _search_type(kind: SearchKind) -> type[Search[Any]]:
    match kind:
        case "grams":
            return GramSearch
        case "features":
            return FeatureSearch
        case "stability":
            # Imported here, as a claim about the ERC needs no learner.
            from .stability.search import StabilitySearch

            return StabilitySearch
        case "risk":
            from .risk.search import RiskSearch

            return RiskSearch
