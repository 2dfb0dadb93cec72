"""Replay every counterexample and sharpness example of the catalogue."""

from collections.abc import Iterable, Iterator
from typing import Any

import bounds
from bounds.internal import examples_of

from .._core.errors import InputError
from .._core.progress import progress
from . import complexity
from .cases import Replay, StoredExample, stored_examples
from .result import AuditedClaim, AuditResult


def _replay(claim: Any, stored: dict[str, StoredExample], fits: dict[str, Any]) -> Iterator[Replay]:
    """Each example of a claim. `fits` keeps those on stability, which several claims share."""
    for kind, name in examples_of(claim):
        if name not in stored:
            yield Replay(
                example=name,
                kind=kind,
                description="The catalogue names this example, but none is stored",
                quantity="",
                true_value=None,
                printed_value=None,
                reproduced=False,
            )
        elif "attains" in stored[name]:
            from . import square_loss

            yield from square_loss.replay(claim, stored[name], kind)
        elif "test_points" in stored[name]:
            from .stability import StoredStabilityCase

            if name not in fits:
                fits[name] = StoredStabilityCase(stored[name])
            yield from fits[name].replay(claim, kind)
        else:
            yield from complexity.replay(claim, stored[name], kind)


def _chosen(ids: list[str] | None) -> list[Any]:
    if ids is None:
        return [claim for claim in bounds.catalog() if examples_of(claim)]
    try:
        chosen = [bounds.get(name) for name in dict.fromkeys(ids)]
    except bounds.InputError as error:
        raise InputError(str(error)) from None
    if not chosen:
        raise InputError("claims must name at least one claim, or be None for all")
    if bare := [claim.id for claim in chosen if not examples_of(claim)]:
        raise InputError(f"there is no example to replay for {', '.join(bare)}")
    return chosen


def audit(claims: str | Iterable[str] | None = None) -> AuditResult:
    """Recompute the examples that break a claim of the catalogue or show how sharp it is.

    True values come from `rademacher` and the estimators of `mtl_models`, and printed values from
    the formulas of `bounds`.

    Parameters
    ----------
    claims : str or list of str, optional
        Catalogue ids. By default every claim that has an example.

    Examples
    --------
    >>> (example,) = audit("li2014.theorem10").claims[0].examples
    >>> round(example.true_value, 4), round(example.printed_value, 4), example.reproduced
    (0.8536, 0.8326, True)
    """
    ids = None if claims is None else [claims] if isinstance(claims, str) else list(claims)
    chosen, stored, audited = _chosen(ids), stored_examples(), []
    fits: dict[str, Any] = {}
    with progress("Replaying", len(chosen)) as advance:
        for claim in chosen:
            examples = tuple(_replay(claim, stored, fits))
            audited.append(
                AuditedClaim(
                    id=claim.id,
                    status=str(claim.status),
                    reproduced=all(example.reproduced for example in examples),
                    source=claim.source,
                    correction=claim.correction,
                    examples=examples,
                )
            )
            advance()
    return AuditResult(options={"claims": ids}, claims=tuple(audited))
