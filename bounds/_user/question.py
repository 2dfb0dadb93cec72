"""From bounds, ids and text to the question that the prover is asked."""

import ast
import dataclasses
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal

from .._catalog import Bound, Claim, get
from .._claims.case import Case
from .._claims.settings import SETTINGS
from .._claims.variables import Variable, defaults as default_values
from .._language.errors import InputError
from .._language.grammar import parse, substitute, tree
from .._papers import PAPERS
from .._prover.question import Piecewise, Question, conjuncts, symbols
from .defined import Defined
from .symbols import keywords_in, with_stars
from .text import Condition, Formula, check

Given = Bound | Formula | str

# What the meanings of the data's symbols imply. Each counts if the question has all its symbols.
_TIES = (
    *("N_all >= N*T", "N_all >= N", "N_all >= T"),
    *("eta_max <= eta_norm", "eta_norm <= eta_sum", "eta_max <= eta_sum", "eta_max <= x_max^2"),
    *("lambda_max <= frobenius_C", "frobenius_C <= trace_C", "lambda_max <= trace_C"),
    *("lambda_max <= x_max^2", "frobenius_C <= x_max^2", "trace_C <= x_max^2"),
    *("frobenius_C^2 <= lambda_max*trace_C", "trace_C <= d*lambda_max"),
    *("frobenius_C <= sqrt(d)*lambda_max", "trace_C <= sqrt(d)*frobenius_C"),
)
_OF_CLASSES = {variable for setting in SETTINGS.values() for variable in setting.scope}
_CONJUGATES = {f"{name}_star": tree(f"dual({name})") for name in "srpq"}
_ID = re.compile(r"[A-Za-z]\w*\.\w+")
_NUMBER = re.compile(r"(?<![\w.])(\d+\.\d*|\.\d+|\d+(?=[eE]))([eE][+-]?\d+)?")


@dataclasses.dataclass(frozen=True)
class Asked:
    """A question, and what its wording needs.

    Attributes
    ----------
    renames : dict
        Our keyword for each of the user's own letters.
    domain : str
        The set that the question ranges over, in words.
    """

    question: Question
    renames: Mapping[str, str]
    domain: str


def ask(
    formulas: Sequence[Given], where: str | Condition | None, moving: Collection[str] = ()
) -> Asked:
    """The question whether the first formula is at most the last.

    A user's parameter is held at its default, unless `where` or `moving` names it.
    """
    given = [_looked_up(formula) for formula in formulas]
    bounds = [each for each in given if isinstance(each, Bound)]
    user_symbols = _user_symbols(bounds)
    renames = {a: node.id for a, node in user_symbols.items() if isinstance(node, ast.Name)}
    renames = {a: b for a, b in renames.items() if not b.endswith("_star")}
    if formula_symbols := [name for name in moving if name in user_symbols.keys() - renames]:
        name = formula_symbols[0]
        raise InputError(
            f"{name} stands for {ast.unparse(user_symbols[name])}; name a symbol of that formula"
        )
    moving = [renames.get(name, name) for name in moving]
    if len({bound.normalisation for bound in bounds}) > 1:
        given = [bound.normalised("2/n") for bound in bounds]
    given = [b._rewritten(dict(b._symbols)) if isinstance(b, Defined) else b for b in given]

    limits = [substitute(_text(where, condition=True), user_symbols)] if where else []
    given = [each if isinstance(each, Bound) else substitute(each, user_symbols) for each in given]
    texts = [each for each in given if isinstance(each, ast.expr)]
    used = set(moving).union(*map(keywords_in, [*texts, *limits]))
    free = set(moving).union(*map(keywords_in, limits))
    bounds = [each for each in given if isinstance(each, Bound)]
    scope = _scope(bounds, free)
    _refuse_abbreviations(bounds, used - scope.keys())
    if texts:
        scope = _extended(scope, used)
    for node in (*texts, *map(ast.Name, moving)):
        check(node, with_stars(scope.values()))
    for node in limits:
        check(node, with_stars(scope.values()), condition=True)
    if starred := [name for name in moving if name not in scope]:
        raise InputError(f"{starred[0]} is no keyword; there are {', '.join(scope)}")

    # A parameter may be 0, where (q - 1)/q is -inf and 1/q* is not.
    exponents = [name for name in "srpq" if name in scope and scope[name].low >= 1]
    conditions = [part for node in limits for part in conjuncts(substitute(node, _CONJUGATES))]
    sides = []
    held: list[str] = []
    for each in given:
        own_scope = each._scope if isinstance(each, Bound) else scope.values()
        defaults = {a: x for a, x in default_values(own_scope).items() if a not in free}
        table = {a: tree(repr(x)) for a, x in defaults.items()}
        held += [f"{a} = {defaults[a]:.12g}" for a in table]
        table |= {star: substitute(node, table) for star, node in _CONJUGATES.items()}
        if isinstance(each, Bound):
            cases = [_inlined(case, table, exponents) for case in each.cases]
        else:
            cases = [(None, _with_conjugates(substitute(each, table), exponents))]
        if len(cases) == 1 and cases[0][0] is not None:
            conditions += conjuncts(cases[0][0])
            cases = [(None, cases[0][1])]
        sides.append(Piecewise(tuple(cases)))

    names = symbols([*conditions, *(node for side in sides for node in side.nodes)]) | set(moving)
    variables = {name: variable for name, variable in scope.items() if name in names}
    of_data = {name for name, variable in variables.items() if variable in _OF_CLASSES}
    ties = [tree(text, condition=True) for text in _TIES]
    conditions += [tie for tie in ties if symbols([tie]) <= of_data]
    distinct = {ast.unparse(condition): condition for condition in conditions}
    question = Question(sides[0], sides[-1], tuple(distinct.values()), variables)
    return Asked(question, renames, _domain(question, held))


def _looked_up(formula: Given) -> Bound | ast.expr:
    if isinstance(formula, str) and _ID.fullmatch(formula.strip()):
        formula = get(formula.strip())
    if isinstance(formula, Bound):
        return formula
    if isinstance(formula, Claim):
        raise InputError(f"{formula.id} has no formula")
    return _text(formula, condition=False)


def _text(given: str | Formula | Condition, *, condition: bool) -> ast.expr:
    text = given.text if isinstance(given, Formula | Condition) else given
    node = parse(text, condition=condition)
    for number in _NUMBER.finditer(text):
        # The tree holds floats, and the prover reads each as its shortest decimal form.
        if len(number[2] or "") > 6 or Decimal(number[0]) != Decimal(repr(float(number[0]))):
            raise InputError(
                f"float64 would round the number {number[0]}; write it with at most 15 digits, "
                "as a quotient of whole numbers, or with a power of 10"
            )
    return node


def _user_symbols(bounds: Iterable[Bound]) -> dict[str, ast.expr]:
    """The user's own symbols, each as a formula in ours."""
    texts: dict[str, str] = {}
    for bound in bounds:
        for name, text in bound._symbols if isinstance(bound, Defined) else ():
            if texts.setdefault(name, text) != text:
                raise InputError(f"{name} is {texts[name]} in one theorem and {text} in the other")
    stars = {f"{name}_star": f"dual({text})" for name, text in texts.items()}
    return {name: tree(text) for name, text in (texts | stars).items()}


def _scope(bounds: Sequence[Bound], free: set[str]) -> dict[str, Variable]:
    """The bounds' keywords. The parameters that are not `free` are held at their defaults."""
    scope: dict[str, Variable] = {}
    for bound in bounds:
        for variable in bound._scope:
            scope.setdefault(variable.name, variable)
    # Only a bound that has a symbol limits its range: M counts kernels, and also bounds a loss.
    ranges: dict[str, Variable] = {}
    for bound in bounds:
        needed = set().union(*(case._names(with_condition=True) for case in bound.cases))
        needed -= default_values(bound._scope).keys() - free
        for variable in bound._scope:
            if variable.name in needed:
                ranges[variable.name] = _both(ranges.get(variable.name, variable), variable)
    return scope | ranges


def _extended(scope: dict[str, Variable], used: set[str]) -> dict[str, Variable]:
    """The scope; and if text has other symbols, those of the first scope that has the most."""
    missing = used - scope.keys()
    if not missing:
        return scope
    others = [PAPERS["li2014"].scope, *(s.scope for s in SETTINGS.values())]
    others.append(PAPERS["zhang2015"].scope)
    best = max(others, key=lambda other: len(missing & {v.name for v in other}))
    return scope | {variable.name: variable for variable in best if variable.name not in scope}


def _refuse_abbreviations(bounds: Sequence[Bound], names: set[str]) -> None:
    """Li's abbreviation tau must not be taken for Zhang's keyword tau, which nothing ties to it."""
    for bound in bounds:
        for case in bound.cases:
            for name, text in case.definitions:
                if name in names:
                    raise InputError(
                        f"{name} is no keyword of {bound.id}: there it is short for {text}. "
                        "Write it out in the keywords"
                    )


def _both(first: Variable, second: Variable) -> Variable:
    """The variable with the values that both admit."""
    low = max(first.low, second.low)
    high = min(first.high, second.high)
    if low >= high:
        raise InputError(f"{first.name} is {first.range} in one bound, {second.range} in the other")
    ends = "[" if first._admits(low) and second._admits(low) else "("
    ends += "]" if first._admits(high) and second._admits(high) else ")"
    whole = first.whole or second.whole
    return dataclasses.replace(first, low=low, high=high, ends=ends, whole=whole)


def _inlined(
    case: Case, table: Mapping[str, ast.expr], exponents: Sequence[str]
) -> tuple[ast.expr | None, ast.expr]:
    """The condition and the formula of a case, without its abbreviations."""
    table = dict(table)
    for name, text in case.definitions:
        table[name] = _with_conjugates(substitute(tree(text), table), exponents)
    value = _with_conjugates(substitute(tree(case.formula), table), exponents)
    if not case.condition:
        return None, value
    return substitute(tree(case.condition, condition=True), table), value


def _with_conjugates(root: ast.expr, exponents: Sequence[str]) -> ast.expr:
    """The tree with s/(s - 1) as s*, and (s - 1)/s as 1/s*, which have values at s = inf."""

    class Rewriting(ast.NodeTransformer):
        def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
            for name in exponents:
                match node:
                    case ast.BinOp(a, ast.Div(), b) if _is_predecessor(b, a, name):
                        return tree(f"dual({name})")
                    case ast.BinOp(a, ast.Div(), b) if _is_predecessor(a, b, name):
                        return tree(f"1/dual({name})")
            return self.generic_visit(node)

    return Rewriting().visit(root)


def _is_predecessor(less: ast.expr, exponent: ast.expr, name: str) -> bool:
    match less, exponent:
        case ast.BinOp(ast.Name(first), ast.Sub(), ast.Constant(1)), ast.Name(second):
            return first == second == name
    return False


def _domain(question: Question, held: Iterable[str]) -> str:
    parts = []
    for name, variable in question.variables.items():
        interval = variable.range.partition(" in ")[2]
        parts.append(f"{'whole ' if variable.whole else ''}{name} in {interval}")
    limits = [*dict.fromkeys(held), *map(ast.unparse, question.conditions)]
    text = f"for all {', '.join(parts)}" if parts else "between these numbers"
    if limits:
        text += f", with {' and '.join(f'({x})' if ' or ' in x else x for x in limits)}"
    if any(len(side.cases) > 1 for side in (question.left, question.right)):
        text += ", wherever a case of each formula applies"
    return re.sub(r"dual\((\w)\)", r"\1_star", text)
