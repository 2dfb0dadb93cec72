"""A risk bound made from a stability coefficient, a loss bound and a theorem that takes both."""

import itertools

from .._catalog import Bound, catalog, get
from .._claims import hypotheses as given
from .._claims.case import Case, Region
from .._claims.statement import Status, worst
from .._language.errors import InputError
from .defined import in_our_symbols

_ANY_STABLE_LEARNER = (given.RISK, given.STABLE_LEARNER, given.CONFIDENCE)


def compose(
    stability: Bound | str,
    loss: Bound | str | None = None,
    *,
    into: Bound | str = "zhang2015.theorem2",
) -> Bound:
    """The risk bound of one model: its stability coefficient and its loss bound in Theorem 2.

    The result has the worst status of its parts, and its correction is composed of theirs.

    Parameters
    ----------
    stability : Bound or str
        A bound on tau, as ``"zhang2015.theorem5"``, or your own from `define`. The result takes
        our keywords.
    loss : Bound or str, optional
        A bound on the loss of the same model, as ``"zhang2015.theorem6"``. Without it, M stays a
        keyword.
    into : Bound or str
        ``"zhang2015.theorem2"`` or ``"mtlbounds.theorem_c"``.

    Examples
    --------
    >>> risk = compose("zhang2015.theorem3", "zhang2015.theorem4")
    >>> risk.solve_for("n0", target=1, m=2, kappa=1, sigma=1, eta=1, lambda1=0.5, delta=0.05)
    56
    >>> compose("zhang2015.theorem7", "zhang2015.theorem8").status
    'refuted'
    """
    host = _part(into, "risk")
    hosts = [claim.id for claim in catalog() if claim.assumptions == _ANY_STABLE_LEARNER]
    if host.id not in hosts:
        raise InputError(f"cannot compose into {host.id}; use {' or '.join(hosts)}")
    parts = {"tau": _part(stability, "stability")}
    if given.UNEQUAL_LINEAR in parts["tau"].assumptions:
        raise InputError(
            f"{host.id} needs tasks of one size; evaluate mtlbounds.theorem_b instead, "
            "which needs no composing"
        )
    if loss is not None:
        parts["M"] = _part(loss, "loss")
        if parts["M"].model != parts["tau"].model:
            raise InputError(f"{parts['tau'].id} and {parts['M'].id} are about different models")

    bounds = (*parts.values(), host)
    definitions = [
        definition
        for name, part in parts.items()
        for definition in (*part.cases[0].definitions, (name, part.cases[0].formula))
    ]
    regions = tuple(
        Region(worst(region.status for region in choice), _all(*(r.condition for r in choice)))
        for choice in itertools.product(*(bound.cases[0].regions for bound in bounds))
    )
    condition = _all(*(bound.cases[0].condition for bound in bounds))
    if parts["tau"].model == "ridge":
        condition = _all(condition, "m == 1")
    corrected = None
    if parts["tau"].correction:
        corrected = compose(parts["tau"].corrected, loss, into=host)
    labels = (p.label if p._paper is host._paper else p.source for p in parts.values())
    hypotheses = dict.fromkeys(sentence for bound in bounds for sentence in bound.assumptions)
    return Bound(
        id=f"{host.id}({', '.join(part.id for part in parts.values())})",
        label=f"{host.label} with {' and '.join(labels)}",
        title=parts["tau"].title.replace("Stability", "Risk"),
        quantity="risk",
        model=parts["tau"].model,
        _scope=tuple(dict.fromkeys(v for b in bounds for v in b._scope if v.name not in parts)),
        cases=(
            Case(
                host.cases[0].formula,
                condition,
                (*definitions, *host.cases[0].definitions),
                regions,
            ),
        ),
        assumptions=tuple(
            sentence
            for sentence in hypotheses
            if sentence not in (given.STABILITY, given.STABLE_LEARNER)
        ),
        note=" ".join(
            f"It rests on {part.id}, whose status is {part._status_text}."
            for part in parts.values()
            if part.status != Status.PROVED
        ),
        correction=corrected.id if corrected else None,
        _rounds_up=host._rounds_up,
        _replacement=corrected,
    )


def _part(bound: Bound | str, quantity: str) -> Bound:
    claim = bound if isinstance(bound, Bound) else get(bound)
    if getattr(claim, "quantity", None) != quantity:
        raise InputError(f"{claim.id} ({claim.title}) is not a bound on the {quantity}")
    return in_our_symbols(claim)


def _all(*conditions: str) -> str:
    stated = [condition for condition in conditions if condition]
    if len(stated) == 1:
        return stated[0]
    return " and ".join(f"({condition})" for condition in stated)
