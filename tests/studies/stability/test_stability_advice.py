"""Measurements that are lost in the solver's error, and each message's advice followed."""

import dataclasses
import json
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pytest
from click.testing import CliRunner

import mtl_models as mm
import studies
from mtl_models.internal import Refitter
from studies._cli.main import main
from studies._linear.scaling import warn_if_unscaled
from studies._stability import search

Classifier = mm.LinearMultiTaskClassifier
X = np.random.default_rng(0).normal(size=(12, 2))
Y, IDS = np.tile([1, -1], 6), np.repeat([0, 1], 6)
STAMPED = np.column_stack([X, 1.7e9 + 60 * np.arange(12)])
quietly = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, features, y in [
        ("two", X, Y),
        ("stamped", STAMPED, Y),
        ("huge", 1e200 * X, Y),
        ("real", X, X[:, 0]),
    ]:
        head = ",".join(["task", *"abc"[: features.shape[1]], "label"])
        np.savetxt(f"{name}.csv", np.c_[IDS, features, y], "%.12g", ",", header=head, comments="")
    np.savetxt("three.csv", np.c_[X, np.arange(12) % 3], "%g", ",", header="a,b,label", comments="")
    np.save("edges.npy", 1 - np.eye(2))
    return lambda line: CliRunner().invoke(
        main, ["stability", "--refits", "3", "--jobs", "1", "--json", *line.split()]
    )


def figure_text(result):
    figure = result.plot().figure
    figure.canvas.draw()
    plt.close(figure)
    return " ".join(text.get_text() for text in figure.findobj(plt.Text))


@pytest.mark.parametrize("sweep", ["", "--sweep n0=4,6"])
def test_the_advice_to_scale_comes_before_the_first_fit_and_works(run, monkeypatch, sweep):
    def stop(*_):
        raise studies.InputError("the first fit")

    with monkeypatch.context() as patch:
        patch.setattr(Refitter, "fit", stop)
        said = run(f"stamped.csv {sweep}").stderr
    assert said.index("feature 3") < said.index("--scale") < said.index("the first fit")
    done = run(f"stamped.csv {sweep} --scale")
    document = json.loads(done.stdout)
    assert "Warning" not in done.stderr
    for point in document.get("points", [document]):
        assert point["resolved"] and point["measured"] > 100 * point["solver_error"]


def test_scaling_is_advised_only_where_it_helps(run):
    with warnings.catch_warnings(action="error"):
        warn_if_unscaled(studies.load_tasks("stamped.csv", scale=True).X)
        warn_if_unscaled(1 - np.eye(1000))
    done = run("two.csv --kappa 1000")
    assert "scale" not in done.stderr


@quietly
def test_a_change_within_the_solver_error_is_shown_nowhere():
    tasks = studies.Tasks(STAMPED, Y, IDS)
    result = studies.stability(tasks, Classifier(max_iter=20), refits=2, jobs=1)
    change = abs(sum(result.witness.changes))
    assert 0 < change < result.solver_error
    document = json.loads(result.to_json())
    assert (document["measured"], document["resolved"]) == (0, False)
    assert [check["measured"] for check in document["checks"]] == [0] * 4
    stored_earlier = dataclasses.replace(result, measured=change, resolved=None)
    for each in (result, stored_earlier):
        frame = each.to_frame()
        assert frame[frame.kind == "measured"].value.isna().all()
        assert frame["measured / value"].isna().all()
        for text in (str(each), each._repr_html_(), figure_text(each)):
            assert "within solver error" in text and "lower bound" not in text


@quietly
def test_a_sweep_leaves_such_changes_out_of_its_slope():
    tasks = studies.Tasks(X, Y, IDS)
    model = Classifier(mm.TraceNorm(0, 1), max_iter=20)
    result = studies.stability_sweep(tasks, model, over="beta", values=[1e-16, 10, 100], refits=2)
    assert [point.resolved for point in result.points] == [False, True, True]
    _, low, high = (point.measured for point in result.points)
    assert result.slopes["measured"] == pytest.approx(np.log10(high / low))
    assert result.to_frame().measured.isna().tolist() == [True, False, False]
    assert "1 of 3 values" in str(result) and "within solver error" in figure_text(result)


def test_a_change_with_an_unknown_error_is_not_called_a_lower_bound():
    result = studies.stability(studies.Tasks(X, Y, IDS), Classifier(mm.TraceNorm(0.1, 0)), refits=2)
    assert result.resolved is None and result.measured > 0
    assert "lower bound" not in result._repr_html_() + figure_text(result)


@pytest.mark.parametrize(
    ("line", "advice", "followed"),
    [
        ("three.csv", "with --pairs", "--pairs 0/1"),
        ("three.csv", "regression with --y-bound", "--y-bound 2"),
        ("real.csv", "(--y-bound)", "--y-bound 3"),
        ("real.csv --loss hinge", "(--loss square) and y_bound=", "--loss square --y-bound 3"),
        ("three.csv --loss hinge --y-bound 1", "(--pairs)", "--pairs 0/1"),
        ("huge.csv", "scale them (--scale)", "--scale"),
        ("huge.csv --kappa 3", "scale them (--scale)", "--scale"),
        ("two.csv --kappa 1e60", "declare smaller ones", "--kappa 5"),
        ("two.csv --kappa 0.5", "at least 1", "--kappa 1"),
        ("two.csv --model graph", "--adjacency FILE", "--adjacency edges.npy"),
        ("two.csv --model forest", "covariance, mean, graph", "--model covariance"),
        ("two.csv --sweep C", "choose from n0, alpha, beta", "--sweep alpha"),
        ("two.csv --sweep n0=2,9", "from 2 to 6", "--sweep n0=2,6"),
        ("two.csv --kappa 5 --mu 1e300", "nearer to 1", "--mu 10"),
        ("two.csv --mu 1", "(--kappa)", "--kappa 5"),
    ],
)
def test_the_advice_of_a_refusal_works(run, line, advice, followed):
    refused = run(line)
    assert refused.exit_code == 2 and advice in " ".join(refused.stderr.split())
    assert run(f"{line} {followed}").exit_code == 0


def test_too_many_removals_are_searched_or_paid_for(run, monkeypatch):
    monkeypatch.setattr(search, "_MOST_REMOVALS", 10)
    assert "heuristic search, or raise refits" in run("two.csv --search exhaustive").stderr
    assert json.loads(run("two.csv --search heuristic").stdout)["refits"] == 3
    assert json.loads(run("two.csv --search exhaustive --refits 36").stdout)["exhaustive"]


def test_zero_weights_go_with_a_weaker_penalty(run):
    assert "lower the penalty's weights" in run("two.csv --set alpha=50").stderr
    assert "Warning" not in run("two.csv --set alpha=0.05").stderr


def test_a_declared_kappa_speaks_of_a_whole_domain():
    tasks = studies.Tasks(X, Y, IDS)
    assert "Declare kappa" in studies.stability(tasks, refits=2)._repr_html_()
    assert "was declared" in studies.stability(tasks, refits=2, kappa=4)._repr_html_()
