"""What is checked of Zhang (2015) and its repairs. A reviewer must trust the Coq text here."""

import dataclasses

from ..generator.entries import Proved, Refuted, RefutedThroughout, Setting, Written
from . import stored

_FINITE_LAWS = "distributions with finitely many atoms"

# Concentration, and any stable learner.


def _tail(changed: str, **counts: int) -> Setting:
    return Setting(
        counts=tuple(counts),
        reals=("a", "epsilon"),
        objects="(X : Type) (rest : X) (D : nat -> law X) (f : (nat -> X) -> R)",
        hypotheses=("(forall i, is_law (D i))", f"bounded_differences n {changed} f a"),
        quantity="chance_le (joint rest D n) (fun _ => epsilon) (fun x => f x - joint rest D n f)",
        restriction="variables with finitely many values",
        samples=({**counts, "a": 0.5, "epsilon": 2},),
        example="tail_example",
    )


def _risk(stability: str, *samples: dict[str, float]) -> Setting:
    """The setting of Theorem 2. A claim without the symbol m has one task."""
    tasks = "m" if "m" in samples[0] else "1"
    return Setting(
        counts=("m", "n0") if "m" in samples[0] else ("n0",),
        reals=("tau", "M", "delta"),
        random=("R_emp",),
        objects="(X : Type) (rest : X) (D : nat -> law X) (l l' : learner X)",
        hypotheses=(
            "(forall i, is_law (D i))",
            "losses_within l M",
            f"{stability} {tasks} n0 l l' tau",
        ),
        quantity=f"(risk D {tasks} l)",
        conclusion=f"1 - delta <= chance_le (over_samples rest D {tasks} n0) {{quantity}}\n"
        f"    (fun S => let R_emp := empirical_risk {tasks} n0 l S in\n      {{right_side}})",
        restriction=f"{_FINITE_LAWS}, and finite tau and M",
        samples=samples,
        example="learner_example",
    )


_ONE_TASK = {"n0": 50, "tau": 0.03, "M": 2, "delta": 0.05, "R_emp": 0.3}

_CONCENTRATION = (
    Proved("zhang2015.mcdiarmid", _tail("1", n=12)),
    Proved("zhang2015.theorem1", _tail("q", n=12, q=3)),
    Proved("zhang2015.theorem2", _risk("uniformly_stable", {"m": 3, **_ONE_TASK})),
    Proved("zhang2015.equation5", _risk("uniformly_stable", _ONE_TASK)),
    Proved("zhang2015.equation6", _risk("stable_by_task", {"m": 3, **_ONE_TASK})),
    Proved("bousquet2002.uniform_stability", _risk("uniformly_stable", {"m": 1, **_ONE_TASK})),
)

# The regularized linear models.

_FINITE_DIMENSION = "features of finite dimension"
_EQUAL = "(fun _ => n0)"
_VALUES = {
    **{"m": 3, "n0": 20, "kappa": 2, "sigma": 1.5, "sigma_eval": 0.7, "eta": 1.25, "rho": 1.75},
    **{"alpha": 0.3, "beta": 5, "gamma": 7, "lambda1": 2.5, "mu": 0.6},
    **{"Q": 11, "Q_n": 13, "K_ii": 1, "theta": 0.4},
}


@dataclasses.dataclass(frozen=True)
class _Model:
    """A regularizer, with the symbols, the further objects and the hypotheses that it needs."""

    penalty: str
    reals: tuple[str, ...]
    objects: str = ""
    hypotheses: tuple[str, ...] = ()

    def having(self, reals: tuple[str, ...], *hypotheses: str) -> "_Model":
        return _Model(self.penalty, self.reals + reals, self.objects, self.hypotheses + hypotheses)


_COVARIANCE = _Model(
    "(trace_form m d P)",
    ("lambda1",),
    " (Omega P : matrix)",
    ("definite_with_inverse m Omega P", "eigenvalues_at_most m Omega lambda1"),
)
_TRACE = _Model("(trace_penalty m d alpha beta)", ("alpha", "beta"))
_SQUARED_TRACE = _Model("(squared_trace_penalty m d alpha beta)", ("alpha", "beta"))
_LOWRANK_SPARSE = _Model(
    "(lowrank_sparse_penalty m d alpha beta gamma)", ("alpha", "beta", "gamma")
)
_RIDGE = _Model("(fun W => frobenius_squared m d W / mu)", ("mu",))
_GENERAL = _Model(
    "(general_penalty m d P h)",
    (),
    " (K P : matrix) (h : matrix -> R)",
    ("definite_with_inverse m K P", "convex h"),
)
_COUPLED = _GENERAL.having(("sigma_eval", "Q"), "coupling_at_most m K Q")
_UNEQUAL = _COUPLED.having(
    ("Q_n",), "coupling_at_most m (fun i j => K i j / (INR (n i) * INR (n j))) Q_n"
)
_AT_LEAST_A_NORM = _GENERAL.having(
    ("theta", "K_ii"),
    "h (fun _ _ => 0) = 0",
    "(forall V, theta * l2_norm d (V i) <= h V)",
    "K i i = K_ii",
)


def _linear(
    model: _Model,
    reals: tuple[str, ...],
    objects: str,
    hypotheses: tuple[str, ...],
    quantity: str,
    counts: tuple[str, ...] = ("m", "n0"),
) -> Setting:
    symbols = (*counts, *reals, *model.reals)
    return Setting(
        counts=counts,
        reals=(*reals, *model.reals),
        objects=f"(d : nat) {objects}{model.objects}",
        hypotheses=(*model.hypotheses, *hypotheses),
        quantity=quantity,
        restriction=_FINITE_DIMENSION,
        samples=tuple({name: (_VALUES | {"m": m})[name] for name in symbols} for m in (3, 1)),
        example="model_example",
    )


def _stability(model: _Model, *, equal: bool = True) -> Setting:
    sizes = _EQUAL if equal else "n"
    evaluated = "sigma_eval" if "sigma_eval" in model.reals else "sigma"
    return _linear(
        model,
        ("kappa", "sigma"),
        "(e : trial) (W W' : matrix)" + ("" if equal else " (n : nat -> nat)"),
        (
            f"valid_trial m d {sizes} kappa sigma {evaluated} e",
            f"fits m d {sizes} {model.penalty} e W W'",
        ),
        "loss_change m d e W W'",
        ("m", "n0") if equal else ("m",),
    )


def _is_the_fit(model: _Model) -> str:
    return f"minimizes (objective m d {_EQUAL} S {model.penalty}) W"


def _loss(model: _Model) -> Setting:
    in_domain = "admissible d kappa sigma z /\\ cost z 0 <= eta"
    return _linear(
        model,
        ("kappa", "sigma", "eta"),
        "(S : nat -> nat -> point) (W : matrix) (i : nat) (z : point)",
        (
            f"every_point m {_EQUAL} S (fun z => {in_domain})",
            _is_the_fit(model),
            "(i < m)%nat",
            in_domain,
        ),
        "loss d (W i) z",
    )


def _radius(model: _Model) -> Setting:
    return _linear(
        model,
        ("rho",),
        "(S : nat -> nat -> point) (W : matrix) (i : nat)",
        (f"every_point m {_EQUAL} S (slope_at_most rho)", _is_the_fit(model), "(i < m)%nat"),
        "l2_norm d (W i)",
    )


# `only` leaves out the points at which a formula divides by 0, and so is infinite. For Remark 7
# it states the assumption of one task.
_MODELS = (
    Proved("mtlbounds.theorem_a", _stability(_COUPLED)),
    Proved("mtlbounds.theorem_a_unequal", _stability(_UNEQUAL, equal=False)),
    Proved("zhang2015.theorem3", _stability(_COVARIANCE)),
    Proved("zhang2015.theorem5", _stability(_TRACE), only="beta > 0"),
    Proved("zhang2015.theorem7", _stability(_SQUARED_TRACE), only="alpha + beta > 0"),
    Proved("zhang2015.theorem9", _stability(_LOWRANK_SPARSE), only="gamma > 0"),
    Proved("zhang2015.remark7", _stability(_RIDGE), only="m == 1"),
    Proved("mtlbounds.zhang_theorem5", _stability(_TRACE), only="beta > 0"),
    Proved("mtlbounds.zhang_theorem7", _stability(_SQUARED_TRACE), only="beta > 0"),
    Proved("mtlbounds.zhang_theorem9", _stability(_LOWRANK_SPARSE), only="gamma > 0"),
    Proved("zhang2015.theorem4", _loss(_COVARIANCE)),
    Proved("zhang2015.theorem6", _loss(_TRACE)),
    Proved("zhang2015.theorem8", _loss(_SQUARED_TRACE)),
    Proved("zhang2015.theorem10", _loss(_LOWRANK_SPARSE)),
    Proved("mtlbounds.radius", _radius(_AT_LEAST_A_NORM)),
    Proved("mtlbounds.radius_squared_trace", _radius(_SQUARED_TRACE)),
)


def _linear_risk(
    sizes: str,
    objects: str,
    hypotheses: tuple[str, ...],
    counts: tuple[str, ...],
    *samples: dict[str, float],
) -> Setting:
    """The setting of Theorem B. Its further symbols are those of the samples."""
    shared = {"kappa": 2, "sigma": 1.5, "sigma_eval": 0.7, "M": 2.5, "delta": 0.05}
    return Setting(
        counts=counts,
        reals=(*shared, *(name for name in samples[0] if name not in counts)),
        random=("R_emp",),
        objects="(X : Type) (rest : X) (D : nat -> law X) (l : learner X) (d : nat)"
        f"{_GENERAL.objects} {objects}",
        hypotheses=(
            "(forall i, is_law (D i))",
            "losses_within l M",
            *_GENERAL.hypotheses,
            f"is_linear_model m d {sizes} kappa sigma sigma_eval {_GENERAL.penalty} l",
            *hypotheses,
        ),
        quantity="(risk D m l)",
        conclusion=f"1 - delta <= chance_le (over_tasks rest D m {sizes}) {{quantity}}\n"
        f"    (fun S => let R_emp := empirical_risk_by_task m {sizes} l S in\n"
        "      {right_side})",
        restriction=f"{_FINITE_LAWS}, and {_FINITE_DIMENSION}; only where the bound is finite",
        samples=tuple({**shared, **sample, "R_emp": 0.3} for sample in samples),
        example="linear_risk_example",
    )


_THEOREM_B = _linear_risk(
    "n",
    "(n : nat -> nat)",
    (
        "(forall i, (i < m)%nat -> 1 <= INR (n i))",
        "coupling_at_most m K Q",
        "S0 = Sum m (fun i => 1 / INR (n i))",
        "S1 = Sum m (fun i => sqrt (K i i) / INR (n i))",
        "S2 = Sum m (fun i => K i i / INR (n i))",
    ),
    ("m",),
    {"m": 3, "Q": 11, "S0": 1.5, "S1": 1.5, "S2": 1.5},
    {"m": 2, "Q": 5, "S0": 0.625, "S1": 0.75, "S2": 1},
)
_ISOTROPIC = _linear_risk(
    _EQUAL,
    "(c : R)",
    (
        "0 < c",
        "(forall i j, K i j = identity i j * c)",
        "sigma * sigma_eval * kappa ^ 2 * (INR m * c) / INR n0 <= tau",
    ),
    ("m", "n0"),
    {"m": 3, "n0": 20, "tau": 0.8},
)
_LINEAR_RISK = (
    Proved("mtlbounds.theorem_b", _THEOREM_B),
    Proved("mtlbounds.theorem_b_isotropic", _ISOTROPIC),
)

# What is false. A bound fails only if it does for every choice among tied fits.


def _exceeds(size: str, trial: str, tau: str) -> str:
    return f"exceeds m d (fun _ => {size}) kappa sigma {_SQUARED_TRACE.penalty}\n    {trial} {tau}"


_THEOREM7 = dataclasses.replace(
    _stability(_SQUARED_TRACE),
    objects="(d : nat) (e : trial)",
    hypotheses=(),
    conclusion="~ " + _exceeds("n0", "e", "({right_side})"),
)
_REMARK10 = Written(
    "beta = 0 -> exists tau start, Un_cv (fun n => sqrt (INR n) * tau n) 0 /\\\n"
    f"    forall n other, (start <= n)%nat -> ~ {_exceeds('n', 'other', '(tau n)')}",
    "9bbe5dfe",
)


def _theorem7_fails(example: str) -> Refuted:
    return Refuted(
        "zhang2015.theorem7", example, _THEOREM7, stored.point(example), stored.facts(example)
    )


def _remark10_fails(example: str) -> Refuted:
    """No one sample refutes a limit. So the limit fails too, at the example's parameters."""
    facts = (*stored.facts(example), _exceeds("n0", "e", f"({stored.claimed_bound(example)})"))
    return Refuted(
        "zhang2015.remark10", example, _THEOREM7, stored.point(example), facts, _REMARK10
    )


_FALSE = (
    RefutedThroughout("zhang2015.theorem7", _THEOREM7, chosen="n0"),
    _theorem7_fails("thm7_axes"),
    _theorem7_fails("thm7_intercept"),
    _theorem7_fails("thm7_m5_near"),
    _remark10_fails("remark10_unique_n20"),
    _remark10_fails("remark10_unique_n200"),
)

ENTRIES = (*_CONCENTRATION, *_MODELS, *_LINEAR_RISK, *_FALSE)
