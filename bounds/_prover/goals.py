"""A question as a list of goals: claims about terms on cells, which together imply it."""

import ast
import dataclasses
import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from .._claims.variables import Variable
from .._language.grammar import substitute
from . import terms
from .calculus import Infinite, Value, derivative
from .cells import Cell, Side
from .pieces import Piece, pieces
from .question import Piecewise, Question, compare, later, symbols
from .reading import NoValue, Reader, explore
from .terms import Term, Unsupported

Cuts = Mapping[str, set[int]]  # for whole variables, as in `pieces`


class Goal(NamedTuple):
    """A claim on a cell, and the variables' values there. A problem says why the claim is false."""

    claim: Side
    cell: Cell
    point: Mapping[str, Value]
    problem: str = ""


_TRUE = Side(terms.ONE)
_FALSE = Side(-terms.ONE)


class NotSmooth(Unsupported):
    """The formula may jump, or have a gap, as the variable moves."""


def _pieces(question: Question, cuts: Cuts) -> dict[str, list[Piece]]:
    """The pieces of each variable, without those that a condition on it alone rules out."""
    found = {}
    for name, variable in question.variables.items():
        own = [condition for condition in question.conditions if symbols([condition]) == {name}]
        every = pieces(variable, question.nodes, cuts.get(name, ()))
        found[name] = [piece for piece in every if _may_meet(_reader({name: piece}), own)]
    return found


def _may_meet(start: Reader, conditions: Sequence[ast.expr]) -> bool:
    try:
        return any(met for _, met in explore(start, lambda reader: reader.all_true(conditions)))
    except NoValue:
        return True


def _reader(chosen: Mapping[str, Piece]) -> Reader:
    sides = [side for piece in chosen.values() for side in piece.sides]
    return Reader({name: piece.value for name, piece in chosen.items()}, Cell().where(*sides))


def _choices(options: Mapping[str, Sequence[Piece]]) -> Iterator[dict[str, Piece]]:
    for chosen in itertools.product(*options.values()):
        yield dict(zip(options, chosen, strict=True))


def comparison(question: Question, reader: Reader) -> Side | None:
    """What the question claims on the reader's cell; None if that lies outside its domain."""
    if not reader.all_true(question.conditions):
        return None
    if not reader.all_true(question.required):
        return _FALSE
    left_case = reader.case(question.left)
    right_case = left_case and reader.case(question.right)
    if left_case is None or right_case is None:
        return None
    left = reader.value(left_case)
    right = reader.value(right_case)
    if isinstance(left, Term) and isinstance(right, Term):
        return Side(right - left, question.strict)
    true = reader.exceeds(right, left) if question.strict else not reader.exceeds(left, right)
    return _TRUE if true else _FALSE


def at_most(question: Question, cuts: Cuts) -> Iterator[Goal]:
    """The goals of a question."""

    def goal(reader: Reader) -> Goal | None:
        try:
            claim = comparison(question, reader)
        except NoValue as error:
            return Goal(_FALSE, reader.cell, reader.point, str(error))
        return claim and Goal(claim, reader.cell, reader.point)

    for chosen in _choices(_pieces(question, cuts)):
        yield from (found for _, found in explore(_reader(chosen), goal) if found)


@dataclasses.dataclass(frozen=True)
class Trend:
    """Does a formula never fall (sign 1), or never rise (sign -1), as one variable grows?

    `question` has the formula on both sides. The other variables stay fixed, but for `followers`.
    """

    question: Question
    name: str
    sign: int

    @property
    def formula(self) -> Piecewise:
        return self.question.left

    @property
    def followers(self) -> set[str]:
        """The variables that the formula lacks and an equation ties to ours, as N_all = T N."""
        tied: set[str] = set()
        for condition in self.question.conditions:
            match condition:
                case ast.Compare(ops=[ast.Eq()]) if self.name in symbols([condition]):
                    tied |= symbols([condition])
        return tied - symbols(self.formula.nodes) - {self.name}

    def between_two_points(self) -> Question:
        """The same, as a question about the values at an earlier and a later point."""
        moving = [self.name, *sorted(self.followers)]
        table: dict[str, ast.expr] = {name: ast.Name(later(name)) for name in moving}
        variables = dict(self.question.variables)
        for name in moving:
            variables[later(name)] = dataclasses.replace(variables[name], name=later(name))
        conditions = self.question.conditions
        again = [substitute(c, table) for c in conditions if symbols([c]) & table.keys()]
        order = compare(ast.Name(self.name), ast.Lt(), table[self.name])
        low, high = [self.formula, self.formula.replaced(table)][:: self.sign]
        return Question(low, high, (*conditions, *again, order), variables)


def by_derivative(trend: Trend, cuts: Cuts) -> Iterator[Goal]:
    """The goals of a trend, if the formula is continuous in the variable. Else `NotSmooth`.

    Conditions that could leave a gap in the variable's range are set aside, so that it ranges over
    an interval. A continuous function never falls there if its derivative is not negative, except
    at finitely many points. Whole numbers are taken piece by piece, with the steps between pieces.
    """
    name = trend.name
    variable = trend.question.variables[name]
    kept = [
        condition
        for condition in trend.question.conditions
        if not symbols([condition]) & trend.followers and _leaves_an_interval(condition, variable)
    ]
    question = dataclasses.replace(trend.question, conditions=tuple(kept))
    for node in itertools.chain(*map(ast.walk, trend.formula.nodes)):
        match node:
            case ast.Call(ast.Name("floor" | "ceil"), [inner]) if name in symbols([inner]):
                raise NotSmooth
    options = _pieces(question, cuts)
    own = options.pop(name)
    for others in _choices(options):
        for run in [[piece] for piece in own] if variable.whole else [own]:
            yield from _along(trend, question, [_reader({**others, name: piece}) for piece in run])
    if variable.whole:
        for earlier, following in itertools.pairwise(own):
            yield from at_most(_step(trend, question, earlier.high, following.low), cuts)


def _along(trend: Trend, question: Question, starts: Sequence[Reader]) -> Iterator[Goal]:
    """The derivative's sign on pieces that join up, and the test that nothing jumps there."""
    name = trend.name
    cases_move = name in symbols(condition for condition, _ in trend.formula.cases)

    def read(reader: Reader) -> tuple[ast.expr | None, Value | None] | None:
        if not reader.all_true(question.conditions):
            return None
        case = reader.case(trend.formula)
        return case, None if case is None else reader.value(case)

    try:
        cells = [(at, found) for start in starts for at, found in explore(start, read) if found]
    except NoValue:
        raise NotSmooth from None
    cases = {case for _, (case, _) in cells}
    if cases_move and (len(cases) > 1 or None in cases):
        raise NotSmooth
    # With inf as a value, 1/x is continuous where x >= 0 and where x < 0, but not across.
    negative: dict[tuple[ast.expr, int], bool] = {}
    for reader, _ in cells:
        for division, sign in reader.denominators.items():
            changes_sign = negative.setdefault(division, sign < 0) != (sign < 0)
            if changes_sign and name in symbols([division[0]]):
                raise NotSmooth
    for reader, (_, value) in cells:
        position = reader.point[name]
        if value is None or isinstance(position, Infinite) or not position.variables:
            continue
        x = terms.variable(name)
        if any(reader.cell.implies(Side(end.term - x)) for end in reader.cell.ends(name, -1)):
            continue  # the cell meets each line in one point
        if isinstance(value, Infinite):
            yield Goal(_TRUE, reader.cell, reader.point)
            continue
        # The coordinate may fall as the variable rises, as s* does.
        orientation = reader.sign(derivative(position, name))
        slope = derivative(value, name).times(trend.sign * orientation)
        yield Goal(Side(slope), reader.cell, reader.point)


def _step(trend: Trend, question: Question, earlier: float, following: float) -> Question:
    """The question whether the trend holds between two values of a whole variable."""
    ends = [ast.Name("inf") if x == float("inf") else ast.Constant(x) for x in (earlier, following)]
    if isinstance(ends[0], ast.Name):
        raise NotSmooth  # no whole number comes just before inf
    tables = [{trend.name: end} for end in ends]
    low, high = [trend.formula.replaced(table) for table in tables][:: trend.sign]
    conditions = [substitute(c, table) for c in question.conditions for table in tables]
    variables = {name: v for name, v in question.variables.items() if name != trend.name}
    return Question(low, high, tuple(conditions), variables)


def _leaves_an_interval(condition: ast.expr, variable: Variable) -> bool:
    """Whether the values of the variable that meet the condition plainly have no gap."""
    if variable.name not in symbols([condition]):
        return True
    match condition:
        case ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], [right]):
            return _one_is_monotone([left, right], variable)
    return False


def _one_is_monotone(operands: Sequence[ast.expr], variable: Variable) -> bool:
    """Whether just one operand has the variable, and is plainly monotone in it."""
    match [operand for operand in operands if variable.name in symbols([operand])]:
        case [ast.Name()]:
            return True
        case [ast.Call(ast.Name("dual"), [ast.Name()])]:
            return variable.low >= 1
        case [ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult(), right)]:
            return _one_is_monotone([left, right], variable)
        case [ast.BinOp(left, ast.Div(), right)]:
            return variable.name not in symbols([right]) and _one_is_monotone([left], variable)
        case [ast.Call(ast.Name("log" | "log2" | "sqrt" | "exp" | "min" | "max"), arguments)]:
            return _one_is_monotone(arguments, variable)
    return False
