"""Look for a counterexample to a claimed bound on the ERC or on stability."""

import dataclasses
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import bounds
from rademacher.checks import check_count
from rademacher.classes import GroupNorm

from .._complexity.claims import looks_like_id
from .._complexity.kernel_data import GivenClass, given_class
from .._core.errors import InputError
from .._core.progress import progress
from .erc_search import Attempt, Search
from .features.conjecture import ClassConjecture
from .features.instance import RowInstance
from .features.search import NOWHERE, RowSearch
from .grams.conjecture import Conjecture, is_about_group_norms, look_up
from .grams.search import GramSearch
from .result import Example, FalsifyResult

if TYPE_CHECKING:
    from mtl_models.losses import Loss
    from mtl_models.penalties import Penalty

_PROFILE_BINS = 16
_STABILITY_SYMBOL = re.compile(r"\b(n0|kappa)\b")


def _closeness(trial: Attempt[Any]) -> tuple[float, int]:
    """Of the instances that tie but for rounding, the smallest is the easiest to read."""
    return round(trial.ratio, 9), -trial.instance.grams.size


def _example(trial: Attempt[Any]) -> Example:
    instance = trial.instance
    T, M, N, _ = instance.grams.shape
    stacks = (instance.grams + 0.0).tolist()
    example = Example(
        T=T,
        N=N,
        M=M,
        s=instance.point.get("s"),
        r=instance.point.get("r"),
        R=instance.R,
        grams=tuple(tuple(tuple(map(tuple, gram)) for gram in stack) for stack in stacks),
        erc=trial.erc.value,
        erc_lower=trial.erc.lower,
        erc_upper=trial.erc.upper,
        claimed=trial.claimed,
    )
    if not isinstance(instance, RowInstance):
        return example
    features = tuple(tuple(map(tuple, rows)) for rows in instance.features.tolist())
    return dataclasses.replace(
        example, of=str(instance.of), p=instance.point.get("p"), features=features
    )


def _search(claim: Any, where: Any, of: GivenClass | None, budget: int, seed: int) -> Search[Any]:
    try:
        claim, chosen = look_up(claim), given_class(of, 2)
        if not isinstance(chosen, GroupNorm):
            if isinstance(claim, bounds.Bound) and is_about_group_norms(claim):
                raise InputError(f"{claim.id} is about Li's class, not {chosen}")
            return RowSearch(ClassConjecture(claim, where, of), budget, seed)
        if is_about_group_norms(claim):
            return GramSearch(
                Conjecture(claim, where, None if of is None else chosen), budget, seed
            )
        if of is not None:
            raise InputError(f"{claim.id} is not about Li's class")
        return RowSearch(ClassConjecture(claim, where, None), budget, seed)
    except bounds.InputError as error:
        raise InputError(str(error)) from None


def _is_about_stability(claim: Any, stability: Any, of: Any, *settings: Any) -> bool:
    if stability is not None or getattr(claim, "quantity", None) == "stability":
        if of is not None:
            raise InputError("of (--class) is for a bound on the ERC, not on stability")
        return True
    named = isinstance(claim, str) and _STABILITY_SYMBOL.search(claim)
    if named or any(setting is not None for setting in settings):
        raise InputError(
            "n0, kappa, the loss and the intercept belong to a stability claim: name its model, "
            'as stability="trace" (--stability trace)'
        )
    return False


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
    """Search for data that break a claimed bound on the ERC, or a claimed stability coefficient.

    A counterexample is certain: the certified lower end of its ERC or of its change exceeds the
    claim. Finding none proves nothing.

    Parameters
    ----------
    claim : str, Bound or callable
        A formula in T, N, M, R, s, r, s_star and r_star, for kernels with k(x, x) <= 1; a `Bound`
        or its id; or a function of some of those keywords and ``grams``. If neither it nor `where`
        names M or r, it is about one kernel. Points where it has no value are outside the domain.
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
        The most instances to try.
    seed : int

    Examples
    --------
    >>> found = falsify("li2014.theorem10").counterexample
    >>> found.T, found.N, found.s, round(found.erc, 4), round(found.claimed, 4)
    (2, 2, 1.0, 0.8536, 0.8326)
    >>> found = falsify("kappa^2 * m / (2 * beta * n0)", stability="trace").counterexample
    >>> found.measured - found.error > found.claimed
    True
    """
    budget, seed = check_count("budget", budget), check_count("seed", seed, least=0)
    try:
        if isinstance(claim, str) and looks_like_id(claim):
            claim = bounds.get(claim.strip())
        if _is_about_stability(claim, stability, of, loss, fit_intercept):
            # Imported here, as a claim about the ERC needs no learner.
            from .stability.conjecture import StabilityConjecture
            from .stability.run import falsify_stability

            stated = StabilityConjecture(claim, where, stability, loss, bool(fit_intercept))
            return falsify_stability(stated, budget, seed)
    except bounds.InputError as error:
        raise InputError(str(error)) from None
    return _falsify_erc(claim, where, of, budget, seed)


def _falsify_erc(
    claim: Any, where: Any, of: GivenClass | None, budget: int, seed: int
) -> FalsifyResult:
    search = _search(claim, where, of, budget, seed)
    best: dict[int, Attempt[Any]] = {}
    ranges: dict[str, tuple[float, float]] = {}

    def record(trial: Attempt[Any]) -> None:
        near = round(_PROFILE_BINS / trial.instance.exponent)
        best[near] = max(best.get(near, trial), trial, key=_closeness)

    found = None
    with progress("Searching", budget) as advance:
        for trial in search.trials():
            advance()
            record(trial)
            for name, value in trial.instance.point.items():
                low, high = ranges.get(name, (value, value))
                ranges[name] = float(min(low, value)), float(max(high, value))
            if trial.refutes:
                found = search.shrink(trial)
                record(found)
                break
    if not best:
        raise InputError(NOWHERE)
    closest, conjecture = max(best.values(), key=_closeness), search.conjecture
    return FalsifyResult(
        options={
            "claim": conjecture.text,
            "where": conjecture.condition,
            "budget": budget,
            "of": None if of is None else str(of),
            "lower": conjecture.lower,
        },
        seed=seed,
        tried=sum(search.tried.values()),
        stages=search.tried,
        ranges=ranges,
        counterexample=_example(found) if found else None,
        closest=None if found else _example(closest),
        profile=tuple(sorted((trial.instance.exponent, trial.ratio) for trial in best.values())),
    )
