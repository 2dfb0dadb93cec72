import json
import math

import cvxpy as cp
import matplotlib.pyplot as plt
import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.exceptions import ConvergenceWarning

import mtl_models as mm
import studies
from studies._cli.main import main

Classifier, Regressor = mm.LinearMultiTaskClassifier, mm.LinearMultiTaskRegressor


@pytest.fixture
def tasks():
    X = np.random.default_rng(0).normal(size=(8, 2))
    return studies.Tasks(X, ["no", "yes"] * 4, ["$a_"] * 4 + ["[b]"] * 4)


@pytest.fixture
def counterexample(tmp_path):
    rows = [f"{task},{x},{y}" for task, x in (("a", 1), ("b", -1)) for y in [1] * 19 + [-1]]
    (tmp_path / "data.csv").write_text("\n".join(["task,x,label", *rows]))
    return str(tmp_path / "data.csv")


def run(*arguments):
    return CliRunner().invoke(main, ["stability", *map(str, arguments)])


def test_declaring_kappa_equals_clipping_by_hand(tasks):
    lengths = np.linalg.norm(tasks.X, axis=1, keepdims=True)
    clipped = studies.Tasks(tasks.X * np.minimum(1, 0.75 / lengths), tasks.y, tasks.task_ids)
    declared, observed = studies.stability(tasks, kappa=1.25), studies.stability(clipped)
    assert 0 < declared.clipped_rows == np.sum(lengths > 0.75) < 8
    assert (observed.kappa, observed.measured) == pytest.approx((1.25, declared.measured))
    assert "ball only" in observed._repr_html_() and "ball only" not in declared._repr_html_()


def test_the_single_task_comparison_follows_the_formulas(tasks):
    omega = [[0.4, 0.2], [0.2, 0.4]]
    result = studies.stability(
        tasks, Classifier(mm.TaskCovariance(omega)), kappa=3, delta=0.1, single_task=True
    )
    comparison = result.single_task
    theorem2, equation6, joint, separate = comparison.rows
    R_emp = 0
    for X, y in tasks.split():
        scores = Classifier(mm.TaskCovariance(0.4)).fit(X, y).decision_function(X)
        R_emp += np.maximum(0, 1 - np.where(y == "yes", 1, -1) * scores).mean()
    tau, M = 2 * 0.4 * 9 / 8, 3 * math.sqrt(0.4) + 1
    expected = R_emp + 2 * tau + (16 * tau + 2 * M) * math.sqrt(math.log(20) / 8)
    assert equation6.bound == pytest.approx(expected, rel=1e-5)
    assert (theorem2.tau, joint.tau, separate.tau) == pytest.approx((1.35, 1.35, tau))
    assert (comparison.lambda1, *comparison.mu) == pytest.approx((0.6, 0.4, 0.4))


def test_a_custom_penalty_is_conditional_on_its_curvature(tasks):
    def l21(W):
        return 0.1 * cp.sum(cp.norm(W, axis=0)) + cp.sum_squares(W)

    small = tasks.take([0, 1, 4, 5])
    custom = studies.stability(small, Classifier(mm.CustomPenalty(l21, K=0.5)), jobs=1)
    built_in = studies.stability(small, Classifier(mm.L21(0.1, 2)))
    assert custom.proved == pytest.approx(built_in.proved)
    assert abs(custom.measured - built_in.measured) <= custom.solver_error < 1e-3
    assert custom.conditional and not built_in.conditional
    assert {check.kind for check in custom.checks} == {"proved given K"}


def test_without_strong_convexity_nothing_is_proved(tasks):
    result = studies.stability(tasks, Classifier(mm.TraceNorm(0.1, 0)), jobs=1)
    assert (result.proved, result.printed, result.solver_error) == (None, None, math.inf)
    assert result.measured > 0
    assert "No coefficient is proved" in result._repr_html_()


def test_a_loose_fit_warns_and_its_error_covers_the_difference(tasks):
    model = Classifier(mm.SquaredTraceNorm(1, 0.05), max_iter=1)
    with pytest.warns(ConvergenceWarning, match="did not converge"):
        result = studies.stability(tasks, model)
    assert result.solver_error > 1 and not result.violated


def test_sweeps_fit_their_slopes(tmp_path):
    tasks = studies.load_tasks(pairs="3/8,1/7")
    model = Classifier(mm.TaskCovariance.mean_regularised(a=100, b=100))
    result = studies.stability_sweep(tasks, model, values=[20, 40, 80], kappa=2, refits=8)
    measured = [point.measured for point in result.points]
    assert result.slopes["measured"] == pytest.approx(
        np.polyfit(*np.log([[20, 40, 80], measured]), 1)[0]
    )
    assert result.slopes == pytest.approx(dict.fromkeys(result.slopes, -1), abs=0.05)
    assert result.meets_rate
    assert result.plot().get_yscale() == "log"
    plt.close()
    (tmp_path / "sweep.json").write_text(result.to_json())
    assert studies.load_result(tmp_path / "sweep.json") == result

    result = studies.stability_sweep(tasks, model, over="b", values=[10, 100], refits=2)
    assert (result.slopes["proved"], result.meets_rate) == (pytest.approx(-1, abs=1e-3), None)


def test_each_point_of_a_sweep_has_a_witness_among_the_original_rows(tasks):
    half, whole = studies.stability_sweep(tasks, values=[2, 4]).points
    assert whole.witness.rows == studies.stability(tasks).witness.rows
    assert tasks.task_ids[list(half.witness.rows)].tolist() == ["$a_", "[b]"]
    assert abs(sum(half.witness.changes)) == half.measured
    with pytest.raises(studies.InputError, match="single row"):
        studies.stability_sweep(tasks.take([0, 1, 2, 4]))


@pytest.mark.parametrize(("loss", "sigma"), [("logistic", 1), (mm.losses.Huber(50), 50)])
def test_printed_formulas_get_the_lipschitz_constant_of_definition_2(tasks, loss, sigma):
    with pytest.warns(UserWarning, match="weights are all 0"):
        result = studies.stability(
            tasks, Classifier(mm.TraceNorm(1, 10), loss=loss), kappa=2, single_task=True
        )
    assert result.constants.sigma < 0.8 * sigma
    assert result.printed == pytest.approx(2 * 4 * sigma**2 * 2 / (10 * 4))
    single = next(row for row in result.single_task.rows if row.id == "zhang2015.equation6")
    assert single.tau == pytest.approx(2 * 0.2 * sigma**2 * 4 / (2 * 4))


def test_refit_excuses_only_a_bound_that_the_removal_keeps_under_keep(counterexample):
    options = [counterexample, "--convention", "refit", "--json", "--model"]
    false = run(*options, "squared-trace", "--set", "alpha=7,beta=1")
    sharp = run(*options, "covariance", "--set", "omega=0.1")
    verdicts = [json.loads(done.stdout)["checks"][1]["verdict"] for done in (false, sharp)]
    assert verdicts == ["violated", "exceeded under refit"]
    assert (false.exit_code, sharp.exit_code) == (1, 0)


def test_users_task_names_stay_text_in_the_figure(tasks):
    figure = studies.stability(tasks).plot().figure
    figure.canvas.draw()
    assert [label.get_text() for label in figure.axes[1].get_xticklabels()] == ["$a_", "[b]"]
    plt.close(figure)


@pytest.mark.parametrize(
    ("labels", "ids", "model", "options", "message"),
    [
        ([1, -1, 1], [0, 0, 7], Classifier(), {}, "task 7 has a single row"),
        ([1, 2, 3], None, Classifier(), {}, "do not suit"),
        ([1, 2, 3], None, Regressor(), {}, r"bound on \|y\|"),
        (["a", "b", "c"], None, Regressor(), {"y_bound": 1}, "numbers as labels"),
        ([1, -1, 1], None, Classifier(), {"kappa": 0.5}, "at least 1"),
        ([1, -1, 1], None, Classifier(), {"kappa": 1e200}, "at most"),
        ([1, -1, 1], None, Classifier(), {"convention": "drop"}, "keep"),
        ([1, -1, 1], None, Classifier(), {"mu": [1, 2]}, "mu must"),
        ([1, -1, 1], None, mm.TraceNorm(), {}, "not TraceNorm"),
    ],
)
def test_bad_input_names_its_cause(labels, ids, model, options, message):
    with pytest.raises(studies.InputError, match=message):
        studies.stability(studies.Tasks([[1], [2], [3]], labels, ids), model, **options)


def test_the_command_reports_a_violated_theorem(counterexample, tmp_path):
    model = ["--model", "squared-trace", "--set", "alpha=7,beta=1"]
    done = run(counterexample, *model, "--json", "--out", tmp_path / "out")
    document = json.loads(done.stdout)
    assert done.exit_code == 1
    assert [document[key] for key in ("measured", "proved", "printed")] == pytest.approx(
        [0.2, 0.2, 0.05], abs=1e-5
    )
    assert sorted(document["witness"]["removed"]) == [0, 19]
    assert studies.load_result(tmp_path / "out" / "stability.json").measured == document["measured"]
    assert (tmp_path / "out" / "stability-witness.csv").read_text().count("\n") == 3


def test_the_command_reads_omega_and_sweeps(counterexample, tmp_path):
    (tmp_path / "omega.csv").write_text("0.4, 0.2\r\n0.2, 0.4\r\n", encoding="utf-8-sig")
    done = run(counterexample, "--model", "covariance", "--omega", tmp_path / "omega.csv", "--json")
    assert (done.exit_code, json.loads(done.stdout)["printed"]) == (0, pytest.approx(0.06))
    done = run(counterexample, "--sweep", "beta=1,2", "--convention", "refit")
    assert done.exit_code == 0 and "proved -1.000" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--model", "forest"], "unknown model"),
        (["--set", "gamma=1"], "it has alpha, beta"),
        (["--set", "alpha=-1"], "not negative"),
        (["--model", "graph"], "--adjacency"),
        (["--sweep", "n0=5,50"], "from 2 to 20"),
        (["--sweep", "C"], "cannot sweep"),
    ],
)
def test_the_command_refuses_bad_options(counterexample, arguments, message):
    done = run(counterexample, *arguments)
    assert done.exit_code == 2 and message in done.stderr


@pytest.mark.parametrize(
    ("name", "options", "n_tasks"),
    [
        ("LandmineData.mat", "", 29),
        ("school.mat", "--loss square --y-bound 70", 139),
        (
            "parkinsons_updrs.data",
            "--task subject# --label total_UPDRS --drop motor_UPDRS --y-bound 176",
            42,
        ),
    ],
)
def test_the_command_runs_on_public_data(data_dir, name, options, n_tasks):
    done = run(data_dir / name, *options.split(), "--refits", 2, "--jobs", 1, "--json")
    document = json.loads(done.stdout)
    assert len(document["witness"]["removed"]) == n_tasks
    assert document["solver_error"] < 0.05 * document["measured"] < document["proved"]
