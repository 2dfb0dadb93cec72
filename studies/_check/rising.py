"""Whether the bounds that `check` shows rise in s, as the ERC itself does."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import bounds


@dataclass(frozen=True, kw_only=True)
class RisingInS:
    """Whether a bound never falls as s grows from 1 to inf, at the data's T and M and the given r.

    A bound that falls is no less valid, so this is not a property that can fail.

    Attributes
    ----------
    claim : str
        The bound's id.
    status, reason : str
        As in `bounds.Verdict`. A bound that is computed from the data is undecided.
    """

    claim: str
    status: str
    reason: str


def rising_in_s(claims: Iterable[str], *, T: int, M: int, r: float) -> Iterator[RisingInS]:
    """The prover's verdict on each of these bounds."""
    formulas = {bound.id: bound for bound in bounds.erc_bounds(M=M)}
    for claim in claims:
        if claim not in formulas:
            reason = "It is computed from the data, and has no formula for the prover."
            yield RisingInS(claim=claim, status="undecided", reason=reason)
            continue
        where = f"T == {T} and M == {M} and r == {r!r}"
        verdict = bounds.prove_monotone(formulas[claim], "s", where=where)
        yield RisingInS(claim=claim, status=verdict.status, reason=verdict.reason)


def sentences(verdicts: Sequence[RisingInS]) -> Iterator[str]:
    """The verdicts, as notes under the table."""
    if proved := [item.claim for item in verdicts if item.status == "proved"]:
        yield f"Proved by computer algebra to rise in s, from 1 to inf: {', '.join(proved)}."
    for item in verdicts:
        if item.status == "refuted":
            yield f"{item.claim} does not rise in s. {item.reason}"
    if undecided := [item.claim for item in verdicts if item.status == "undecided"]:
        yield f"A bound need not rise in s. These are not proved to: {', '.join(undecided)}."
