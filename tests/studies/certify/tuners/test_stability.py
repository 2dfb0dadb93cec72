"""Tuning for the stability certificates."""

import math
import types
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import optimize, special, stats

import mtl_models as mm
import studies
from studies._certify import risks, tuners
from studies._certify.learners.base import FitSettings
from studies._certify.learners.choice import learner_for
from studies._certify.rows.task_rows import TaskRows
from studies._certify.tuners.request import Request
from studies._cli.main import main

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


ONLY = {"methods": ["stability"]}
POINTS = np.array([[9.0, 4], [8, 6], [1, 5], [2, 3]])
POSITIVE = np.array([[0.99, 0.98, 0.02, 0.01], [0.02, 0.02, 0.97, 0.99]])


def draw(sizes=(500, 700)):
    rng, ids = np.random.default_rng(0), np.repeat([0, 1], sizes)
    at = rng.integers(4, size=len(ids))
    y = np.where(rng.random(len(ids)) < POSITIVE[ids, at], "yes", "no")
    return studies.Tasks(POINTS[at], y, np.array(["a", "b"])[ids])


def by_method(result):
    return {one.method.removeprefix("stability-"): one for one in result.certificates}


def margins_and_rows(tasks, result):
    for name in tasks.names:
        own = result.model.train_rows[tasks.task_ids[result.model.train_rows] == name]
        scores = result.model.decision_function(tasks.X[own], tasks=tasks.task_ids[own])
        yield np.where(tasks.y[own] == "yes", scores, -scores), tasks.X[own]


def pac_bayes(gibbs, V, width, m, delta, G=1, gap=0):
    reach = math.sqrt(V) * (1 + math.sqrt(2 * math.log(2 / delta))) + math.sqrt(2 * gap)
    level = (reach**2 / (2 * width**2) + math.log(4 * G * math.sqrt(m) / delta)) / m
    return 2 * optimize.brentq(
        lambda p: special.rel_entr([gibbs, 1 - gibbs], [p, 1 - p]).sum() - level, gibbs, 1 - 1e-15
    )


@pytest.mark.parametrize("risk", ["error", "mse"])
def test_the_tuner_reads_only_the_rows_set_aside(risk):
    tasks, places = draw((50, 50)), np.arange(100).reshape(2, 50)
    kind = mm.LinearMultiTaskRegressor if risk == "mse" else mm.LinearMultiTaskClassifier
    X, y = tasks.X.copy(), np.where(tasks.y == "yes", 1.0, -1.0)
    source = types.SimpleNamespace(features=X, task_ids=tasks.task_ids, names=tasks.names)
    span = (-1, 1) if risk == "mse" else None
    asked = Request(
        learner=learner_for(kind(), FitSettings()),
        data=TaskRows(source, y, y_range=span),
        rows=list(places[:, 10:]),
        reference=places[:, :10].ravel(),
        risk=risks.named(risk)(span) if span else risks.named(risk)(),
    )
    first = tuners.named("stability").tune(asked)
    X[places[:, 10:]], y[places[:, 10:]] = np.nan, np.nan
    second = tuners.named("stability").tune(replace(asked))  # a copy maps the rows again
    assert (repr(first.learner), first.candidates) == (repr(second.learner), 1)
    if risk == "error":
        assert np.isfinite(second.learner.model.centres.of(np.array(["a", "b"]))).all()


def test_the_tuned_certificates_by_hand_cover_the_exact_risk_and_the_model_loads(tmp_path):
    tasks = draw((1500, 2000))
    result = studies.certify(tasks, tune="stability", scale=False, **ONLY)
    found, fit = by_method(result), result.model.estimator
    margins, sizes = [m for m, _ in margins_and_rows(tasks, result)], np.array(result.sizes)
    K = 1 / fit.linear.penalty.beta
    S, width = (K / sizes).sum(), found["pac-bayes"].inputs["width"]
    gibbs = np.mean([stats.norm.sf(m / (width * math.sqrt(K))).mean() for m in margins])
    expected = pac_bayes(gibbs, S, width, 2 * sizes.min(), 0.025)
    assert found["pac-bayes"].bound == pytest.approx(expected, rel=1e-3)
    b = found["moment"].inputs["sigma_eval"]
    ramps = sum(np.clip(1 - b * m, 0, 1).mean() for m in margins)
    expected = ramps + 2 * b * S + math.sqrt((4 * (b * S) ** 2 + (0.25 / sizes).sum()) * 39)
    assert found["moment"].bound == pytest.approx(expected / 2, rel=1e-3)

    X, ids = np.tile(POINTS, (2, 1)), np.repeat(["a", "b"], 4)
    says_yes = result.model.predict(X, tasks=ids) == "yes"
    risk = np.where(says_yes, 1 - POSITIVE.ravel(), POSITIVE.ravel()).mean()
    assert 0.01 < risk < found["pac-bayes"].bound < found["moment"].bound < 0.25

    result.save_model(tmp_path / "model.npz")
    saved, rows = studies.load_model(tmp_path / "model.npz"), X - fit.centres_.repeat(4, axis=0)
    scores = (rows * fit.coef_.repeat(4, axis=0)).sum(axis=1) / np.linalg.norm(rows, axis=1)
    for model in (saved, result.model):
        assert model.decision_function(X, tasks=ids) == pytest.approx(scores)
        assert model.decision_function(fit.centres_, tasks=["a", "b"]).tolist() == [0, 0]
    assert saved.sha256 == result.model_hash


def test_a_task_of_one_training_class_stays_in_the_fit():
    tasks = draw((60, 60))
    held = studies.certify(tasks, tune="stability").model.holdout_rows[0]
    y = np.where(tasks.task_ids == "a", "no", tasks.y)
    y[held] = "yes"
    result = studies.certify(studies.Tasks(tasks.X, y, tasks.task_ids), tune="stability")
    assert result.model.estimator.coef_.shape == (2, 2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": mm.MultiTaskSVC()}, "does not cover a kernel model: use --tune accuracy"),
        ({"model": mm.LinearMultiTaskClassifier(mm.TraceNorm(1, 0))}, "strongly convex"),
        ({"model": mm.LinearMultiTaskClassifier(class_weight="balanced")}, "class weights"),
        ({"set_aside": 0}, "--protocol holdout --set-aside 0.1"),
        ({"kappa": 2}, "leave out --kappa"),
        ({"new_tasks": 0.5}, "no centre for a new task"),
        ({"protocol": "pick-to-learn"}, "without rows set aside.*--protocol holdout"),
    ],
)
def test_what_cannot_be_tuned_for_stability_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        studies.certify(draw((60, 60)), tune="stability", **options)


def test_the_command_certifies_digits_below_a_quarter(tmp_path):
    done = CliRunner().invoke(main, ["certify", "--tune", "stability", "--json"])
    assert done.exit_code == 0, done.output
    (tmp_path / "certify.json").write_text(done.stdout)
    result = studies.load_result(tmp_path / "certify.json")
    assert result.holdout_error < by_method(result)["pac-bayes"].bound < 0.25
