import dataclasses
import json
import math

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy import stats
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

import studies
from studies._cli.main import main
from studies._experiments import fitting
from studies._experiments.outcome import SplitOutcome
from studies._experiments.protocol import METHODS
from studies._experiments.splits import TEST, BinaryTasks, draw_roles
from studies._experiments.summary import rows_of, t_tests


@pytest.fixture(scope="module")
def result(blobs):
    return studies.compare(
        blobs, train=[0.25, 0.5], runs=3, C=[1, 10], s=[1, 2, math.inf], r=2, jobs=1
    )


def test_one_kernel_at_s_2_is_a_grid_search_over_scikit_learns_svc(blobs, monkeypatch):
    monkeypatch.setattr(fitting, "TOLERANCE", 1e-7)
    grid = [0.3, 3, 300]
    options = {"kernels": "gaussian:4", "s": 2, "C": grid, "train": 0.5, "runs": 3, "jobs": 1}
    ours = studies.compare(blobs, methods="group-norm,independent,single-kernel", **options)
    sample = BinaryTasks.of(blobs)

    def losses(C, trained, scored):
        for X, y, rows in zip(sample.features, sample.labels, sample.members, strict=True):
            fit, score = trained[rows], scored[rows]
            svc = SVC(C=C, kernel="precomputed", tol=1e-7)
            svc.fit(rbf_kernel(X[fit], gamma=1 / 4), y[fit])
            margins = y[score] * svc.decision_function(rbf_kernel(X[score], X[fit], gamma=1 / 4))
            yield np.sum(margins < 0), np.maximum(0, 1 - margins).sum()

    def validation(C, roles):
        folds = (losses(C, (roles != TEST) & (roles != k), roles == k) for k in range(3))
        return tuple(np.sum([list(fold) for fold in folds], axis=(0, 1)))

    for run in range(3):
        roles = draw_roles(sample, train=0.5, folds=3, stratify=True, seed=0, run=run)
        _, C = min((validation(C, roles), C) for C in grid)
        errors = sum(wrong for wrong, _ in losses(C, roles != TEST, roles == TEST))
        for row in ours.rows:
            assert row.chosen[run]["C"] == C
            assert row.accuracies[run] == pytest.approx(100 - 100 * errors / 72)


def test_validation_never_sees_the_test_rows(blobs, quick):
    options = quick | {"runs": 1}
    roles = draw_roles(BinaryTasks.of(blobs), train=0.5, folds=3, stratify=True, seed=0, run=0)
    noise = 5 * np.random.default_rng(0).normal(size=(72, 4))
    X = np.where((roles == TEST)[blobs.rows, None], noise[blobs.rows], blobs.X)
    clean, spoilt = (
        studies.compare(t, **options) for t in (blobs, dataclasses.replace(blobs, X=X))
    )
    assert [row.chosen for row in clean.rows] == [row.chosen for row in spoilt.rows]
    assert [p.training_error for p in clean.by_s] == [p.training_error for p in spoilt.by_s]
    assert min(row.accuracy for row in clean.rows) > max(row.accuracy for row in spoilt.rows)


def test_rows_summarise_their_runs(result):
    assert [(row.train, row.method) for row in result.rows] == [
        (train, method) for train in (0.25, 0.5) for method in METHODS
    ]
    for row in result.rows:
        assert 70 < row.accuracy == pytest.approx(np.mean(row.accuracies))
        assert row.std == pytest.approx(np.std(row.accuracies, ddof=1))
        assert (row.s is None) == (row.p_value is not None) == (row.method != "group-norm")
        assert row.unconverged == 0
    assert result.rows[0].fits == 3 * (3 * 3 * 2 + 3)
    assert [point.s for point in result.by_s] == [1, 2, math.inf] * 2
    assert sum(point.times_chosen for point in result.by_s) == 6


def test_a_cell_is_the_same_in_a_narrower_grid(blobs, result):
    narrow = studies.compare(blobs, methods="sparse", train=0.5, runs=2, C=[10, 1], jobs=1)
    [wide] = [row for row in result.rows if (row.method, row.train) == ("sparse", 0.5)]
    assert narrow.rows[0].accuracies == wide.accuracies[:2]
    assert narrow.rows[0].p_value is None


def test_fits_that_stop_early_are_counted(blobs, quick, monkeypatch):
    solve = fitting.KernelProblem.solve
    monkeypatch.setattr(
        fitting.KernelProblem,
        "solve",
        lambda *a, **k: solve(*a, **k | {"max_iter": 1, "tol": 1e-12}),
    )
    stopped = studies.compare(blobs, methods="average", **quick)
    assert stopped.rows[0].unconverged == stopped.rows[0].fits == 21
    assert "21 of 21 fits stopped" in stopped._repr_html_()


def test_t_tests_are_scipys_and_survive_equal_runs():
    a, b = np.random.default_rng(0).normal(90, 1, (2, 20))
    expected = stats.ttest_rel(a, b).pvalue, stats.ttest_ind(a, b).pvalue
    assert t_tests(list(a), list(b)) == pytest.approx(expected)
    assert t_tests([100, 100], [100, 100]) == (1, 1)
    assert t_tests([0.1 + 0.2] * 3, [0.3] * 3) == (1, 1)


def test_significant_differences_are_marked(result):
    def runs(*accuracies):
        return [SplitOutcome(accuracy, {"C": 1}, (), 1, 0) for accuracy in accuracies]

    rows = rows_of(
        0.1,
        {
            "group-norm": runs(80, 90, 85),
            "conic": runs(81, 91.1, 86),
            "pareto": runs(79, 88.9, 84),
            "sparse": runs(90, 80, 84),
        },
    )
    assert [row.verdict for row in rows] == [None, "better", "worse", None]
    latex = dataclasses.replace(result, rows=tuple(rows)).to_latex()
    assert r"\textbf{86.03}" in latex and r"\underline{83.97}" in latex


def test_a_result_opens_again_and_draws(result, tmp_path):
    (tmp_path / "compare.json").write_text(result.to_json())
    assert studies.load_result(tmp_path / "compare.json") == result
    _, ax = plt.subplots()
    assert result.plot(ax) is ax
    drawn = ax.containers[1].lines[0].get_xdata()
    assert list(drawn) == [row.accuracy for row in result.rows[7:]]
    plt.close("all")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"methods": "conic,lasso"}, "no method 'lasso'"),
        ({"methods": ""}, "no method ''"),
        ({"train": 10}, "train must lie strictly between 0 and 1"),
        ({"train": []}, "train needs at least one"),
        ({"runs": 0}, "runs must be"),
        ({"C": [1, -1]}, "C must be"),
        ({"s": 0.5}, "s must be"),
        ({"r": 0}, "r must be"),
        ({"folds": 1}, "folds must be"),
        ({"seed": -1}, "seed must be"),
        ({"jobs": 0}, "jobs must be"),
        ({"kernels": "precomputed"}, "from features"),
        ({"kernels": ["rbf"]}, "cannot read the kernel"),
    ],
)
def test_bad_options(blobs, options, message):
    with pytest.raises(studies.InputError, match=message):
        studies.compare(blobs, **options)


def test_the_command_writes_every_form(tmp_path):
    line = (
        "compare --per-class 15 --methods group-norm,average --train 0.4 --runs 2 --s 1,inf --C 9"
    )
    run = CliRunner().invoke(main, [*line.split(), "--jobs", "1", "--json", "--out", str(tmp_path)])
    assert run.exit_code == 0, run.output
    rows = json.loads(run.stdout)["rows"]
    assert [(row["method"], row["train"]) for row in rows] == [
        ("group-norm", 0.4),
        ("average", 0.4),
    ]
    table = pd.read_csv(tmp_path / "compare.csv")
    assert table["accuracy"].tolist() == pytest.approx([row["accuracy"] for row in rows])
    assert f"{rows[1]['accuracy']:.2f}" in (tmp_path / "compare.tex").read_text()
    assert pd.read_csv(tmp_path / "compare-by-s.csv")["s"].tolist() == [1, math.inf]
    assert (tmp_path / "compare.png").stat().st_size > 10_000
    assert len(list((tmp_path / "cells").iterdir())) == 4


def test_dependent_rows_are_refused_and_the_advice_works():
    rng = np.random.default_rng(0)
    who = rng.permutation(np.repeat(np.arange(60), 5))
    X = rng.normal(size=(60, 8))[who] + rng.normal(size=(300, 8)) / 20
    table = pd.DataFrame(X).assign(patient_id=who, label=rng.integers(2, size=60)[who])
    options = {"methods": "average", "train": 0.5, "runs": 2, "C": 100, "r": 2, "jobs": 1}
    with pytest.raises(studies.InputError, match=r"patient_id.*--group.*--independent-rows"):
        studies.compare(studies.load_tasks(table), **options)
    leaked = studies.compare(studies.load_tasks(table), independent_rows=True, **options)
    grouped = studies.compare(studies.load_tasks(table, group="patient_id"), **options)
    assert grouped.rows[0].accuracy < 65 < 85 < leaked.rows[0].accuracy  # the labels are coins


def test_a_few_rows_are_a_sample_of_the_file():
    rng = np.random.default_rng(0)
    x = rng.normal(size=2000)
    y = np.where(np.arange(2000) < 100, x > 0, rng.random(2000) < 0.5)  # only the first are easy
    tasks = studies.load_tasks(pd.DataFrame({"x": x, "label": y}), rows=100)
    result = studies.compare(tasks, methods="average", train=0.5, runs=3, C=10, r=2, jobs=1)
    assert result.rows[0].accuracy < 65


def test_no_test_row_has_a_say_in_the_scaling():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(80, 3))).assign(label=lambda rows: rows[0] > 0)
    tasks = studies.load_tasks(table, scale=True)
    squeezed = dataclasses.replace(tasks, features=tasks.X * [0.001, 1, 1])  # as by a far test row
    options = {"methods": "average", "train": 0.5, "runs": 2, "C": 10, "r": 2, "jobs": 1}
    first, second = (studies.compare(data, **options).rows[0] for data in (tasks, squeezed))
    assert first.accuracy == second.accuracy > 80
