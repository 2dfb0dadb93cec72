"""Ask the prover of `bounds`, and keep its verdict as a result that can be stored."""

from collections.abc import Mapping

import bounds

from .._core.errors import InputError
from .result import ProveResult


def prove(
    formula: bounds.Bound | str,
    *,
    at_most: bounds.Bound | str | None = None,
    rises_in: str | None = None,
    falls_in: str | None = None,
    where: str | None = None,
    seconds: float = 10,
    definitions: Mapping[str, bounds.Bound] | None = None,
) -> ProveResult:
    """Prove or refute one claim about a formula, on its whole range.

    Parameters
    ----------
    formula, at_most, where, seconds
        As in `bounds.prove_at_most`.
    rises_in, falls_in : str, optional
        The keyword of `bounds.prove_monotone`. Give one of these two, or `at_most`.
    definitions : dict, optional
        Theorems from `bounds.define`, by the names that then serve as ids.

    Examples
    --------
    >>> prove("log(T)", at_most="sqrt(T)").status
    'proved'
    """
    if sum(claim is not None for claim in (at_most, rises_in, falls_in)) != 1:
        raise InputError("give exactly one of --at-most, --rises-in and --falls-in")

    def looked_up(given: bounds.Bound | str) -> bounds.Bound | str:
        return (definitions or {}).get(given, given) if isinstance(given, str) else given

    if at_most is not None:
        claim = f"{_name(formula)} <= {_name(at_most)}"
        sides = looked_up(formula), looked_up(at_most)
        verdict = bounds.prove_at_most(*sides, where=where, seconds=seconds)
    else:
        rising = rises_in is not None
        keyword = str(rises_in if rising else falls_in)
        claim = f"{_name(formula)} never {'falls' if rising else 'rises'} as {keyword} grows"
        verdict = bounds.prove_monotone(
            looked_up(formula),
            keyword,
            direction="rising" if rising else "falling",
            where=where,
            seconds=seconds,
        )
    return ProveResult(
        options={
            "formula": _name(formula),
            "at_most": None if at_most is None else _name(at_most),
            "rises_in": rises_in,
            "falls_in": falls_in,
            "where": where,
            "seconds": seconds,
        },
        claim=f"{claim}, where {where}" if where else claim,
        status=verdict.status,
        reason=verdict.reason,
        witness=verdict.witness,
    )


def _name(formula: bounds.Bound | str) -> str:
    return formula.id if isinstance(formula, bounds.Bound) else formula
