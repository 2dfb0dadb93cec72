"""The catalogue: the papers' statements, joined with lookup, export, solving and warnings."""

import dataclasses
import difflib
import functools
import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ._analysis.normalise import without_factor_two
from ._analysis.solve import solve
from ._checked import machine_checks
from ._checked.check import MachineCheck
from ._claims.inequality import Inequality
from ._claims.paper import Paper
from ._claims.statement import Statement, Status
from ._claims.variables import CLASS_SCOPE
from ._export.markup import export, inequality, markdown
from ._language.errors import InputError, RangeError, UnprovedWarning
from ._papers import PAPERS

if TYPE_CHECKING:
    import sympy

_ORDER = np.array(list(Status), dtype=object)


@dataclasses.dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Claim(Statement):
    """A statement of the catalogue. `bounds.get` and `bounds.catalog` return them.

    The constructors of claims, bounds and their parts are not public.

    Attributes
    ----------
    id : str
        As ``"li2014.theorem10"``. Results of this project start with ``mtlbounds.``.
    label : str
        Its name in its source, as ``"Theorem 10"``.
    title : str
        What it is about.
    statement : str
        What it says, as LaTeX for math mode.
    assumptions : tuple of str
        Its hypotheses, as sentences with LaTeX between dollar signs.
    status : Status
        The worst status over its range. Open unless it is stated.
    note : str
        What is wrong with it, or how sharp it is.
    correction : str or None
        The id of the repaired or sharper replacement.
    counterexamples, sharpness : tuple of str
        The ids of the examples that break it, and of those that show how sharp it is.
    declared_proved : bool
        Whether the author of a theorem made by `define` says that it is proved. Its status is
        open all the same.
    """

    # The correction of a composed or rescaled claim. The catalogue does not list it.
    _replacement: "Claim | None" = None

    @property
    def _paper(self) -> Paper | None:
        return PAPERS.get(self.id.partition(".")[0])

    @property
    def source(self) -> str:
        """Where it is stated, as ``"Li (2014), Theorem 10"``."""
        return f"{self._paper.citation.short}, {self.label}" if self._paper else self.label

    @property
    def corrected(self) -> Any:
        """The repaired or sharper replacement, or None. That of a `Bound` is a `Bound`."""
        if self._replacement is not None:
            return self._replacement
        return get(self.correction) if self.correction else None

    @property
    def machine_checked(self) -> tuple[MachineCheck, ...]:
        """What the proof assistant Coq has checked of it, range by range; empty if nothing.

        Examples
        --------
        >>> import bounds
        >>> [check.status for check in bounds.get("li2014.theorem9").machine_checked]
        ['proved']
        """
        return machine_checks(self)

    def bibtex(self) -> str:
        """The BibTeX entry of its source. Warns if the statement is not proved.

        Examples
        --------
        >>> import bounds
        >>> bounds.get("li2014.theorem13").bibtex().splitlines()[0]
        '@phdthesis{li2014,'
        """
        if (paper := self._paper) is None:
            raise InputError(f"{self.id} is not from a source of the catalogue")
        self._warn(self.status)
        fields = "".join(f"  {key} = {{{text}}},\n" for key, text in paper.citation.fields.items())
        return f"@{paper.citation.kind}{{{paper.key},\n{fields}}}"

    def latex(self, *, symbols: Mapping[str, str] | None = None, env: str | None = None) -> str:
        r"""The statement as LaTeX that needs only amsmath. Warns if it is not proved.

        Parameters
        ----------
        symbols : dict, optional
            Your own notation, as ``{"T": "K", "N": "n"}``. A symbol that the statement already
            uses for something else is an `InputError`.
        env : str, optional
            None gives the formula with the meaning of each symbol, for math mode, and
            ``"equation"`` the same as a display and a paragraph. ``"inline"`` gives the inequality
            alone, for a text that has defined the symbols, and
            ``"theorem"``, ``"lemma"``, ``"proposition"`` or ``"corollary"`` the whole statement
            with its hypotheses, its definitions and, unless it is proved, its status.

        Examples
        --------
        >>> import bounds
        >>> print(bounds.get("zhang2015.theorem5").latex(symbols={"m": "T"}, env="inline"))
        \tau \le \frac{2 \kappa^{2} \sigma^{2} T}{\beta n_0}
        """
        text = export(self, symbols or {}, env)
        self._warn(self.status)
        return text

    def _warn(self, status: Status, where: str = "", *, stacklevel: int = 3) -> None:
        if status != Status.PROVED:
            # The correction of a derived claim has no id that `get` knows.
            how = " (its attribute corrected, or --corrected)" if self._replacement else ""
            message = self._verdict(status, where, how=how)
            warnings.warn(message, UnprovedWarning, stacklevel=stacklevel)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}: {self.title} ({self.status})>"

    def _repr_markdown_(self) -> str:
        return markdown(self)

    def __reduce_ex__(self, protocol: Any) -> Any:
        # A claim of the catalogue is pickled as its id, so that it stays one object.
        if _entries().get(self.id) is self:
            return get, (self.id,)
        return super().__reduce_ex__(protocol)


@dataclasses.dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Bound(Inequality, Claim):
    """A claim of the form ``quantity <= formula``. Call it with keywords to get the number.

    Attributes
    ----------
    cases : tuple of Case
        Its branches. The first whose condition holds gives the value.
    quantity : str
        What it bounds. ``"erc_s"`` is the ERC of F_s (one kernel, whatever M is passed) and
        ``"erc_sr"`` that of F_{s,r}; `define` lists the other classes. There are also
        ``"stability"``, ``"loss"``, ``"risk"``, ``"error"`` and so on.
    variables : tuple of Variable
        The keywords that it needs.
    model : str or None
        The learning problem that a stability coefficient or a loss bound belongs to.
    normalisation : str
        The factor in the definition of the ERC: Li's ``"2/n"``, or ``"1/n"``.

    Examples
    --------
    >>> import bounds
    >>> b = bounds.get("li2014.theorem10")
    >>> round(b(T=8, N=100, R=1, s=2), 12)
    0.1
    >>> b.status, b.status_at(T=8, s=1), b.status_at(T=2, s=1)
    ('refuted', 'proved', 'refuted')
    """

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "statement", inequality(self))

    @property
    def expr(self) -> "sympy.Expr":
        """The formula in sympy, in plain symbols named as the keywords, with no abbreviation."""
        from ._analysis.symbolic import expression

        return expression(self.cases)

    def __call__(self, /, **values: Any) -> Any:
        """The value as printed, for floats or arrays. Warns where it is not proved."""
        value = self.evaluate(**values)
        self._warn_at(values)
        return value

    def evaluate(self, /, **values: Any) -> Any:
        """The value, without the warning. Outside the statement's range it raises `RangeError`.

        An overflow that would make the value too small, or leave none, is an `InputError`.
        """
        point, shape = self._read(values, self.variables)
        try:
            result = np.broadcast_to(self._value(point, over="raise"), shape)
        except FloatingPointError:
            result = np.broadcast_to(self._value(point), shape)
            for at in np.argwhere(result != np.inf):
                self._refuse_overflow({a: np.broadcast_to(point[a], shape)[*at] for a in values})
        if (undefined := np.isnan(result)).any():
            index = tuple(np.argwhere(undefined)[0])
            raise self._outside({a: np.broadcast_to(point[a], shape)[index] for a in values})
        return result.copy() if shape else float(result)

    def applies(self, /, **values: Any) -> Any:
        """Whether a point is in the statement's range; an array of those for arrays.

        With keywords left out: whether the given ones leave it possible.
        """
        point, shape = self._read(values, ())
        inside = np.broadcast_to(self._rank(point) >= 0, shape)
        return inside.copy() if shape else bool(inside)

    def status_at(self, /, **values: Any) -> Any:
        """The status at a point; an array of those for arrays.

        With keywords left out: the worst status that the given ones leave possible. A statement
        is refuted at a point if it fails there for some sample, of whatever size.
        """
        point, shape = self._read(values, ())
        rank = np.broadcast_to(self._rank(point), shape)
        if (rank < 0).any():
            index = tuple(np.argwhere(rank < 0)[0])
            raise self._outside({a: np.broadcast_to(point[a], shape)[index] for a in values})
        return _ORDER[rank]

    def solve_for(self, name: str, /, *, target: float, **values: float) -> float:
        """The value of one keyword at which the bound meets `target`.

        That is the least value with bound <= target if the bound falls with the keyword, and the
        greatest if it rises; the least if it falls to the target and rises again. Counts and
        sample sizes come back as whole numbers. The empirical loss is 0 unless given, so that
        `target` is then the gap. Warns if the bound is not proved at the answer.

        Examples
        --------
        >>> import bounds
        >>> bounds.get("li2014.theorem10").solve_for("N", target=0.1, T=8, R=1, s=2)
        100
        """
        answer = solve(self, name, target, values)
        self._refuse_overflow({**values, name: answer})
        self._warn_at({**values, name: answer})
        return answer

    def order(self, name: str, /, **values: float) -> "sympy.Expr":
        """The rate, up to a constant factor, as one keyword grows and the others stay fixed.

        Keywords that are left out stand for any value inside their range, the ends excluded. The
        empirical loss is 0 unless given. Warns unless the bound is proved for all such values.

        Examples
        --------
        >>> import bounds
        >>> bounds.get("mtlbounds.li_theorem10").order("T", s=1)
        sqrt(log(T))/T
        """
        from ._analysis.order import order

        rate = order(self, name, values)
        self._warn_at({**values, name: 1e100})
        return rate

    def normalised(self, normalisation: str) -> "Bound":
        """The same bound for the ERC defined with the factor ``"1/n"``, or with Li's ``"2/n"``.

        Examples
        --------
        >>> import bounds
        >>> bounds.get("mtlbounds.li_theorem10").normalised("1/n")(T=1, N=100, R=1, s=2)
        0.1
        """
        if normalisation not in ("1/n", "2/n"):
            raise InputError(f"the normalisation must be '1/n' or '2/n', not {normalisation!r}")
        if normalisation == self.normalisation:
            return self
        changes = without_factor_two(self)
        if not changes:
            return self
        if normalisation == "2/n":
            return get(self.id.removesuffix(" (1/n)"))
        corrected = self.corrected and self.corrected.normalised(normalisation)
        return dataclasses.replace(self, **changes, _replacement=corrected)

    def latex(
        self,
        *,
        symbols: Mapping[str, str] | None = None,
        env: str | None = None,
        normalisation: str | None = None,
    ) -> str:
        """As `Claim.latex`; `normalisation` is that of `normalised`."""
        bound = self if normalisation is None else self.normalised(normalisation)
        text = export(bound, symbols or {}, env)
        self._warn(self.status)
        return text

    def _warn_at(self, values: Mapping[str, Any]) -> None:
        if self.status != Status.PROVED:
            rank = np.max(self._rank(self._read(values, ())[0]), initial=0)
            self._warn(_ORDER[rank], " at these values", stacklevel=4)

    def _outside(self, point: Mapping[str, float]) -> InputError:
        at = ", ".join(f"{name}={value:g}" for name, value in point.items())
        if self.applies(**point):
            return InputError(f"{self.id} has no value at {at}")
        covered = ", or ".join(case.condition for case in self.cases)
        return RangeError(
            f"{self.id} says nothing at {at}: it covers {covered}.{self._instead(point)}"
        )

    def _instead(self, point: Mapping[str, float]) -> str:
        """A sentence that names the proved bounds on the same quantity that cover the point."""
        available = {v for v in self._scope if v.name in point} | set(self.variables)
        others = [
            other.id
            for other in catalog()
            if isinstance(other, Bound)
            and other.status == Status.PROVED
            and other.quantity == self.quantity
            and other.model == self.model
            and other._scope == self._scope
            and set(other.variables) <= available
            and other._surely_applies(point)
        ]
        return f" Proved there: {', '.join(others)}." if others else ""


@functools.cache
def _entries() -> Mapping[str, Claim]:
    entries = {}
    for paper in PAPERS.values():
        for stated in paper.claims:
            fields = {f.name: getattr(stated, f.name) for f in dataclasses.fields(stated)}
            fields["_scope"] = stated._scope or paper.scope
            claim_type = Bound if isinstance(stated, Inequality) else Claim
            entries[stated.id] = claim_type(**fields)
    return entries


def catalog() -> tuple[Claim, ...]:
    """Every claim: paper by paper, and then those of this project.

    Examples
    --------
    >>> "zhang2015.theorem7" in [claim.id for claim in catalog() if claim.status == "refuted"]
    True
    """
    return tuple(_entries().values())


def get(id: str) -> Any:
    """The claim with this id; a `Bound` if it has a formula.

    Examples
    --------
    >>> get("li2014.theorem10").corrected.id
    'mtlbounds.li_theorem10'
    """
    if isinstance(id, str) and id in _entries():
        return _entries()[id]
    close = [known for known in _entries() if known.endswith(f".{id}")]
    close = close or difflib.get_close_matches(str(id), _entries())
    hint = f"; the nearest are {', '.join(close)}" if close else ""
    raise InputError(f"the catalogue has no statement {id!r}{hint}")


def erc_bounds(*, M: int = 1) -> tuple[Bound, ...]:
    """The closed-form bounds on the ERC of F_s (`M` = 1) or F_{s,r} (`M` > 1) when k(x, x) <= 1.

    Each accepts T, N, M, R, s and r. Printed ones come first; special cases are left out.

    Examples
    --------
    >>> [bound.id for bound in erc_bounds(M=1)]
    ['li2014.theorem10', 'mtlbounds.li_theorem10', 'mtlbounds.trace']
    """
    quantity = "erc_s" if M == 1 else "erc_sr"
    return tuple(
        bound
        for bound in catalog()
        if isinstance(bound, Bound) and (bound.quantity == quantity or bound._also_one_kernel)
        if not bound._special_case and set(bound.variables) <= set(CLASS_SCOPE)
    )
