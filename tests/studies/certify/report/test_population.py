"""A report names its label and its population."""

import csv
import io

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression, Ridge

from studies import Tasks, certify, certify_predictions


def saved(tmp_path, **columns):
    path = tmp_path / "table.csv"
    pd.DataFrame(columns).to_csv(path, index=False)
    return path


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


NOISE = np.random.default_rng(0).normal(size=(120, 2))
SITES = np.repeat([0, 1], 60)


def test_groups_that_were_dealt_before_the_split_give_a_proviso():
    tasks = Tasks(NOISE, NOISE[:, 0].clip(0, 1), SITES, groups=np.arange(120) % 60)
    result = certify(tasks, Ridge(), y_range=(0, 1), protocol="progressive", independent_rows=True)
    assert "no new row or group of a task lies in more tasks" in result.population


def test_tasks_with_different_classes_are_said_to_have_only_their_own():
    y = np.append(np.tile([0, 1, 2], 20), np.tile([0, 1, 3], 20))
    options = {"risk": "balanced-error", "independent_rows": True}
    result = certify(Tasks(NOISE, y, SITES), LogisticRegression(), **options)
    assert "in each task only the classes that its training rows show" in result.population


def test_the_classes_that_share_delta_are_a_proviso_where_a_group_has_several():
    y = np.arange(120) % 3
    assert "only classes" not in certify_predictions(y, y, per_task=True).population
    grouped = certify_predictions(y, y, groups=np.arange(120) // 2, per_task=True)
    assert "the only classes are" in grouped.population
