"""Reading a user's theorem."""

import ast
import re
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any

from .._catalog import Bound
from .._claims import hypotheses as given
from .._claims.case import Case
from .._claims.settings import NORM_SYMBOLS, SETTINGS
from .._claims.variables import Variable
from .._export.escape import Plain
from .._export.typeset import typeset
from .._language.errors import InputError
from .._language.grammar import parse, substitute, tree
from .._papers import PAPERS
from .defined import Defined, ParameterSentence
from .symbols import (
    keywords_in,
    read_parameters,
    read_symbols,
    refuse_shared_letters,
    user_variables,
    with_stars,
)
from .text import Condition, Formula, check

if TYPE_CHECKING:
    import sympy

_OF_MODELS = {"stability": given.STABILITY, "loss": given.LOSS_AT_ZERO}
_OF_RISKS = ("tau", "M", "delta", "R_emp")
_QUANTITIES = (*SETTINGS, *_OF_MODELS, "error", "risk")
_ALIASES = {"trace": "schatten:1", "covariance": "ellipsoid", "graph": "ellipsoid"}
_UNIT_NORMS = {"erc_s": given.SINGLE[1], "erc_sr": given.UNIT_KERNELS}


def define(
    formula: "str | sympy.Expr | Formula",
    *,
    quantity: str = "erc_s",
    where: "str | sympy.Basic | Condition | None" = None,
    symbols: Mapping[str, Any] | None = None,
    parameters: Mapping[str, float] | None = None,
    title: str = "My theorem",
    citation: str = "",
    assumptions: Sequence[str] = (),
    model: str | None = None,
    normalisation: str = "2/n",
    proved: bool = False,
    id: str | None = None,
) -> Bound:
    """Your own theorem, ``quantity <= formula``, as a `Bound` whose status is open.

    Parameters
    ----------
    formula : str or sympy.Expr
        In the grammar of `Formula`, in your symbols, ours or both. Text is never run.
    quantity : str
        The ERC of a class: ``"erc_s"``, ``"erc_sr"``, ``"erc_schatten"`` (with the exponent p),
        ``"erc_l2q"`` (with q), ``"erc_l1"``, ``"erc_linf1"``, ``"erc_ellipsoid"``,
        ``"erc_lowrank_sparse"``, ``"erc_dirty"`` or ``"erc_any"``; ``"schatten:1"`` fixes the
        exponent too. Or ``"stability"`` or ``"loss"``, in Zhang's symbols. Or a generalization
        bound: ``"error"``, in T, N, delta, gamma, R_emp, erc, rc and the M, R, s and r of Li's
        class; or ``"risk"``, in the m, n0, tau, M, delta and R_emp of a stable learner.
    where : str or sympy condition, optional
        Its range.
    symbols : dict, optional
        Each of your symbols as a formula in ours, as ``{"K": "T", "B": "sqrt(R)"}``. The bound
        takes either as keywords.
    parameters : dict, optional
        Further symbols of your own with their default values, as ``{"C": 2, "k": 3}``. They are
        keywords like ours. One can be negative only if its default is.
    title, citation : str
        Plain text.
    assumptions : sequence of str
        Hypotheses beyond those of the class or the model, as plain text. They are only shown.
    model : str, optional
        The regularizer that a stability or loss bound is about: ``"covariance"``, ``"trace"``,
        ``"squared_trace"`` or ``"lowrank_sparse"``.
    normalisation : str
        ``"1/n"`` if your ERC lacks Li's factor 2.
    proved : bool
        Your word that it is proved. It is shown as "declared proved" and ends the warnings. The
        status stays open, and no certificate uses the bound.
    id : str, optional
        Its name in results and its BibTeX key; by default made from the title.

    Examples
    --------
    >>> mine = define("2*B/sqrt(n)", symbols={"n": "N", "B": "sqrt(R)"}, proved=True)
    >>> mine(n=16, B=3), mine(N=16, R=9), mine.status
    (1.5, 1.5, 'open')
    >>> mine = define("C*sqrt(R*k/N)", parameters={"C": 2, "k": 4})
    >>> mine.evaluate(R=1, N=16), mine.evaluate(R=1, N=16, k=1)
    (1.0, 0.5)
    """
    if not isinstance(proved, bool):
        raise InputError(f"proved must be true or false, not {proved!r}")
    if not isinstance(symbols, Mapping | None):
        raise InputError(f"symbols must map each of yours to ours, as K to T, not {symbols!r}")
    if not isinstance(parameters, Mapping | None):
        raise InputError(
            f"parameters must map each name to its default, as C to 2, not {parameters!r}"
        )
    if not isinstance(assumptions, str | list | tuple):
        raise InputError(f"assumptions must be a list of sentences, not {assumptions!r}")
    quantity, member = _quantity(_plain("quantity", quantity))
    scope = _scope(quantity, model, normalisation)
    texts = {str(name): _text(value) for name, value in (symbols or {}).items()}
    definitions = read_symbols(texts, scope)
    own_parameters = read_parameters(parameters or {}, scope, definitions)
    scope = (*scope, *own_parameters)

    value = _tree(formula, definitions, scope, condition=False)
    parts = [part for part in (member, where) if part is not None and part != ""]
    ranges = [_tree(part, definitions, scope, condition=True) for part in parts]
    used = set().union(*map(keywords_in, [value, *ranges]))
    user_scope = user_variables(definitions, scope, used - set(definitions))
    used = used.union(*(keywords_in(node) for name, node in definitions.items() if name in used))

    refuse_shared_letters([v for v in (*user_scope, *scope) if v.name in used])

    title = _plain("title", title)
    sentences = [assumptions] if isinstance(assumptions, str) else assumptions
    condition = ""
    if len(ranges) == 1:
        condition = ast.unparse(ranges[0])
    elif ranges:
        condition = ast.unparse(ast.BoolOp(ast.And(), ranges))
    return Defined(
        id=_id(id, title),
        label=title,
        title=title,
        citation=_plain("citation", citation),
        quantity=quantity,
        model=model,
        normalisation=normalisation,
        cases=(Case(ast.unparse(value), condition),),
        assumptions=(
            *_standing_hypotheses(quantity, model, normalisation, used),
            *map(_sentence_on, own_parameters),
            *(Plain(_plain("an assumption", sentence)) for sentence in sentences),
        ),
        declared_proved=proved,
        _scope=(*user_scope, *scope),
        _symbols=tuple((name, ast.unparse(node)) for name, node in definitions.items()),
    )


def _sentence_on(parameter: Variable) -> str:
    default = typeset(tree(repr(parameter.default).removesuffix(".0")), {})
    return ParameterSentence(f"The parameter ${parameter.latex}$ is ${default}$ by default.")


def _plain(what: str, text: Any) -> str:
    if not isinstance(text, str):
        raise InputError(f"{what} must be text, not {text!r}")
    return "".join(filter(str.isprintable, " ".join(text.split())))


def _id(id: str | None, title: str) -> str:
    if id is None:
        return "_".join(re.findall(r"[a-z0-9]+", title.lower()))[:40] or "my_theorem"
    if not isinstance(id, str) or not re.fullmatch(r"[\w-]+", id, re.ASCII):
        raise InputError(f"the name {id!r} must be made of letters, digits, _ and -")
    return id


def _quantity(text: str) -> tuple[str, str | None]:
    """The quantity, and the condition that fixes the exponent if the text gives one."""
    name, colon, number = _ALIASES.get(text, text).partition(":")
    if name not in _QUANTITIES:
        name = f"erc_{name.replace('-', '_')}"
    if name not in _QUANTITIES:
        raise InputError(f"unknown quantity {text!r}; there are {', '.join(_QUANTITIES)}")
    if not colon:
        return name, None
    exponent = SETTINGS[name].exponent if name in SETTINGS else ""
    if not exponent or not re.fullmatch(r"inf|[1-9]\d*(\.\d+|/[1-9]\d*)?", number):
        raise InputError(f"cannot read the exponent in {text!r}; write it as in schatten:1")
    return name, f"{exponent} == {number}"


def _scope(quantity: str, model: str | None, normalisation: str) -> tuple[Variable, ...]:
    normalisations = ("2/n", "1/n") if quantity in (*SETTINGS, "error") else ("2/n",)
    if normalisation not in normalisations:
        raise InputError(f"the normalisation is '2/n', or '1/n' for an ERC, not {normalisation!r}")
    if model is not None and quantity not in _OF_MODELS:
        raise InputError(f"a model goes with a stability or loss bound, not with {quantity}")
    if quantity in SETTINGS:
        return SETTINGS[quantity].scope
    if quantity == "error":
        return tuple(v for v in PAPERS["li2014"].scope if v.name != "trace")
    if quantity == "risk":
        return tuple(v for v in PAPERS["zhang2015"].scope if v.name in ("m", "n0", *_OF_RISKS))
    if model not in (None, *given.PENALTIES):
        raise InputError(f"unknown model {model!r}; there are {', '.join(given.PENALTIES)}")
    return tuple(v for v in PAPERS["zhang2015"].scope if v.name not in _OF_RISKS)


def _text(value: Any) -> str:
    if isinstance(value, str | Real) and not hasattr(value, "free_symbols"):
        return str(value)
    if isinstance(value, Formula | Condition):
        return value.text
    if not hasattr(value, "free_symbols"):
        raise InputError(f"a formula must be text or a sympy expression, not {value!r}")
    from .._analysis.symbolic import as_text

    return as_text(value)


def _tree(
    value: Any, definitions: Mapping[str, ast.expr], scope: Sequence[Variable], *, condition: bool
) -> ast.expr:
    """A checked tree, in which the user's letters replace the keywords that they rename."""
    node = parse(_text(value), condition=condition)
    table = {}
    for user_name, definition in definitions.items():
        if isinstance(definition, ast.Name) and keywords_in(definition) == {definition.id}:
            table[definition.id] = tree(user_name)
            if definition.id in ("s", "r", "p", "q"):
                conjugate = tree(f"dual({user_name})")
                table[f"{definition.id}_star"] = conjugate
                table[f"{user_name}_star"] = conjugate
    allowed = list(dict.fromkeys([*definitions, *with_stars(scope), *table]))
    check(node, allowed, condition=condition)
    return substitute(node, table)


def _standing_hypotheses(
    quantity: str, model: str | None, normalisation: str, used: set[str]
) -> tuple[str, ...]:
    """The hypotheses that go with the class or the model."""
    if quantity in _OF_MODELS:
        penalty = [given.PENALTIES[model]] if model else []
        return (*given.LINEAR, *penalty, _OF_MODELS[quantity])
    if quantity == "risk":
        return (given.RISK, given.STABLE_LEARNER, given.CONFIDENCE)
    if quantity == "error":
        sentences = _margin_hypotheses(used)
    elif used & NORM_SYMBOLS:
        sentences = SETTINGS[quantity].assumptions(used)
    else:
        # A formula that reads no norm of the data can hold only for data of bounded norm.
        unit_norms = _UNIT_NORMS.get(quantity, given.UNIT_POINTS)
        sentences = SETTINGS[quantity].assumptions(used, unit_norms)
    if normalisation == "1/n":
        return tuple(given.HALF_ERC if each == given.ERC else each for each in sentences)
    return sentences


def _margin_hypotheses(used: set[str]) -> tuple[str, ...]:
    """A bound that knows its class only through a complexity is about any class, else Li's."""
    sentences = [given.TASK_SAMPLES, given.margin_loss(r"1/\gamma")]
    has_complexity = bool(used & {"erc", "rc"})
    if used & {"M", "r"}:
        sentences += [given.MULTIPLE_CLASS, given.UNIT_KERNELS]
    elif used & {"R", "s"} or not has_complexity:
        sentences += [given.SINGLE_CLASS, _UNIT_NORMS["erc_s"]]
    if "erc" in used:
        sentences.append(given.COMPLEXITY)
    if "rc" in used:
        sentences.append(given.MEAN_COMPLEXITY)
    if has_complexity:
        sentences.append(given.ERC)
    return (*sentences, given.UNIFORMLY)
