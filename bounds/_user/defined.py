"""A user's theorem: a `Bound` in the user's symbols, which also takes our keywords."""

import ast
import dataclasses
import functools
import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from .._catalog import Bound
from .._claims.case import Case, Definitions
from .._claims.hypotheses import ERC, HALF_ERC
from .._claims.settings import SETTINGS
from .._claims.statement import Status
from .._claims.variables import Variable, defaults
from .._export.escape import for_latex
from .._export.markup import export, markdown
from .._export.typeset import symbol
from .._language import numeric
from .._language.errors import InputError
from .._language.grammar import substitute, tree
from .text import with_limits


class ParameterSentence(str):
    """A sentence among the assumptions that only gives the default of a parameter."""


@dataclasses.dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class WithUserText(Bound):
    """A bound with a user's formula in it, which may read inf / inf or have no real value."""

    def _value(self, point: numeric.Values, over: Any = "ignore") -> Any:
        exponents = [v.name for v in self._scope if v.ends[1] == "]" and v.high == np.inf]
        with np.errstate(all="ignore"):
            value = with_limits(lambda at: Bound._value(self, at, over), exponents)(point)
            # `with_limits` may fill in a value outside the bound's range, where it must be NaN.
            return np.where(Bound._rank(self, point) >= 0, value, np.nan)

    def _rank(self, point: numeric.Values) -> Any:
        """Where the formula has no real value, the theorem says nothing."""
        undefined = np.isnan(self._value(point))
        for variable in self.variables:
            undefined = undefined & ~np.isnan(point[variable.name])
        return np.where(undefined, -1, super()._rank(point))

    def _outside(self, point: Mapping[str, float]) -> InputError:
        if (super()._rank(self._read(point, ())[0]) < 0).any():
            return super()._outside(point)
        at = ", ".join(f"{name}={value:g}" for name, value in point.items())
        return InputError(f"{self.id} has no value at {at}")

    def __repr__(self) -> str:
        return f"<Bound {self.id}: {self.title} ({self._status_text})>"


@dataclasses.dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Defined(WithUserText):
    """What `define` returns. No region of it is ever proved, whatever its author declares."""

    citation: str = ""
    _symbols: Definitions = ()  # each of the user's symbols, as a formula in ours

    @property
    def source(self) -> str:
        return ", ".join(filter(None, [self.citation, self.label]))

    def bibtex(self) -> str:
        self._warn(self.status)
        fields = {"key": self.id, "title": self.title, "note": self.citation}
        # BibTeX counts braces even after a backslash.
        braces = {r"\{": r"\textbraceleft{}", r"\}": r"\textbraceright{}"}
        lines = "".join(f"  {a} = {{{for_latex(b)}}},\n" for a, b in fields.items() if b)
        for brace, command in braces.items():
            lines = lines.replace(brace, command)
        key = re.split(r"[ (]", self.id)[0]
        return f"@misc{{{key},\n{lines}}}"

    def latex(
        self,
        *,
        symbols: Mapping[str, str] | None = None,
        env: str | None = None,
        normalisation: str | None = None,
    ) -> str:
        renames = self._renames
        notation = {ours: symbol(user_name) for user_name, ours in renames.items()}
        notation |= {renames.get(str(name), name): x for name, x in (symbols or {}).items()}
        shown = self._rewritten(renames).normalised(normalisation or self.normalisation)
        text = export(shown, notation, env)
        self._warn(self.status)
        return text

    def normalised(self, normalisation: str) -> Bound:
        of_complexities = [a for a, text in self._symbols if _needs(text) & {"erc", "rc"}]
        if of_complexities and normalisation != self.normalisation:
            return self._rewritten(of_complexities, keep=True).normalised(normalisation)
        if (self.normalisation, normalisation) != ("1/n", "2/n"):
            return super().normalised(normalisation)
        return dataclasses.replace(
            self,
            id=self.id.removesuffix(" (1/n)"),
            normalisation="2/n",
            cases=tuple(map(self._with_factor_two, self.cases)),
            assumptions=tuple(ERC if a == HALF_ERC else a for a in self.assumptions),
        )

    def _with_factor_two(self, case: Case) -> Case:
        if self.quantity in SETTINGS:
            return dataclasses.replace(case, formula=f"2*({case.formula})")
        return rewritten(case, {"erc": tree("erc/2"), "rc": tree("rc/2")})

    def solve_for(self, name: str, /, *, target: float, **values: float) -> float:
        bound, values = self._with_keyword(name, values)
        return Bound.solve_for(bound, name, target=target, **values)

    def order(self, name: str, /, **values: float) -> Any:
        bound, values = self._with_keyword(name, values)
        return Bound.order(bound, name, **values)

    def _with_keyword(self, name: str, values: Mapping[str, Any]) -> tuple[Bound, dict[str, Any]]:
        """The form of the bound in which `name` is a keyword, and the values for that form."""
        in_a_definition = any(name in _needs(text) for _, text in self._symbols)
        is_keyword = any(variable.name == name for variable in self.variables)
        if is_keyword or not in_a_definition:
            return self, self._translated(values)
        inlined = [a for a, text in self._symbols if name in _needs(text) or a not in values]
        bound = self._rewritten(inlined, keep=True)
        return bound, bound._translated(values)

    @property
    def _renames(self) -> dict[str, str]:
        """The user's symbols that are just another letter for one of ours."""
        ours = {variable.name for variable in self._scope}
        return {user_name: text for user_name, text in self._symbols if text in ours}

    def _rewritten(self, inlined: Iterable[str], *, keep: bool = False) -> "Defined":
        """The bound with the user's symbols in `inlined` replaced by their definitions.

        The other symbols stay keywords if `keep` is true, and otherwise become abbreviations.
        """
        table = {a: tree(text) for a, text in self._symbols if a in inlined}
        rest = tuple(pair for pair in self._symbols if pair[0] not in table)
        removed = table if keep else dict(self._symbols)

        def case(old: Case) -> Case:
            definitions = old.definitions if keep else (*rest, *old.definitions)
            return dataclasses.replace(rewritten(old, table), definitions=definitions)

        return dataclasses.replace(
            self,
            cases=tuple(map(case, self.cases)),
            _scope=tuple(variable for variable in self._scope if variable.name not in removed),
            _symbols=rest if keep else (),
        )

    @functools.cached_property
    def _ours(self) -> Bound:
        return self._rewritten(dict(self._symbols)).normalised("2/n")

    def _translated(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """The values, and those of the user's symbols that follow from ours."""
        point = numeric.with_conjugates(super()._read(values, ())[0])
        values = dict(values)
        for name, text in self._symbols:
            if _needs(text) <= values.keys():
                with np.errstate(all="ignore"):
                    implied = with_limits(numeric.formula(text))(point)
                if name in values and not np.allclose(point[name], implied, rtol=1e-12, atol=0):
                    raise InputError(f"{name} is {text}, and the values given for them disagree")
                values.setdefault(name, implied)
        return values

    def _read(
        self, values: Mapping[str, Any], required: Iterable[Variable]
    ) -> tuple[dict[str, Any], tuple[int, ...]]:
        return super()._read(self._translated(values) if self._symbols else values, required)

    def _verdict(self, status: Status, where: str = "", *, how: str = "") -> str:
        if self.declared_proved:
            return f"{self.id} is declared proved by its author; mtlbounds has not checked that."
        if status != Status.OPEN:  # it was composed with a part that is worse
            return super()._verdict(status, where, how=how)
        return f"{self.id} is open (no proof is on record){where}."

    def _warn(self, status: Status, where: str = "", *, stacklevel: int = 3) -> None:
        if not self.declared_proved:
            super()._warn(status, where, stacklevel=stacklevel + 1)

    def _repr_markdown_(self) -> str:
        return markdown(self._rewritten(()))


def _needs(text: str) -> set[str]:
    return Case(text)._names(with_condition=False)


def rewritten(case: Case, table: Mapping[str, ast.expr]) -> Case:
    """The case with some symbols of its formula and its condition replaced."""
    formula = ast.unparse(substitute(tree(case.formula), table))
    condition = case.condition
    if condition:
        condition = ast.unparse(substitute(tree(condition, condition=True), table))
    return dataclasses.replace(case, formula=formula, condition=condition)


def with_our_keywords(bound: Bound) -> Bound:
    """A user's theorem with our keywords, its parameters and Li's factor 2; any other as it is."""
    return bound._ours if isinstance(bound, Defined) else bound


def in_our_symbols(bound: Bound) -> Bound:
    """As `with_our_keywords`, with each of the user's parameters held at its default."""
    bound = with_our_keywords(bound)
    held = tuple((name, repr(value)) for name, value in defaults(bound._scope).items())
    if not held:
        return bound
    return dataclasses.replace(
        bound,
        cases=tuple(
            dataclasses.replace(case, definitions=(*held, *case.definitions))
            for case in bound.cases
        ),
        assumptions=tuple(a for a in bound.assumptions if not isinstance(a, ParameterSentence)),
        _scope=tuple(variable for variable in bound._scope if variable.default is None),
    )
