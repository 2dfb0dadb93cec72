"""The first screen says each guarantee in the same words in every format, and never overstates."""

import html
import re
from dataclasses import replace
from pathlib import Path

import pytest

import studies
from studies._certify.records import ClassBound, Gain, NewTask, TaskBound
from studies._certify.report import summary
from studies._certify.report.result import AUC

OLD = studies.load_result(Path(__file__).parents[2] / "release/stored/certify.json")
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
    for text in (page, str(FULL), FULL.to_latex()):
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


def test_an_auc_is_a_lower_limit_rounded_down():
    best = replace(OLD.best(), bound=0.287601)
    text = said(replace(FULL, risk=AUC, certificates=(best,), baseline=0.5, holdout_error=0.2))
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
