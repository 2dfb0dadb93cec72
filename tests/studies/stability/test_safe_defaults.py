"""Matrices are matched by name, files hold no rows, and risk bounds need a declared kappa."""

import json

import numpy as np
import pytest
from click.testing import CliRunner

import mtl_models as mm
import studies
from studies._cli.main import main
from studies._data.readers.matrix_file import read_matrix

OMEGA = "3,1,0\n1,2,0.5\n0,0.5,1\n"
X = np.random.default_rng(0).normal(size=(12, 2))
TASKS = studies.Tasks(X, [1, -1] * 6, np.repeat(["a", "b", "c"], 4))


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [f"{t},{u},{v},{y}" for t, (u, v), y in zip(TASKS.task_ids, X, TASKS.y, strict=True)]
    (tmp_path / "data.csv").write_text("\n".join(["task,u,v,label", *rows]))
    return lambda line: CliRunner().invoke(main, f"stability data.csv --refits 3 {line}")


def test_the_header_says_which_task_is_which(run, tmp_path):
    def measured(text):
        (tmp_path / "omega.csv").write_text(text)
        return json.loads(run("--model covariance --omega omega.csv --json").stdout)["measured"]

    in_sorted_order = measured("2,0.5,1\n0.5,1,0\n1,0,3\n")
    assert measured("c,a,b\n" + OMEGA) == in_sorted_order
    assert measured(",c,a,b\nc,3,1,0\na,1,2,0.5\nb,0,0.5,1\n") == in_sorted_order
    assert measured("a,b,c\n" + OMEGA) != in_sorted_order


@pytest.mark.parametrize(
    ("text", "names", "cause"),
    [
        ("a,b,x\n" + OMEGA, "abc", "the tasks are"),
        ("c,b,a\n" + OMEGA, "", "does not match names"),
        ("a,b,c\n" + OMEGA + "1,1,1\n", "abc", "one row for each"),
        (",a,b\nb,1,2\na,2,1\n", "ab", "order of its columns"),
    ],
)
def test_names_that_do_not_match_are_refused(tmp_path, text, names, cause):
    (tmp_path / "omega.csv").write_text(text)
    with pytest.raises(studies.InputError, match=cause):
        read_matrix(tmp_path / "omega.csv", list(names))


def test_only_python_holds_the_test_points():
    model = mm.LinearMultiTaskClassifier(mm.TraceNorm(0, 1))
    result = studies.stability(TASKS, model, refits=3)
    sweep = studies.stability_sweep(TASKS, model, values=[2, 4], refits=3)
    assert json.loads(result.to_json())["witness"]["test_points"] == []
    stored = json.loads(sweep.to_json())["points"]
    assert [point["witness"]["test_points"] for point in stored] == [[], []]
    assert np.shape(result.witness.test_points) == (3, 2)
    assert np.shape(sweep.points[0].witness.test_points) == (3, 2)
    assert "leave them out" in result._repr_html_() and "leave them out" in sweep._repr_html_()


def test_a_default_report_has_no_test_points_and_no_risk_bound(run, tmp_path):
    assert "give --kappa and --single-task" in " ".join(run("--out out").stdout.split())
    assert "test x" not in (tmp_path / "out" / "stability-witness.csv").read_text()
    stored = studies.load_result(tmp_path / "out" / "stability.json")
    assert (stored.witness.test_points, stored.single_task) == ((), None)
    declared = run("--kappa 4").stdout
    assert "add --single-task" in declared and "single-task risk" not in declared
    assert "single-task risk" in run("--kappa 4 --single-task").stdout
    assert "(--kappa)" in run("--single-task").stderr
