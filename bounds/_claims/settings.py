"""The classes whose ERC a formula can bound, and the quantities of the data that it may use."""

import dataclasses
from collections.abc import Callable, Iterable
from typing import Any

from . import hypotheses as given
from .case import Case
from .inequality import Inequality
from .variables import CLASS_SCOPE, Variable

_MOMENTS = (
    Variable("d", "d", "number of features", 1, ends="[]", whole=True),
    Variable("N_all", r"N_{\mathrm{all}}", "points of all tasks together", 1, whole=True),
    Variable("x_max", r"x_{\max}", "largest norm of a feature vector", ends="()"),
    Variable("trace_C", r"C_{\mathrm{tr}}", "trace of the mean of x x'", ends="()"),
    Variable("lambda_max", r"\lambda_{\max}", "largest eigenvalue of the mean of x x'", ends="()"),
    Variable("frobenius_C", r"C_{\mathrm{F}}", "Frobenius norm of the mean of x x'", ends="()"),
)
_GROUPS = (
    Variable("eta_max", r"\eta_{\max}", "largest second moment of a group", ends="()"),
    Variable("eta_sum", r"\eta_{\mathrm{sum}}", "sum of the groups' second moments", ends="()"),
    Variable("eta_norm", r"\bar{\eta}", "k_eta-norm of the groups' second moments", ends="()"),
    Variable("k_eta", "k", "exponent of eta_norm", 1, whole=True),
)
_STACKS = (
    Variable("X_dual", r"\bar{X}", "largest k_dual-norm of one point of each task", ends="()"),
    Variable("k_dual", r"\nu", "exponent of X_dual", 2),
)
DATA_SYMBOLS = tuple(variable.name for variable in (*_MOMENTS, *_GROUPS, *_STACKS))
# Those that change from one sample to the next.
NORM_SYMBOLS = frozenset(DATA_SYMBOLS) - {"d", "N_all", "k_eta", "k_dual"}

_MOMENT = (
    r"$\mathbf{C}$ is the mean of $x x^{\top}$ over all points, with the trace $C_{\mathrm{tr}}$, "
    r"the largest eigenvalue $\lambda_{\max}$ and the Frobenius norm $C_{\mathrm{F}}$."
)
_GROUP = (
    r"The $\eta_j$ have the maximum $\eta_{\max}$, the sum $\eta_{\mathrm{sum}}$ and the "
    r"$k$-norm $\bar{\eta}$."
)
_SIZE = r"There are $N_{\mathrm{all}}$ points in all, with $d$ features."
_MEANINGS = {
    **dict.fromkeys(("d", "N_all"), _SIZE),
    "x_max": r"Every point has $\|x\| \le x_{\max}$.",
    **dict.fromkeys(("trace_C", "lambda_max", "frobenius_C"), _MOMENT),
    **dict.fromkeys((variable.name for variable in _GROUPS), _GROUP),
}
ANY_SIZES = (
    r"The sizes may differ. Then $N$ is the least, each $x$ of task $t$ counts as "
    r"$x \sqrt{N/N_t}$, and means are taken task by task."
)
EQUAL_SIZES = "N_all == T*N"


@dataclasses.dataclass(frozen=True)
class Setting:
    """A class, with the keywords and the sentences that every bound on its ERC shares."""

    name: str  # for a table; mathematics stands between dollar signs
    definition: str
    exponent: str = ""
    groups: str = ""  # what the eta_j are
    stacks: str = ""  # which norm X_dual takes

    @property
    def scope(self) -> tuple[Variable, ...]:
        """The keywords that such a bound accepts."""
        scope = list(CLASS_SCOPE)
        if self.exponent in ("p", "q"):
            meaning = "exponent of the ball"
            scope.append(Variable(self.exponent, self.exponent, meaning, 1, ends="[]"))
        scope += _MOMENTS
        if self.groups:
            scope += _GROUPS
        if self.stacks:
            scope += _STACKS
        return tuple(scope)

    def assumptions(self, names: Iterable[str], *more: str) -> tuple[str, ...]:
        """Sentences that define the class and the data symbols in `names`, then `more`.

        The last sentence defines the ERC.
        """
        names = set(names)
        sentences = [self.definition]
        if names & {variable.name for variable in _GROUPS}:
            sentences.append(rf"$\eta_j$ is the mean of {self.groups}.")
        if names & {variable.name for variable in _STACKS}:
            sentences.append(
                r"The matrix $\mathbf{X}_i$ holds the point $i$ of each task, and "
                rf"${self.stacks} \bar{{X}}$ for all $i$."
            )
        sentences += [sentence for name, sentence in _MEANINGS.items() if name in names]
        return tuple(dict.fromkeys([*sentences, *more, given.ERC]))


def _linear(symbol: str, constraint: str) -> str:
    return (
        rf"The class $\mathcal{{F}}{symbol}$ holds the functions $\langle w_t, x \rangle$ of $T$ "
        rf"tasks. Each has $N$ points, and the matrix $W$ of the $w_t$ has {constraint}."
    )


def _ball(symbol: str, norm: str) -> str:
    return _linear(symbol, rf"{norm} of at most $\sqrt{{R}}$")


SETTINGS = {
    "erc_s": Setting(r"$\mathcal{F}_{s}$", given.SINGLE_CLASS, "s", r"$\|\phi(x)\|^2$ on task $j$"),
    "erc_sr": Setting(r"$\mathcal{F}_{s,r}$", given.MULTIPLE_CLASS, "s"),
    "erc_schatten": Setting(
        "Schatten $p$",
        _ball(r"_{\mathrm{S},p}", "a Schatten $p$-norm"),
        "p",
        stacks=r"\|\mathbf{X}_i\|_{\mathrm{S},\nu} \le \sqrt{T}",
    ),
    "erc_l2q": Setting(
        r"$\ell_{2,q}$",
        _ball("_{2,q}", "a $q$-norm of the Euclidean lengths of its features"),
        "q",
        "the square of feature $j$ over all points",
        r"\|\mathbf{X}_i\|_{2,\nu} \le \sqrt{T}",
    ),
    "erc_l1": Setting(
        r"$\ell_1$",
        _ball(r"_{\ell_1}", "a sum of absolute entries"),
        groups="the square of one feature on one task",
        stacks=r"\|\operatorname{vec} \mathbf{X}_i\|_{\nu} \le T^{1/\nu}",
    ),
    "erc_linf1": Setting(
        r"$\ell_{\infty,1}$",
        _ball(r"_{\infty,1}", "a sum, over the features, of largest absolute entries"),
    ),
    "erc_ellipsoid": Setting(
        "ellipsoid",
        _linear(r"_{\Omega}", r"$\operatorname{tr}(W \Omega^{-1} W^{\top}) \le R$"),
    ),
    "erc_lowrank_sparse": Setting(
        "low rank and sparse", _ball(r"_{\mathrm{LS}}", "a low-rank-plus-sparse norm")
    ),
    "erc_dirty": Setting("dirty", _ball(r"_{\mathrm{D}}", "a dirty-model norm")),
    "erc_any": Setting("any ball", _ball("", "a given norm")),
}


def erc_bound(quantity: str, case: Case, *assumptions: str, **fields: Any) -> Inequality:
    """A bound on the ERC of a class, with the hypotheses that define its symbols."""
    setting = SETTINGS[quantity]
    return Inequality(
        quantity=quantity,
        cases=(case,),
        assumptions=setting.assumptions(case._names(with_condition=True), *assumptions),
        _scope=setting.scope,
        **fields,
    )


def grouped_bounds(id: str, case: Callable[[str, str], Case], **fields: Any) -> list[Inequality]:
    """One bound on the largest norm of a group, for each class whose dual norm is that.

    `case` gets the condition that singles the class out, and the divisor that turns 4 eta_j into
    the variance of group j.
    """
    classes = (
        ("l21", "erc_l2q", "q == 1", "T*N", "the (2,1)-norm"),
        ("l1", "erc_l1", "", "T^2*N", "the entrywise 1-norm"),
        ("tasks", "erc_s", "s == 1", "T^2*N", "the sum of the tasks' norms"),
    )
    return [
        erc_bound(
            quantity,
            case(member, divisor),
            ANY_SIZES,
            id=f"{id}_{name}",
            title=f"ERC with {norm}",
            **fields,
        )
        for name, quantity, member, divisor, norm in classes
    ]
