"""Computer-algebra proofs about formulas: which is smaller, and which way one moves."""

import dataclasses
import math
import warnings
from collections.abc import Callable, Mapping
from numbers import Real

from .._claims.variables import read
from .._language.errors import InputError, UnprovedWarning
from .._prover.clock import OutOfTime, time_limit
from .._prover.question import Point, later
from .._prover.terms import Unsupported
from .question import Asked, Given, ask
from .text import Condition

Witness = dict[str, float | tuple[float, float]]


@dataclasses.dataclass(frozen=True)
class Verdict:
    """The answer of the prover. It is true in an ``if`` only when the claim is proved.

    Attributes
    ----------
    status : str
        ``"proved"``, ``"refuted"`` or ``"undecided"``.
    reason : str
        A sentence: on which set the claim is proved, where it fails, or what stopped the prover.
    witness : dict or None
        If it is refuted, values of our keywords at which ball arithmetic confirms that. For
        `prove_monotone`, the variable has a pair: the smaller value and the larger.
    """

    status: str
    reason: str
    witness: Witness | None = None

    def __bool__(self) -> bool:
        return self.status == "proved"


def prove_at_most(
    a: Given, b: Given, *, where: str | Condition | None = None, seconds: float = 10
) -> Verdict:
    """Prove or refute a <= b, on the whole range in which both apply.

    It compares the two formulas. Whether either is a true bound is another matter.

    Parameters
    ----------
    a, b : Bound or str
        A bound, its id, or text in the grammar of `Formula`. Text may use the symbols of the other
        formula, of Li's bounds or of Zhang's, and each has its range there.
    where : str, optional
        A further condition. A parameter of yours stays at its default unless this names it.
    seconds : float
        The time after which the answer is "undecided".

    Examples
    --------
    >>> prove_at_most("mtlbounds.li_corollary1", "li2014.theorem13").status
    'proved'
    >>> prove_at_most("T^2", "2^T").witness
    {'T': 3.0}
    """
    from .._prover import decide

    asked = ask([a, b], where)
    return _verdict(asked, lambda: decide.at_most(asked.question), seconds)


def prove_monotone(
    a: Given,
    name: str,
    *,
    direction: str = "rising",
    where: str | Condition | None = None,
    seconds: float = 10,
) -> Verdict:
    """Prove or refute that a formula never falls, or never rises, as one keyword grows.

    The claim is about any two points of the range that differ in this keyword alone. A keyword that
    the formula lacks may follow it by an equation, as in ``N_all == T*N``.

    Parameters
    ----------
    a, where, seconds
        As in `prove_at_most`.
    name : str
        The keyword.
    direction : str
        ``"rising"`` or ``"falling"``. A constant is both.

    Examples
    --------
    >>> prove_monotone("mtlbounds.li_theorem10", "s").status
    'proved'
    >>> prove_monotone("log(T)/T", "T", direction="falling").witness
    {'T': (1.0, 2.0)}
    """
    from .._prover import decide, goals

    if direction not in ("rising", "falling"):
        raise InputError(f"the direction must be rising or falling, not {direction!r}")
    asked = ask([a], where, [_keyword(name)])
    sign = 1 if direction == "rising" else -1
    trend = goals.Trend(asked.question, asked.renames.get(name, name), sign)
    return _verdict(asked, lambda: decide.monotone(trend), seconds)


def where_less(
    a: Given, b: Given, *, over: str, at: Mapping[str, float] | None = None, seconds: float = 10
) -> list[tuple[float, float]]:
    """The intervals of one keyword on which both formulas apply and a < b is proved.

    The claim holds strictly between the ends, and for whole numbers at the ends too. Ends are good
    to about six digits. Nothing is claimed outside: a scan proposes the intervals, and can miss a
    narrow one. It warns if it proposed one that it could not prove, or if the answer depends on
    keywords that `at` leaves out.

    Parameters
    ----------
    a, b, seconds
        As in `prove_at_most`.
    over : str
        The keyword.
    at : dict, optional
        Values of the other keywords. The claim holds for all values of those that are left out.

    Examples
    --------
    >>> where_less("2^T", "T^3", over="T")
    [(2.0, 9.0)]
    """
    from .._prover import crossings, intervals

    at = dict(at or {})
    asked = ask([a, b], None, [_keyword(over), *map(_keyword, at)])
    # `ask` takes the user's letters, and its question has our keywords.
    letters = {asked.renames.get(name, name): name for name in (over, *at)}
    over = asked.renames.get(over, over)
    at = {asked.renames.get(name, name): value for name, value in at.items()}
    if over in at:
        raise InputError(f"{over} is the keyword that moves, so leave it out of at")
    values, shape = read(at, asked.question.variables.values(), required=(), owner="where_less")
    if shape:
        raise InputError("at takes single numbers, not arrays")
    fixed = " and ".join(f"{letters[name]} == {float(values[name])!r}" for name in at)
    question = ask([a, b], fixed, [letters[over]]).question
    found = []
    try:
        with time_limit(_checked(seconds)), intervals.precision():
            for interval in crossings.where_less(question, over, seconds):
                found.append(interval)
    except OutOfTime:
        found.append(None)
    if None in found:
        free = ", ".join(name for name in question.variables if name not in (over, *at))
        advice = f"give values for {free} in at" if free else "the prover left the rest open"
        message = f"a < b may hold on more than these intervals of {over}; {advice}."
        warnings.warn(message, UnprovedWarning, stacklevel=2)
    return [interval for interval in found if interval is not None]


def _keyword(name: str) -> str:
    if not isinstance(name, str):
        raise InputError(f"a keyword must be text, such as 's', not {name!r}")
    return name


def _checked(seconds: float) -> float:
    if not isinstance(seconds, Real) or not 0 < seconds < math.inf:
        raise InputError(f"seconds must be a positive number, not {seconds!r}")
    return float(seconds)


def _verdict(asked: Asked, attempt: Callable[[], None], seconds: float) -> Verdict:
    from .._prover import decide, intervals

    try:
        with time_limit(_checked(seconds)), intervals.precision():
            attempt()
    except decide.Refuted as refuted:
        witness = _witness(refuted.point)
        at = ", ".join(f"{name} = {_written(value)}" for name, value in witness.items())
        reason = f"It fails{f' at {at}' if at else ''}, as ball arithmetic confirms."
        return Verdict("refuted", reason, witness)
    except OutOfTime:
        return Verdict("undecided", f"The time limit of {seconds:g} seconds has passed.")
    except RecursionError:
        return Verdict("undecided", "It is undecided: the formulas nest too deeply.")
    except Unsupported as problem:
        return Verdict("undecided", f"It is undecided: {problem}.")
    return Verdict("proved", f"A computer-algebra proof shows it {asked.domain}.")


def _witness(point: Point) -> Witness:
    """The point, with the two values of a variable that moves as a pair."""
    second = {later(name) for name in point}
    return {
        name: (x, point[later(name)]) if later(name) in point else x
        for name, x in point.items()
        if name not in second
    }


def _written(value: float | tuple[float, float]) -> str:
    if isinstance(value, tuple):
        return " and then ".join(map(_written, value))
    return repr(value).removesuffix(".0")
