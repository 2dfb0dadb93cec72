"""The catalogue from the shell: list it, or show, evaluate, solve and export one statement."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import bounds
from bounds import internal

from .._core.errors import InputError
from .result import Entry, FormulaResult, _solved, _statement

if TYPE_CHECKING:
    import sympy


def formula(
    id: str | Sequence[str] | None = None,
    *,
    at: Mapping[str, float] | None = None,
    solve_for: str | None = None,
    target: float | None = None,
    order: str | None = None,
    env: str | None = None,
    symbols: Mapping[str, str] | None = None,
    normalisation: str = "2/n",
    stability: str | None = None,
    loss: str | None = None,
    erc: str | None = None,
    corrected: bool = False,
    status: str | None = None,
    search: str | None = None,
    machine_checked: bool = False,
    table: str | None = None,
    rates_in: Sequence[str] = (),
    definitions: Mapping[str, bounds.Bound] | None = None,
) -> FormulaResult:
    """Look a statement up in `bounds`, and keep the answers as a result that can be stored.

    Parameters
    ----------
    id : str or list of str, optional
        The statement, or those of a table. Without it, the catalogue is listed.
    at : dict, optional
        Values of its keywords.
    solve_for, target : optional
        The keyword to solve for, and the value that the bound must meet.
    order : str, optional
        The keyword whose asymptotic order is wanted.
    env, symbols, normalisation : optional
        As in `bounds.Bound.latex`. The normalisation applies to the numbers too. The symbols
        appear in the answers, and may stand for keywords in `at`, `solve_for` and `order`.
    stability, loss, erc : str, optional
        The parts to put into the statement, as in `bounds.compose`.
    corrected : bool
        Take the statement's correction instead.
    status : str, optional
        List only the statements with this status.
    search : str, optional
        List only the statements that have all of these words in their id, title or source.
    machine_checked : bool
        List only the statements of which Coq has checked something.
    table, rates_in : optional
        Make a table in this format, ``"latex"`` or ``"markdown"``, as `bounds.table` does.
    definitions : dict, optional
        Theorems from `bounds.define`, by the names that then serve as ids.

    Examples
    --------
    >>> formula("li2014.theorem10", at={"T": 8, "R": 1, "s": 2}, solve_for="N", target=0.1).solution
    100
    """
    asked: dict[str, Any] = {
        "at": dict(at or {}),
        "solve_for": solve_for,
        "target": target,
        "order": order,
    }
    asked |= {"env": env, "symbols": dict(symbols or {}), "stability": stability, "loss": loss}
    asked["erc"] = erc
    options: dict[str, Any] = {"id": id, **asked, "corrected": corrected}
    options |= {"normalisation": normalisation, "status": status, "search": search}
    options["machine_checked"] = machine_checked
    own = dict(definitions or {})
    if machine_checked and (id is not None or table is not None):
        raise InputError(
            "--machine-checked narrows the list, so it cannot go with an id or a table"
        )
    if table is not None:
        return _table(options | {"table": table, "rates_in": list(rates_in)}, own)
    if rates_in or not isinstance(id, str | None):
        raise InputError("several ids, and rates in several symbols, need a table (--table)")
    if id is None:
        if corrected or any(asked.values()):
            raise InputError("name a statement; the catalogue lists their ids")
        if status not in (None, *bounds.Status):
            raise InputError(f"the status must be one of {', '.join(bounds.Status)}, not {status}")
        listed = (c for c in (*bounds.catalog(), *own.values()) if status in (None, c.status))
        if machine_checked:
            listed = (claim for claim in listed if claim.machine_checked)
        found = (claim for claim in listed if _matches(claim, search or ""))
        return FormulaResult(options=options, claims=tuple(map(_entry, found)))
    if search is not None:
        raise InputError("a search narrows the list, so it cannot go with an id")
    if status is not None:
        raise InputError("a status narrows the list, so it cannot go with an id")
    if (solve_for is None) != (target is None):
        raise InputError("solving needs both the keyword to solve for and the target")

    try:
        claim = _statement(id, stability, loss, erc, corrected, normalisation, own)
        options["defined"] = any(name in own for name in (id, stability, loss, erc))
        options |= _in_keywords(claim, options)
        answers = _answers(
            claim, options["at"], options["solve_for"], target, options["order"], options["symbols"]
        )
        # An answer has already warned if the statement is not proved where it was asked.
        latex = (_quiet(claim) if answers else claim).latex(symbols=symbols, env=env)
        bibtex = _quiet(claim).bibtex()
    except bounds.InputError as error:
        raise InputError(str(error)) from error
    return FormulaResult(
        options=options,
        claims=(_entry(claim),),
        id=claim.id,
        status=str(claim.status),
        source=claim.source,
        latex=latex,
        bibtex=bibtex,
        description=(*internal.describe(claim), *_left_at_zero(claim, options)),
        **answers,
    )


def _matches(claim: bounds.Claim, words: str) -> bool:
    text = f"{claim.id} {claim.title} {claim.source}".casefold()
    return all(word in text for word in words.casefold().split())


def _left_at_zero(claim: Any, options: dict[str, Any]) -> list[tuple[str, str]]:
    """The line that keeps a bound on the gap from being read as one on the risk."""
    unknowns = {options["solve_for"], options["order"]} - {None}
    if not unknowns or "R_emp" in {*unknowns, *options["at"]}:
        return []
    if "R_emp" not in (variable.name for variable in claim.variables):
        return []
    return [("taken as 0", "R_emp, so the answers speak of the gap and not of the risk")]


def _table(options: dict[str, Any], own: Mapping[str, bounds.Bound]) -> FormulaResult:
    ids = [options["id"]] if isinstance(options["id"], str) else list(options["id"] or own)
    others = ("solve_for", "target", "order", "env", "stability", "loss", "erc", "status", "search")
    if given := [name for name in others if options[name] is not None]:
        raise InputError(f"a table cannot go with {', '.join(given)}")
    try:
        claims = [
            _statement(id, None, None, None, options["corrected"], options["normalisation"], own)
            for id in ids
        ]
        asked = {name: options[name] for name in ("rates_in", "symbols", "at", "normalisation")}
        text = bounds.table(claims, format=options["table"], **asked)
    except bounds.InputError as error:
        raise InputError(str(error)) from error
    bibtex = "\n".join(dict.fromkeys(_quiet(claim).bibtex() for claim in claims))
    entries = tuple(map(_entry, claims))
    return FormulaResult(options=options | {"id": ids}, claims=entries, table=text, bibtex=bibtex)


def _quiet(claim: bounds.Claim) -> bounds.Claim:
    """A copy that exports without a warning. A filter would silence every thread."""
    copy = dataclasses.replace(claim)
    object.__setattr__(copy, "_warn", lambda status: None)
    return copy


def _entry(claim: bounds.Claim) -> Entry:
    checked = internal.checked_summary(claim)
    return Entry(claim.id, str(claim.status), claim.title, claim.correction, checked)


def _in_keywords(claim: Any, options: dict[str, Any]) -> dict[str, Any]:
    """The options that name a variable, with the user's symbols read as keywords."""
    keywords = {symbol: name for name, symbol in options["symbols"].items()}
    keywords |= {name: name for name in internal.keywords(claim)}
    at = {keywords.get(name, name): x for name, x in options["at"].items()}
    if len(at) < len(options["at"]):
        raise InputError("a value is given twice, for a keyword and for its symbol")
    return {"at": at} | {k: keywords.get(options[k], options[k]) for k in ("solve_for", "order")}


def _written(rate: "sympy.Expr", symbols: Mapping[str, str]) -> str:
    import sympy

    grouped = {name: f"({x})" if "^" in str(x) else str(x) for name, x in symbols.items()}
    return str(rate.xreplace({sympy.Symbol(a): sympy.Symbol(b) for a, b in grouped.items()}))


def _has_every_value(bound: bounds.Bound, point: Mapping[str, float]) -> bool:
    return all(v.name in point or v.default is not None for v in bound.variables)


def _answers(
    claim: Any,
    point: dict[str, float],
    name: str | None,
    target: float | None,
    order: str | None,
    symbols: Mapping[str, str],
) -> dict[str, Any]:
    answers: dict[str, Any] = {}
    if (point or name or order) and not isinstance(claim, bounds.Bound):
        raise InputError(f"{claim.id} is a statement with no formula to evaluate")
    if order:
        others = {key: x for key, x in point.items() if key != order}
        answers["order"] = _written(claim.order(order, **others), symbols)
    if name:
        answers["solution"] = claim.solve_for(name, target=target, **point)
        point = _solved(claim, point, name, answers["solution"])
        answers["value"] = claim.evaluate(**point)
    elif point and (not order or _has_every_value(claim, point)):
        answers["value"] = claim(**point)
    if "value" in answers:
        internal.refuse_overflow(claim, point)
        answers["status_at"] = str(claim.status_at(**point))
    return answers
