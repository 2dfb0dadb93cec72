"""A generalization bound made from a theorem and bounds on the quantities that it takes."""

import dataclasses
import itertools
from collections.abc import Iterable, Mapping
from typing import Any

from .._catalog import Bound, catalog, get
from .._claims import hypotheses as given
from .._claims.case import Case, Region
from .._claims.settings import ANY_SIZES, NORM_SYMBOLS
from .._claims.statement import Status, worst
from .._claims.variables import Variable, defaults
from .._language.errors import InputError
from .._language.grammar import names, tree
from .defined import Defined, WithUserText, rewritten, with_our_keywords
from .symbols import refuse_shared_letters

_ANY_STABLE_LEARNER = (given.RISK, given.STABLE_LEARNER, given.CONFIDENCE)
_MARGIN_THEOREMS = (
    "mtlbounds.li_theorem7_expected",
    "mtlbounds.li_theorem7",
    "li2014.theorem7_expected",
    "li2014.theorem7",
)
_COMPLEXITIES = {"erc": given.COMPLEXITY, "rc": given.MEAN_COMPLEXITY}
_UNIT_NORMS = {given.SINGLE[1], given.UNIT_KERNELS, given.UNIT_POINTS}


def compose(
    stability: Bound | str,
    loss: Bound | str | None = None,
    *,
    into: Bound | str = "zhang2015.theorem2",
) -> Bound:
    """Put a stability coefficient into a risk bound, or a bound on the ERC into a margin bound.

    The result has the worst status and all the conditions of its parts, and its correction is
    composed of theirs. It takes our keywords, and the parameters of your own parts.

    Parameters
    ----------
    stability : Bound or str
        A bound on tau, as ``"zhang2015.theorem5"``, or on the ERC, as ``"mtlbounds.trace"``, or
        your own from `define`.
    loss : Bound or str, optional
        With a bound on tau, one on the loss of the same model, as ``"zhang2015.theorem6"``.
        Without it, M stays a keyword.
    into : Bound or str
        For tau, ``"zhang2015.theorem2"`` or ``"mtlbounds.theorem_c"``. For the ERC,
        ``"mtlbounds.li_theorem7_expected"``, or ``"mtlbounds.li_theorem7"`` if the bound reads the
        data. Or your own bound on the risk or the error, which must not fall as the ERC rises.

    Examples
    --------
    >>> risk = compose("zhang2015.theorem3", "zhang2015.theorem4")
    >>> risk.solve_for("n0", target=1, m=2, kappa=1, sigma=1, eta=1, lambda1=0.5, delta=0.05)
    56
    >>> compose("zhang2015.theorem7", "zhang2015.theorem8").status
    'refuted'
    >>> error = compose("mtlbounds.li_theorem10", into="mtlbounds.li_theorem7_expected")
    >>> error.solve_for("N", target=0.1, T=8, R=1, s=2, gamma=0.5, delta=0.05)
    592
    """
    part = _bound(stability)
    host = with_our_keywords(into) if isinstance(into, Bound) else get(into)
    if not part.quantity.startswith("erc"):
        return _risk_bound(part, None if loss is None else _bound(loss), host)
    if loss is not None:
        raise InputError("a bound on the loss goes with a stability coefficient, not with an ERC")
    return _margin_bound(part.normalised("2/n"), host)


def _risk_bound(stability: Bound, loss: Bound | None, host: Bound) -> Bound:
    _require(stability, "stability")
    hosts = [claim.id for claim in catalog() if claim.assumptions == _ANY_STABLE_LEARNER]
    if host.id not in hosts and not _is_users(host, "risk"):
        raise InputError(f"cannot compose into {host.id}; use {' or '.join(hosts)}")
    if given.UNEQUAL_LINEAR in stability.assumptions:
        raise InputError(
            f"{host.id} needs tasks of one size; evaluate mtlbounds.theorem_b instead, "
            "which needs no composing"
        )
    parts = {"tau": stability}
    if loss is not None:
        _require(loss, "loss")
        if loss.model != stability.model:
            raise InputError(f"{stability.id} and {loss.id} are about different models")
        parts["M"] = loss
    if "tau" not in _keywords(host):
        raise InputError(f"{host.id} has no tau to put {stability.id} in")

    cases = [bound.cases[0] for bound in (*parts.values(), host)]
    definitions = [
        definition
        for name, part in parts.items()
        for definition in (*part.cases[0].definitions, (name, part.cases[0].formula))
    ]
    condition = _all(*(case.condition for case in cases))
    if stability.model == "ridge":
        condition = _all(condition, "m == 1")
    theorem = host.cases[0]
    case = Case(theorem.formula, condition, (*definitions, *theorem.definitions), _regions(cases))
    hypotheses = (sentence for bound in (*parts.values(), host) for sentence in bound.assumptions)
    return _composed(
        parts,
        host,
        title=stability.title.replace("Stability", "Risk"),
        cases=(case,),
        assumptions=[a for a in hypotheses if a not in (given.STABILITY, given.STABLE_LEARNER)],
        corrected=compose(stability.corrected, loss, into=host) if stability.correction else None,
    )


def _margin_bound(complexity: Bound, host: Bound) -> Bound:
    if isinstance(host, Bound):
        host = host.normalised("2/n")
    replaced = _replaced_complexities(complexity, host)
    theorem = host.cases[0]
    one_task = "T == 1" if complexity.quantity == "erc" else ""
    cases = tuple(
        Case(
            rewritten(theorem, dict.fromkeys(replaced, tree(case.formula))).formula,
            _all(case.condition, one_task, theorem.condition),
            (*case.definitions, *theorem.definitions),
            _regions([case, theorem]),
        )
        for case in complexity.cases
    )
    hypotheses = [*complexity.assumptions, given.FIXED_CLASS]
    if _UNIT_NORMS & set(hypotheses) == {given.UNIT_POINTS}:
        hypotheses.append(given.WHOLE_DOMAIN)  # the sentences on kernels say so already
    # The margin theorem has tasks of one size, and the complexities no longer occur.
    needless = {ANY_SIZES, given.ERC, *_COMPLEXITIES.values()}
    corrected = None
    if complexity.correction or host.correction:
        corrected = compose(complexity.corrected or complexity, into=host.corrected or host)
    return _composed(
        dict.fromkeys(replaced, complexity),
        host,
        title="Error of a multi-task classifier",
        cases=cases,
        assumptions=[a for a in (*hypotheses, *host.assumptions) if a not in needless],
        corrected=corrected,
    )


def _replaced_complexities(complexity: Bound, host: Bound) -> list[str]:
    """Which of erc and rc the host has. Refuses a bound that cannot stand for them."""
    if host.id not in _MARGIN_THEOREMS and not _is_users(host, "error"):
        raise InputError(
            f"cannot compose a bound on the ERC into {host.id}; use "
            f"{' or '.join(_MARGIN_THEOREMS[:2])}"
        )
    replaced = [name for name in _COMPLEXITIES if name in _keywords(host)]
    if not replaced:
        raise InputError(f"{host.id} has neither erc nor rc to put {complexity.id} in")
    condition = host.cases[0].condition
    if condition and names(tree(condition, condition=True)) & set(replaced):
        raise InputError(f"the range of {host.id} depends on the complexity, not on a bound on it")
    is_about_li = {given.SINGLE_CLASS, given.MULTIPLE_CLASS} & set(host.assumptions)
    if is_about_li and not is_about_li & set(complexity.assumptions):
        one_kernel = complexity._also_one_kernel and given.SINGLE_CLASS in host.assumptions
        if not one_kernel:
            raise InputError(f"{complexity.id} and {host.id} are about different classes")
    of_the_sample = _keywords(complexity) & {*NORM_SYMBOLS, "trace"}
    of_the_sample -= defaults(complexity._scope).keys()
    if of_the_sample and "rc" in replaced:
        raise InputError(
            f"{complexity.id} reads {', '.join(sorted(of_the_sample))} from the sample, so it does "
            "not bound the mean rc over all samples; use mtlbounds.li_theorem7"
        )
    return replaced


def _composed(
    parts: Mapping[str, Bound],
    host: Bound,
    *,
    title: str,
    cases: tuple[Case, ...],
    assumptions: Iterable[str],
    corrected: Bound | None,
) -> Bound:
    """The bound in which `parts` stand for the keywords of `host` under which they are listed."""
    pieces = list(dict.fromkeys(parts.values()))
    labels = (p.label if p._paper is host._paper else p.source for p in pieces)
    fields: dict[str, Any] = {
        "id": f"{host.id}({', '.join(piece.id for piece in pieces)})",
        "label": f"{host.label} with {' and '.join(labels)}",
        "title": title,
        "quantity": host.quantity,
        "model": pieces[0].model,
        "_scope": tuple(v for v in _joint_scope([*pieces, host]) if v.name not in parts),
        "cases": cases,
        "assumptions": tuple(dict.fromkeys(assumptions)),
        "note": " ".join(
            f"It rests on {piece.id}, whose status is {piece._status_text}."
            for piece in pieces
            if piece.status != Status.PROVED
        ),
        "correction": corrected.id if corrected else None,
        "_rounds_up": host._rounds_up,
        "_replacement": corrected,
    }
    if isinstance(host, Defined):
        composed: Bound = dataclasses.replace(host, **fields, declared_proved=False)
    elif any(isinstance(piece, Defined) for piece in pieces):
        composed = WithUserText(**fields)
    else:
        composed = Bound(**fields)
    refuse_shared_letters(composed.variables)
    return composed


def _joint_scope(bounds: list[Bound]) -> list[Variable]:
    """The keywords of all, once each. A user's parameter must mean the same in all that have it."""
    for owner, other in itertools.permutations(bounds, 2):
        theirs = {variable.name: variable for variable in other._scope}
        abbreviations = {name for case in other.cases for name, _ in case.definitions}
        for parameter in (v for v in owner._scope if v.default is not None):
            name = parameter.name
            if name in abbreviations or theirs.get(name, parameter) != parameter:
                raise InputError(
                    f"the parameter {name} of {owner.id} clashes with the {name} of {other.id}; "
                    "rename it"
                )
    return list(dict.fromkeys(variable for bound in bounds for variable in bound._scope))


def _regions(cases: list[Case]) -> tuple[Region, ...]:
    """Wherever the cases all apply, the worst of their statuses."""
    return tuple(
        Region(worst(region.status for region in choice), _all(*(r.condition for r in choice)))
        for choice in itertools.product(*(case.regions for case in cases))
    )


def _bound(bound: Bound | str) -> Bound:
    claim = bound if isinstance(bound, Bound) else get(bound)
    if not isinstance(claim, Bound):
        raise InputError(
            f"{claim.id} ({claim.title}) is not a bound on the loss, on stability or on the ERC"
        )
    return with_our_keywords(claim)


def _require(bound: Bound, quantity: str) -> None:
    if bound.quantity != quantity:
        raise InputError(f"{bound.id} ({bound.title}) is not a bound on the {quantity}")


def _is_users(bound: Bound, quantity: str) -> bool:
    return isinstance(bound, Defined) and bound.quantity == quantity


def _keywords(bound: Bound) -> set[str]:
    return set().union(*(case._names(with_condition=True) for case in bound.cases))


def _all(*conditions: str) -> str:
    stated = [condition for condition in conditions if condition]
    if len(stated) == 1:
        return stated[0]
    return " and ".join(f"({condition})" for condition in stated)
