"""A report names its label and its population."""

import csv
import io

import numpy as np
import pandas as pd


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
