"""Defaults that once printed a false or a misleading number."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier

import mtl_models
import studies
from studies import InputError, Tasks

QUICK = {"draws": 0, "methods": ["holdout"]}


def saved(tmp_path, **columns):
    path = tmp_path / "table.csv"
    pd.DataFrame(columns).to_csv(path, index=False)
    return path


def visits(patients=60, each=5):
    """Every patient has one coin for a label, and features that tell nothing but who it is."""
    rng = np.random.default_rng(0)
    patient = np.repeat(np.arange(patients), each)
    X = rng.normal(size=(patients, 6))[patient] + 0.01 * rng.normal(size=(len(patient), 6))
    return X, rng.integers(2, size=patients)[patient], patient


@pytest.mark.parametrize("sign", ["repeats", "runs", "twins"])
def test_dependent_rows_are_refused_and_both_ways_out_work(sign):
    X, y, patient = visits()
    order = np.arange(len(y)) if sign == "runs" else np.random.default_rng(1).permutation(len(y))
    X = X if sign == "runs" else X[patient * 5]
    ids = np.arange(len(y)) % 5 if sign == "twins" else np.zeros(len(y))
    tasks, model = Tasks(X[order], y[order], ids[order]), KNeighborsClassifier(1)
    with pytest.raises(InputError, match=r"(?s)--group.*--independent-rows"):
        studies.certify(tasks, model)
    declared = studies.certify(tasks, model, independent_rows=True)
    assert "--independent-rows" in str(declared.assumptions)
    assert "from the same people, sites and period" in declared.population
    if sign != "twins":
        assert declared.best().bound < 0.1
        grouped = studies.certify(Tasks(X[order], y[order], groups=patient[order]), model)
        assert grouped.best().bound > 0.5


def test_a_repeated_id_beside_predictions_is_refused_but_their_order_is_not_tested(run, tmp_path):
    _, y, patient = visits()
    path = saved(tmp_path, patient_id=patient, label=np.sort(y), pred=np.sort(y))
    refused = run("certify", path, "--predictions", "pred")
    assert refused.exit_code == 2 and "patient_id" in refused.stderr
    for way in (["--group", "patient_id"], ["--independent-rows"]):
        assert run("certify", path, "--predictions", "pred", *way).exit_code == 0
    path = saved(tmp_path, label=np.sort(y), pred=np.sort(y))
    assert run("certify", path, "--predictions", "pred").exit_code == 0


def test_every_format_names_the_label_and_the_population(run, tmp_path):
    rng = np.random.default_rng(0)
    status = rng.choice(["ill", "well", ""], size=300)
    path = saved(tmp_path, x=rng.normal(size=300), status=status)
    options = [
        "--label",
        "status",
        "--skip-unlabelled",
        "--risk",
        "balanced-error",
        "--model",
        "l21",
        "--draws",
        "0",
    ]
    outcome = run("certify", path, *options, "--out", tmp_path / "report")
    table = next(csv.DictReader(io.StringIO((tmp_path / "report/certify.csv").read_text())))
    texts = [" ".join(outcome.stdout.split()), table["label"] + table["population"]]
    texts += [(tmp_path / f"report/certify.{kind}").read_text() for kind in ("html", "tex", "json")]
    for text in texts:
        for words in ("status", "same people, sites and period", "only rows that get a label"):
            assert words in text
        assert "ill" in text.partition("only the classes")[2][:30]


def test_a_regression_needs_its_range_and_the_verdict_counts_what_it_clips():
    rng = np.random.default_rng(0)
    y = np.append(rng.uniform(size=199), 600)
    tasks = Tasks(rng.normal(size=(200, 2)), y)
    for model in (None, mtl_models.LinearMultiTaskRegressor()):
        with pytest.raises(InputError, match="--y-range"):
            studies.certify(tasks, model)
    result = studies.certify(tasks, y_range=(0, 1), **QUICK)
    assert "which changes 1 label here" in " ".join(str(result).split())


def test_only_a_usual_name_gives_the_label_of_predictions(run_and_save, run, tmp_path):
    rng = np.random.default_rng(0)
    y, score = rng.integers(2, size=300), rng.uniform(size=300)
    guess = (score > 0.5).astype(int)
    path = saved(tmp_path, y_true=y, y_pred=guess, y_score=score)
    result = run_and_save("certify", path, "--predictions", "y_score", "--risk", "auc")[2]
    assert 1 - result.holdout_error == pytest.approx(roc_auc_score(y, score))
    path = saved(tmp_path, died=y, y_pred=guess, y_score=score)
    refused = run("certify", path, "--predictions", "y_score", "--risk", "auc")
    assert refused.exit_code == 2 and "--label" in refused.stderr


def test_words_as_labels_need_the_positive_class():
    rng = np.random.default_rng(0)
    y = rng.choice(["fraud", "ok"], size=200)
    score = (y == "fraud") + 0.5 * rng.normal(size=200)
    with pytest.raises(InputError, match="--positive"):
        studies.certify_predictions(y, score, risk="auc")
    with pytest.raises(InputError, match="classes of task"):
        studies.certify_predictions(y, score, risk="auc", positive="Fraud")
    result = studies.certify_predictions(y, score, risk="auc", positive="fraud")
    assert 1 - result.holdout_error == pytest.approx(roc_auc_score(y == "fraud", score))
    trained = studies.certify(Tasks(score[:, None], y), risk="auc", positive="fraud", tune="none")
    assert roc_auc_score(y == "fraud", trained.model.decision_function(score[:, None])) > 0.8


def test_a_choice_among_predictions_is_paid_for():
    y = np.arange(200) % 2
    chosen = studies.certify_predictions(y, y, choices=20, seed=3)
    assert chosen.best().bound == pytest.approx(1 - (0.05 / 20) ** (1 / 200))
    assert chosen.seed == 3


def test_tasks_that_pairs_kept_for_their_labels_bound_only_the_balanced_error(tmp_path):
    rng = np.random.default_rng(0)
    ill = np.concatenate([np.arange(40) < 12, np.arange(40) < 15, np.zeros(40, bool)])
    label, task = np.where(ill, "ill", "well"), np.repeat(["a", "b", "c"], 40)
    path = saved(tmp_path, x=rng.normal(size=120), task=task, label=label)
    paired = studies.load_tasks(path, pairs="ill/well")
    with pytest.raises(InputError, match="both classes occur"):
        studies.certify(paired, DummyClassifier())
    assert len(studies.certify(paired, DummyClassifier(), risk="balanced-error").tasks) == 2
    assert len(studies.certify(studies.load_tasks(path), DummyClassifier()).tasks) == 3


@pytest.mark.parametrize("protocol", ["holdout", "pick-to-learn"])
@pytest.mark.parametrize("classes", [["b", "d"], ["b", "d", "f"]])
def test_a_label_that_only_scored_rows_have_changes_no_model_and_is_an_error(protocol, classes):
    rng = np.random.default_rng(0)
    codes = rng.integers(len(classes), size=120)
    X, y = 5.0 * codes[:, None] + rng.normal(size=(120, 2)) / 5, np.array(classes)[codes]
    options = {"protocol": protocol, "draws": 0}
    before = studies.certify(Tasks(X, y), mtl_models.MultiTaskSVC("gaussian:8", C=10), **options)
    scored = np.setdiff1d(np.arange(120), before.model.train_rows)
    y[scored[:3]] = "a"
    after = studies.certify(Tasks(X, y), mtl_models.MultiTaskSVC("gaussian:8", C=10), **options)
    assert after.delta_shares == before.delta_shares
    assert after.model_hash == before.model_hash
    assert after.best().bound > before.best().bound
    if protocol == "holdout":
        assert after.holdout_error == pytest.approx(before.holdout_error + 3 / len(scored))


def test_a_rival_that_did_better_is_said_to_have():
    y = np.arange(500) % 2
    ours, theirs = np.where(np.arange(500) < 200, 1 - y, y), np.where(np.arange(500) < 10, 1 - y, y)
    text = " ".join(str(studies.certify_predictions(y, ours, against=theirs)).split())
    assert "that rival is better by 0.38" in text and "Nor is" not in text


def test_a_task_s_bound_above_its_baseline_is_marked():
    y, task = np.arange(406) % 2, np.repeat(["large", "tiny"], [400, 6])
    result = studies.certify_predictions(y, y, tasks=task, per_task=True)
    assert [(one.baseline, one.informative) for one in result.per_task] == [
        (pytest.approx(0.5), True),
        (pytest.approx(0.5), False),
    ]
    assert "For 1 of 2 tasks the bound is uninformative" in " ".join(str(result).split())


def test_the_default_model_does_not_depend_on_the_units_of_a_column():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 3))
    plain, stretched = (
        studies.certify(Tasks(X * units, X[:, 0] > 0), tune="none", **QUICK)
        for units in ([1, 1, 1], [1 / 64, 1024, 1024])
    )
    assert stretched.holdout_error == plain.holdout_error < 0.15


def test_pixels_are_not_scaled():
    result = studies.certify(studies.load_tasks(pairs="3/8"), tune="none", **QUICK)
    assert result.model._features.scale is None
