"""The contract of the first screen: every study fits 24 lines of 100 columns, and stays honest."""

import io
import subprocess
import sys
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bounds
import studies
from studies._cli.main import main
from studies._core.screen import Screen, width_of

STORED = sorted((Path(__file__).parents[2] / "release" / "stored").glob("*.json"))
LONG = "a name that goes on and on " * 5
QUICK = "--draws 64 --jobs 1"


def assert_fits(text):
    lines = text.splitlines()
    assert 0 < len(lines) <= 24, text
    assert max(map(width_of, lines)) <= 100, text


def words(text):
    return " ".join(text.split())


@pytest.fixture
def data(tmp_path):
    """Forty tasks, with long names for the tasks, the label and its classes."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(1600, 2)), columns=["a", "b"])
    frame["task"] = [f"{LONG}{task}" for task in rng.permutation(np.arange(1600) % 40)]
    frame[LONG + "label"] = np.where(frame["a"] > 0, LONG + "yes", LONG + "no")
    frame.to_csv(tmp_path / "data.csv", index=False)
    return tmp_path / "data.csv", "--label", LONG + "label"


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_every_kind_of_result_fits(path):
    result = studies.load_result(path)
    assert_fits(str(result))
    assert str(result) == result.to_text() and result.to_text(verbose=True)


@pytest.mark.parametrize(
    ("command", "needed"),
    [
        (f"curve {QUICK} --overlay a=1/N --overlay b=2/N --overlay c=3/N", "a fails on these data"),
        (f"check {QUICK}", "no proof"),
        ("stability --kappa 3 --single-task --refits 2 --jobs 1", "single-task risk"),
        ("stability --sweep n0 --refits 2 --jobs 1", "Measurements cannot prove"),
        (
            f"certify {QUICK} --model svm --per-task --against constant --independent-rows",
            "each of the 40 tasks counts equally",
        ),
        (f"certify {QUICK} --model trace --per-task --new-tasks 0.3", "A single new task may do"),
        ("compare --methods average --kernel linear --runs 2 --C 1 --r 2 --jobs 1", "measured"),
    ],
    ids=lambda value: value.split()[0],
)
def test_a_command_fits_with_many_tasks_and_long_names(run, data, command, needed):
    outcome = run(*command.split(), *data)
    assert outcome.exit_code == 0, outcome.output
    assert_fits(outcome.output)
    assert needed in words(outcome.stdout)


def test_a_shortened_name_is_not_taken_for_another(run, data):
    options = f"{QUICK} --model trace --methods holdout --risk balanced-error"
    text = words(run("certify", *options.split(), *data).stdout)
    assert f"only the classes '{LONG[:30]}...', '{LONG[:30]}...'" in text


def test_the_line_on_files_counts_too_and_a_thinned_curve_keeps_both_ends(run, tmp_path):
    values = ",".join(map(str, range(1, 41)))
    outcome = run("curve", "--rows", 5, "--s", values, *QUICK.split(), "--out", tmp_path)
    assert_fits(outcome.output)
    assert "Wrote" in outcome.stderr and "of 40 rows shown. --verbose" in outcome.stdout
    assert {"1", "40"} <= {line.split()[0] for line in outcome.stdout.splitlines() if line}


def test_a_curve_says_how_loose_its_bounds_are():
    result = studies.load_result(STORED[0].with_name("curve.json"))
    values = {"li2014.theorem10": 0.9, "mtlbounds.trace": 0.3}
    statuses = {"li2014.theorem10": "open", "mtlbounds.trace": "proved"}
    points = [
        replace(result.points[0], erc=erc, bounds=values, statuses=statuses) for erc in (0.1, 0.2)
    ]
    text = words(str(replace(result, points=tuple(points), overlays={}, trends={}, of=None)))
    assert text.startswith(
        "The best proved bound is 1.50 to 3.00 times the estimated ERC; Li's least printed bound "
        "is 4.50 to 9.00 times it."
    )
    assert "0.9 open" in text


@pytest.mark.filterwarnings("ignore::bounds.UnprovedWarning")
def test_every_statement_fits_with_its_status():
    for claim in bounds.catalog():
        text = str(studies.formula(claim.id))
        assert_fits(text)
        assert f"has the status {claim.status}" in words(text)


def test_the_list_has_the_main_statements_and_a_search_finds_the_others(run):
    listed = run("formula").stdout
    assert_fits(listed)
    assert "mtlbounds.li_theorem10" in listed and "mtlbounds.class_split" not in listed
    assert "mtlbounds.class_split" in run("formula", "--verbose").stdout
    found = run("formula", "--search", "SPLIT balls").stdout
    assert "mtlbounds.class_split" in found and "li2014" not in found


def test_only_the_table_is_cut_and_names_stay_text():
    rows = [("名" * 80 + f"\x1b[2J\n{place}", 0.5, "proved, uninformative") for place in range(99)]
    notes = [f"Proviso {place}." for place in range(10)]
    text = Screen(answer="Yes.", header=("task", "bound", "kind"), rows=rows, notes=notes).text()
    assert_fits(text)
    assert "\x1b" not in text and all(note in text for note in notes)
    assert text.count("0.5  proved, uninformative") == 9 and "9 of 99 rows shown" in text


def test_help_is_grouped_and_imports_no_numpy(run):
    text = run("certify", "--help").stdout
    places = [text.index(f"\n  {flag} ") for flag in ("--risk", "--seed", "--task", "--encoding")]
    assert places == sorted(places) and "\nReading files:" in text
    code = (
        "import sys; from studies._cli.main import main\n"
        "for name in main.list_commands(None): main([name, '--help'], standalone_mode=False)\n"
        "assert 'numpy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


@pytest.mark.parametrize("options", ["", "--verbose", "--json"])
def test_a_command_prints_into_a_stream_without_an_encoding(options):
    with redirect_stdout(io.StringIO()) as stream:
        main(f"curve --rows 5 --s 2 {QUICK} {options}".split(), standalone_mode=False)
    assert "gaussian:" in stream.getvalue()
