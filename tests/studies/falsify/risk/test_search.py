import json
import math

import mpmath
import numpy as np
import pytest
import sympy
from click.testing import CliRunner

import bounds
import studies
from studies._falsify.claims import read_claim
from studies._falsify.command import command
from studies._falsify.risk.conjecture import RiskConjecture
from studies._falsify.risk.trial import RiskTrial

CONFIDENCE = "sqrt(log(1/delta)/(2*T*N))"
ROOT = "sqrt(log(1/delta)/(2*n0))"
WITHOUT_DELTA = "R_emp + 2*sqrt(R/N)/gamma + sqrt(1/(2*T*N))"
WITHOUT_ROOT = "R_emp + 2*tau + (4*n0*tau + m*M)*log(1/delta)/(2*n0)"
TRUE = f"R_emp + 2*sqrt(R/N)/gamma + {CONFIDENCE}"
FALSE = [
    f"R_emp + {CONFIDENCE}",
    f"R_emp + 2*sqrt(R)/(N*gamma) + {CONFIDENCE}",
    f"R_emp + 2*sqrt(R/N)/(T*gamma) + {CONFIDENCE}",
    f"R_emp + 0.9*sqrt(R/N)/gamma + {CONFIDENCE}",
    f"R_emp + 2*sqrt(R/N)/gamma + 0.85*{CONFIDENCE}",
    WITHOUT_DELTA,
    WITHOUT_ROOT,
    f"R_emp + 2*tau + (4*n0*tau + 0.99*m*M)*{ROOT}",
    f"R_emp + m*M*{ROOT}",
    "1.5*R_emp^2 + 1/sqrt(N)",
]


def in_mpmath(text):
    """The claim as a function of a dict, by sympy's reader and not by ours."""
    names = ["T", "N", "R", "gamma", "delta", "R_emp", "m", "n0", "tau", "M"]
    symbols = sympy.symbols(names)
    formula = sympy.sympify(text, dict(zip(names, symbols, strict=True)))
    function = sympy.lambdify(symbols, formula, "mpmath")
    return lambda values: function(*(mpmath.mpf(values.get(name, 1)) for name in names))


@pytest.mark.parametrize("text", FALSE)
def test_a_false_claim_is_refuted_with_the_exact_probability(text):
    result = studies.falsify(text)
    found = result.counterexample
    symbols = found.symbols
    scale = symbols["m"] * symbols["M"] if "m" in symbols else 1
    n = int(symbols["m"] * symbols["n0"] if "m" in symbols else symbols["T"] * symbols["N"])
    claim = in_mpmath(text)
    p = mpmath.mpf(found.p)
    probability = mpmath.fsum(
        mpmath.binomial(n, b) * p**b * (1 - p) ** (n - b)
        for b in range(n + 1)
        if claim(symbols | {"R_emp": scale * (1 - found.h) * b / n}) < scale * p * (1 - 1e-6)
    )
    assert found.probability == pytest.approx(float(probability), rel=1e-9, abs=0)
    assert probability > found.delta
    assert result.worst_ratio > 1


@pytest.mark.parametrize(
    ("text", "problem", "counts", "probability"),
    [
        (WITHOUT_DELTA, {"N": 64, "p": 0.5, "s": 2, "r": 2, "gamma": 1}, (0, 10), 9.982491e-9),
        (WITHOUT_ROOT, {"N": 4, "p": 0.1}, (0, 0), 0.6561),
    ],
)
def test_known_probabilities(text, problem, counts, probability):
    conjecture = RiskConjecture(read_claim(text))
    trial = RiskTrial(conjecture, {"T": 1, "M": 1, "h": 0, "delta": 0.5, **problem})
    assert trial.fails_for == (counts,)
    assert trial.probability == pytest.approx(probability, rel=1e-6, abs=0)


def sample(rng, tasks, size, p):
    """Each point as the number of its axis. The common point is on the axis 0."""
    return np.where(rng.random((tasks, size)) < p, 1 + np.arange(size), 0)


def test_a_simulated_classifier_is_in_the_class_and_fails_as_often():
    text = f"R_emp + 0.1*sqrt(R/N)*T^(-1/s)/gamma + 0.3*{CONFIDENCE}"
    problem = {"T": 3, "N": 8, "p": 0.5, "h": 0.25, "delta": 0.05, "s": 1.5, "M": 1, "r": 2}
    found = RiskTrial(RiskConjecture(read_claim(text)), problem | {"R": 2}).example()
    symbols = found.symbols
    claim = bounds.define(text, quantity="error")
    rng = np.random.default_rng(0)
    losses = []
    for _ in range(4000):
        axes = sample(rng, 3, 8, found.p)
        W = np.zeros((3, 9))
        np.put_along_axis(W, axes, found.h * symbols["gamma"], axis=1)
        W[:, 0] = symbols["gamma"]
        assert np.linalg.norm(np.linalg.norm(W, axis=1), 1.5) ** 2 <= symbols["R"] * (1 + 1e-12)
        margins = np.take_along_axis(W, axes, axis=1)
        losses.append(np.clip(1 - margins / symbols["gamma"], 0, 1).mean())
    share = np.mean(claim.evaluate(**symbols, R_emp=losses) < found.p)
    assert 0.2 < found.probability < 0.8
    assert share == pytest.approx(found.probability, abs=0.03)


def test_a_simulated_learner_is_as_stable_and_fails_as_often():
    text = f"R_emp + tau/2 + 0.2*m*M*{ROOT}"
    problem = {"T": 2, "N": 6, "p": 0.5, "h": 0.25, "delta": 0.05, "M": 4}
    found = RiskTrial(RiskConjecture(read_claim(text)), problem).example()

    def loss(training, axis):
        if axis == 0:
            return 0
        return 4 * (1 - found.h) if axis in training else 4

    rng = np.random.default_rng(0)
    samples = [sample(rng, 2, 6, found.p).tolist() for _ in range(3000)]
    changes = [
        sum(max(abs(loss(task, x) - loss(task[1:], x)) for x in range(8)) for task in tasks)
        for tasks in samples[:50]
    ]
    assert max(changes) == found.symbols["tau"]
    losses = [sum(loss(task, x) for task in tasks for x in task) / 6 for tasks in samples]
    claimed = bounds.define(text, quantity="risk").evaluate(**found.symbols, R_emp=losses)
    assert found.probability == pytest.approx(sum(math.comb(12, b) for b in range(5)) / 2**12)
    assert np.mean(claimed < 2 * 4 * found.p) == pytest.approx(found.probability, abs=0.03)


def test_no_proved_claim_is_refuted():
    claims = [c for c in bounds.catalog() if getattr(c, "quantity", "") in ("error", "risk")]
    for part in ("mtlbounds.trace", "mtlbounds.li_theorem10", "mtlbounds.li_equation2_49"):
        claims.append(bounds.compose(part, into="mtlbounds.li_theorem7_expected"))
    ratios = {}
    for claim in (claim for claim in claims if claim.status == "proved"):
        try:
            result = studies.falsify(claim)
        except studies.InputError as error:
            assert "cannot be falsified" in str(error)
            continue
        assert result.counterexample is None, claim.id
        assert result.closest.probability <= result.closest.delta
        ratios[claim.id] = result.worst_ratio
    assert len(ratios) >= 12
    assert 0.4 < min(ratios.values()) < 0.99 < max(ratios.values()) <= 1


def test_the_printed_lipschitz_constant_fails_only_for_a_large_gamma():
    assert studies.falsify("li2014.theorem7").counterexample.symbols["gamma"] > 1
    assert studies.falsify("li2014.theorem7", where="gamma <= 1").counterexample is None


def test_the_worst_ratio_is_a_factor_that_the_claim_needs():
    ratio = studies.falsify(TRUE).worst_ratio
    for share, is_false in ((0.999, True), (1.001, False)):
        scaled = f"R_emp + {share * ratio}*(2*sqrt(R/N)/gamma + {CONFIDENCE})"
        assert bool(studies.falsify(scaled).counterexample) == is_false


def test_failing_for_a_few_samples_refutes_nothing():
    conjecture = RiskConjecture(read_claim("min(1, 1e9*abs(R_emp - 0.5))"))
    problem = {"T": 1, "N": 16, "p": 0.5, "h": 0, "delta": 0.5, "s": 2, "M": 1, "r": 2, "R": 1}
    trial = RiskTrial(conjecture, problem)
    assert (trial.fresh, trial.fails_for) == (8, ((8, 8),))
    assert not trial.refutes
    assert trial.proved_ratio < 1


@pytest.mark.parametrize(
    "where", ["T == 10 and N == 100 and delta == 0.1", "R == 3 and gamma == 0.3 and s_star == 5"]
)
def test_the_numbers_of_a_condition_are_searched(where):
    found = studies.falsify(f"R_emp + 0.1*{CONFIDENCE}", where=where).counterexample
    assert bounds.define("1", quantity="error", where=where).applies(**found.symbols)
    assert found.margin**2 * found.symbols["T"] ** (2 / found.symbols["s"]) <= found.symbols["R"]


def test_parameters_symbols_and_normalisation_of_a_users_bound():
    for constant, is_false in ((2, False), (0.9, True)):
        mine = bounds.define(
            "R_emp + C*E/gamma + sqrt(log(1/delta)/(2*K*N))",
            quantity="error",
            symbols={"K": "T", "E": "rc"},
            parameters={"C": constant},
            normalisation="1/n",
        )
        result = studies.falsify(mine)
        assert bool(result.counterexample) == is_false
        assert f"(C = {constant})" in str(result)


def test_what_the_search_says_it_cannot_see_is_so():
    for text in (f"R_emp + tau + m*M*{ROOT}", f"R_emp + sqrt(R/N)/gamma + {CONFIDENCE}"):
        result = studies.falsify(text)
        assert result.counterexample is None
        assert "This test cannot see" in str(result)
        assert max(result.large.values["delta"]) == 0.5


@pytest.mark.parametrize(
    ("claim", "options", "message"),
    [
        ("mtlbounds.theorem_b", {}, "assumes a particular learner"),
        ("mtlbounds.theorem_b_isotropic", {}, "need not meet the assumption"),
        (bounds.compose("zhang2015.theorem5"), {}, "Falsify its parts"),
        (bounds.define("R_emp", quantity="risk", assumptions=["Ridge."]), {}, '"Ridge." Define'),
        ("R_emp + 1 - min(erc, 1)", {}, "falls as erc rises"),
        ("R_emp + erc", {"where": "erc > 1"}, "cannot name erc"),
        ("R_emp", {"where": "T > 1e6"}, "no value where the search looks"),
        ("R_emp", {"where": lambda T: T > 1}, "must be text"),
        ("R_emp", {"of": "l1"}, "leave out the class"),
        ("R_emp + 1/(2*N)^2000", {}, "overflows"),
    ],
)
def test_what_the_search_cannot_test_is_refused(claim, options, message):
    with pytest.raises(studies.InputError, match=message):
        studies.falsify(claim, **options)


def test_the_command_and_its_stored_result(tmp_path):
    run = CliRunner().invoke(command, [WITHOUT_DELTA, "--json"])
    assert run.exit_code == 1
    (file := tmp_path / "result.json").write_text(run.stdout)
    result = studies.load_result(file)
    assert result.counterexample == studies.falsify(WITHOUT_DELTA).counterexample
    assert result.counterexample.symbols["s"] == math.inf
    assert json.loads(run.stdout)["counterexample"]["probability"] > 0
    assert "error" in result.plot().get_ylabel()


def test_a_claim_that_does_not_name_gamma_is_about_a_1_lipschitz_loss():
    textbook = studies.falsify("R_emp + erc + 3*sqrt(log(2/delta)/(2*T*N))")
    assert textbook.counterexample is None
    assert "gamma was held at 1" in " ".join(textbook.limits)
    too_small = studies.falsify("R_emp + 0.4*erc + 3*sqrt(log(2/delta)/(2*T*N))")
    assert too_small.counterexample.margin == 1
