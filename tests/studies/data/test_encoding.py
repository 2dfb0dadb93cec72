"""Words and gaps as numbers, and in every command."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder

import studies
from studies._data.encoding import Encoding
from studies._experiments import one_split
from studies._experiments.protocol import SelectionSettings
from studies._experiments.splits import TEST, BinaryTasks, draw_roles


def table(rows=80):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(rows, 2)), columns=["age", "dose"])
    frame["ward"] = rng.choice(["north", "south", "west", ""], rows)
    frame["task"] = rng.choice(["a", "b"], rows)
    frame["label"] = frame.ward.isin(["north", ""])
    frame.loc[::5, "dose"] = np.nan
    return frame


def test_it_is_the_encoding_of_scikit_learn():
    frame = table()
    frame.loc[70:, ["age", "ward"]] = np.nan, "new"
    tasks = studies.load_tasks(frame)
    theirs = make_column_transformer(
        (SimpleImputer(strategy="median", add_indicator=True), ["age", "dose"]),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), ["ward"]),
    ).fit(frame[:50])
    ours = Encoding.fit(tasks.columns, tasks.features[:50])
    np.testing.assert_array_equal(ours(tasks.features), theirs.transform(frame))


@pytest.mark.parametrize(
    "command",
    [
        "curve --s 1,2 --draws 50",
        "check --draws 50",
        "stability",
        "compare --runs 2 --train 0.5 --methods independent --jobs 1",
    ],
)
def test_every_study_takes_words_and_gaps(command, run, tmp_path):
    table().to_csv(tmp_path / "d.csv", index=False)
    outcome = run(*command.split(), tmp_path / "d.csv", "--json")
    assert outcome.exit_code == 0, outcome.stderr
    assert "categories in 'ward'; gaps in 'dose', 'ward'" in " ".join(outcome.stderr.split())
    if command.startswith("compare"):  # the label is a function of the word
        assert json.loads(outcome.stdout)["rows"][0]["accuracy"] > 90


def test_a_study_that_scores_nothing_sees_the_encoded_rows():
    frame = table()
    numbers = frame[["age", "dose"]]
    by_hand = np.column_stack(
        [numbers.fillna(numbers.median()), frame.dose.isna(), pd.get_dummies(frame.ward)]
    )
    ours = studies.curve(studies.load_tasks(frame), s=[2], draws=50)
    theirs = studies.curve(studies.Tasks(by_hand, frame.label, frame.task), s=[2], draws=50)
    pd.testing.assert_frame_equal(ours.to_frame(), theirs.to_frame())


def test_no_test_row_of_compare_shapes_what_is_trained_on(monkeypatch):
    trained_on = []
    fitter = one_split.MethodFitter
    monkeypatch.setattr(
        one_split, "MethodFitter", lambda grams, y: trained_on.append(grams) or fitter(grams, y)
    )
    frame = table()
    sample = BinaryTasks.of(studies.load_tasks(frame))
    roles = draw_roles(sample, train=0.5, folds=2, stratify=True, seed=0, run=0)
    frame.loc[roles == TEST, ["age", "dose", "ward"]] = np.nan, 99.0, "annex"
    protocol = SelectionSettings.checked(kernels=None, C=1, s=2, r=2, folds=2, stratify=True)
    for one in (sample, BinaryTasks.of(studies.load_tasks(frame))):
        one_split.score_split(one, roles, protocol, ["independent"])
    for before, after in zip(*trained_on, strict=True):
        np.testing.assert_array_equal(before, after)
