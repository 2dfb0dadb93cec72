"""The table and the forest plot of the bounds on each task."""

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.metrics import roc_auc_score

import studies
from studies._certify.command import command

RNG = np.random.default_rng(0)
TASKS = np.repeat(["<b>$a$", "=b", "c"], [100, 200, 300])
Y = RNG.integers(2, size=600)
SCORES, RIVAL = Y + RNG.normal(size=(2, 600)) * [[0.5], [2]]


def test_the_table_has_each_task_s_auc_and_gain_as_scikit_learn_measures_them():
    result = studies.certify_predictions(
        Y, SCORES, tasks=TASKS, against=RIVAL, risk="auc", per_task=True
    )
    frame = result.task_frame().set_index("task")
    for name, row in frame.iterrows():
        auc, rival = (roc_auc_score(Y[name == TASKS], f[name == TASKS]) for f in (SCORES, RIVAL))
        assert (row["rows"], row["baseline"]) == (np.sum(name == TASKS), 0.5)
        assert (row["measured"], row["measured gain"]) == pytest.approx((auc, auc - rival))
        assert 0.6 < row["at least"] < auc
    assert frame["at least"].is_monotonic_increasing
    _, bounds, _ = result.plot_tasks().lines
    np.testing.assert_array_equal(bounds.get_xdata(), frame["at least"])
    assert "<b>$a$" in str(result) and "<b>$a$" not in result.to_html()


def test_the_command_writes_both(tmp_path):
    pd.DataFrame({"task": TASKS, "y": Y, "guess": (SCORES > 0.5) * 1}).to_csv(
        tmp_path / "data.csv", index=False
    )
    words = [str(tmp_path / "data.csv"), "--predictions", "guess", "--out", str(tmp_path / "out")]
    assert CliRunner().invoke(command, [*words, "--per-task"]).exit_code == 0
    table = pd.read_csv(tmp_path / "out/certify_tasks.csv")
    assert sorted(table["rows"]) == [100, 200, 300] and "'=b" in set(table["task"])
    assert (table["measured"] < table["at most"]).all()
    assert (tmp_path / "out/certify_tasks.pdf").exists()
    assert CliRunner().invoke(command, words).exit_code == 0
    assert not list(tmp_path.glob("out/certify_tasks.*"))


def test_a_report_without_them_says_how_to_get_them():
    with pytest.raises(studies.InputError, match="per_task=True"):
        studies.certify_predictions(Y, Y).task_frame()
