"""The first screen says each guarantee in the same words in every format, and never overstates."""

import dataclasses
import html
import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from rich.console import Console
from sklearn.linear_model import LogisticRegression

import mtl_models
import studies
from studies import InputError, certify, certify_predictions
from studies._certify.command import command
from studies._certify.records import ClassBound, Gain, NewTask, TaskBound
from studies._certify.report import summary
from studies._certify.report.summary import upward
from studies._certify.risks.auc import Misranking


def normal(*shape):
    return np.random.default_rng(0).normal(size=shape)


@pytest.mark.parametrize("codes", [(-1, 1), (1, 2)])
def test_a_rival_that_writes_its_labels_otherwise_is_refused(codes):
    y = np.arange(100) % 2
    with pytest.raises(InputError, match="as the labels are written"):
        certify_predictions(y, y, against=np.array(codes)[y])
    with pytest.warns(UserWarning, match="label '7'.*the rival predicts"):
        certify_predictions(y, y, against=np.append(y[:-1], 7))
    assert not summary.doubts(certify_predictions(y, y, against=y))


def assumed(result):
    return " ".join(summary.facts(result)["Assumed, not checked"])


def test_predictions_on_classes_of_equal_size_say_so():
    y = np.arange(99) % 3
    assert "by design" in assumed(certify_predictions(y, y))
    assert "by design" not in assumed(certify_predictions(y, y, risk="balanced-error"))
    assert "by design" not in assumed(certify_predictions(y[1:], y[1:]))


def test_unlabelled_rows_are_counted_and_narrow_the_population(tmp_path):
    x = normal(60)
    table = pd.DataFrame({"guess": 1 * (x > 0), "label": np.where(x > -1, x > 0, np.nan)})
    table.to_csv(tmp_path / "a.csv", index=False)
    words = [str(tmp_path / "a.csv"), "--predictions", "guess", "--skip-unlabelled", "--json"]
    found = json.loads(CliRunner().invoke(command, words).stdout)
    assert [part["rows"] for part in found["left_out"]] == [np.sum(x <= -1)]
    assert any("rows that get one" in one["text"] for one in found["assumptions"])
    tasks = studies.load_tasks(table.assign(guess=x), skip_unlabelled=True)
    assert "rows that get one" in assumed(certify(tasks, LogisticRegression()))


def test_a_tuned_report_does_not_assume_that_its_settings_were_fixed():
    tasks = studies.synthetic_tasks(sizes=[30] * 2)
    assert "settings" not in assumed(certify(tasks, methods=["holdout"]))
    assert "settings" in assumed(certify(tasks, methods=["holdout"], tune="none"))


def test_every_sentence_on_a_regression_names_the_clipping():
    y = normal(200)
    result = certify_predictions(y, y, risk="mse", y_range=(-9, 9), per_task=True, against=0 * y)
    facts = summary.facts(
        dataclasses.replace(result, gain=dataclasses.replace(result.gain, lower=1))
    )
    for text in (summary.headline(result), *facts["Worst task"], *facts["Gain"]):
        assert "clipped mean squared error" in text.lower()
    assert f"Proved bounds on the {result.risk}" in result.to_html()


OLD = studies.load_result(Path(__file__).parents[3] / "release/stored/certify.json")
FULL = replace(
    OLD,
    predictor="a forest",
    population="new rows of these two fields",
    per_task=(TaskBound(task="<i>", bound=0.300001), TaskBound(task="b", bound=0.25)),
    per_class=(ClassBound(label="mine", bound=0.410001, measured=0.3, rows=20),),
    gain=Gain(against="independent", measured=0.2, lower=0.129999),
    new_task=NewTask(measured=0.1, bound=0.350001, tasks=9),
)


def said(result):
    return summary.verdict(result) + " ".join(map(" ".join, summary.facts(result).values()))


def test_every_format_has_every_claim_before_the_formulas():
    first_screen = FULL.to_html().partition("<h2>")[0]
    assert "<i>" not in first_screen and "pac-bayes" not in first_screen
    page = html.unescape(re.sub("<.*?>", " ", first_screen))
    for text in (page, FULL.to_text(verbose=True), FULL.to_latex()):
        for words in (
            "the error in predicting the label is at most 0.1981",
            "A forest.",
            "on new rows of these two fields.",
            "majority class has 0.32",
            "mine: at most 0.4101",
            "In every task the error is at most 0.3001",
            "lower than with learning each task alone by at least 0.1299",
            "new tasks from the same source, the error is at most 0.3501",
            "Assumed, not checked",
            "The rows are independent",
        ):
            assert words in " ".join(text.split())


def test_the_first_screen_has_every_guarantee_and_what_it_rests_on():
    text = " ".join(str(FULL).split())
    assert text.startswith("With probability at least 0.95, the error in predicting the label")
    for words in (
        "at most 0.1981 on new rows of these two fields.",
        "A refit is not covered.",
        "0.3001 proved",
        "by at least 0.1299",
        "the error is at most 0.3501",
        "The rows are independent",
    ):
        assert words in text


def test_an_auc_is_a_lower_limit_rounded_down():
    best = replace(OLD.best(), bound=0.287601)
    text = said(
        replace(
            FULL,
            risk=Misranking().description,
            certificates=(best,),
            baseline=0.5,
            holdout_error=0.2,
        )
    )
    assert "the AUC in predicting the label is at least 0.7123" in text
    assert "In every task the AUC is at least 0.6999" in text
    assert "0.8 on 24 held-out rows" in text
    assert "AUC is higher" in text


@pytest.mark.parametrize("lower", [0.0, -0.05])
def test_a_gain_that_is_not_shown_is_not_claimed(lower):
    text = said(replace(FULL, gain=Gain(against="constant", measured=0.2, lower=lower)))
    assert "No gain over a constant for each task is shown" in text
    assert "lower than" not in text


def test_without_bounds_the_worst_classes_are_measured():
    rows = [replace(OLD.errors[1], label=str(k), holdout=k / 10) for k in range(6)]
    other_task = replace(rows[5], task="other", holdout=0.9)
    lines = summary.facts(replace(OLD, errors=(*rows, other_task)))["Errors by class"]
    assert [line.partition(" on ")[0] for line in lines] == [
        "Class 5: measured 0.7",
        "Class 4: measured 0.4",
        "Class 3: measured 0.3",
        "These are the worst 3 of 6 classes.",
    ]


def test_a_bound_above_the_majority_error_is_called_uninformative():
    rng = np.random.default_rng(0)
    tasks = studies.Tasks(rng.normal(size=(600, 2)), rng.random(600) < 0.08, np.arange(600) % 2)
    result = studies.certify(tasks, mtl_models.MultiTaskSVC("gaussian:4"), draws=0)
    assert result.baseline < result.best().bound < 0.2
    assert not any(one.informative for one in result.certificates)
    console = Console(record=True, width=200)
    console.print(result)
    assert "That is uninformative: the majority class" in " ".join(console.export_text().split())
    minority = [row.train for row in result.errors if row.label == "1"]
    assert minority == [1, 1]


@pytest.mark.parametrize(("bound", "shown"), [(0.123401, 0.1235), (0.5, 0.5), (1234.01, 1235)])
def test_shown_bounds_are_rounded_up(bound, shown):
    assert upward(bound) == shown
