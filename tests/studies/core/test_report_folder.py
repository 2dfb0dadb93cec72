"""A report replaces its earlier self as a whole, and no other file."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from studies import InputError, load_tasks
from studies._core import options
from studies._core.report_folder import replace_report

FORMULA = ["formula", "li2014.theorem10"]
DATA = "private folder/data.csv"
QUICK = ["--jobs", 1]
CURVE = ["--s", "1,2", "--draws", 64, *QUICK]


def visible_files(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(40, 2)), columns=["a", "b"])
    table["task"] = rng.permutation(["s", "t"] * 20)
    table["label"] = np.where(table["a"] > 0, 1, -1)
    Path(DATA).parent.mkdir()
    table.to_csv(DATA, index=False)


def test_the_input_is_not_replaced(run):
    content = Path(DATA).read_bytes()
    Path("curve.csv").write_bytes(content)
    outcome = run("curve", "curve.csv", "--out", ".")
    assert outcome.exit_code == 2 and "which this run reads" in outcome.stderr
    assert visible_files(".") == {"curve.csv": content}


def test_the_folder_of_the_data_takes_no_report(run):
    outcome = run("curve", "private folder", "--out", "private folder")
    assert outcome.exit_code == 2 and "folder of the data" in outcome.stderr


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        (["certify"], "certify.tex"),
        (["certify"], "model.npz"),
        (["compare"], "compare-by-s.csv"),
        (["reproduce", "table6.2"], "table6.2.tex"),
        (["stability", "--sweep", "n0"], "stability_sweep.pdf"),
        (["falsify", "1"], "falsify.png"),
        (["audit"], "audit.json"),
        ([*FORMULA, "--bibtex"], "formula.bib"),
        ([*FORMULA, "--table"], "related.bib"),
    ],
)
def test_a_users_file_is_refused_before_the_work(run, arguments, name):
    Path(name).write_text("mine")
    outcome = run(*arguments, "--out", ".")
    [line] = outcome.output.splitlines()
    assert outcome.exit_code == 2 and name in line and "Move or delete" in line
    assert visible_files(".") == {name: b"mine"}


@pytest.mark.parametrize(
    "arguments",
    [
        [*FORMULA, "--markdown"],
        [*FORMULA, "--table"],
        ["curve", DATA, *CURVE],
        ["check", DATA, *CURVE],
        ["stability", DATA, "--model", "mean", "--mu", 1, "--kappa", 3, *QUICK],
        ["stability", DATA, "--model", "mean", "--sweep", "n0=5,10", *QUICK],
        ["compare", DATA, "--methods", "group-norm", "--runs", 1, "--train", 0.5, "--C", 1, *QUICK],
        ["certify", DATA, "--model", "mean", "--methods", "holdout", *QUICK],
    ],
    ids=lambda arguments: arguments[0],
)
def test_every_file_is_checked_beforehand_and_none_holds_a_path(run, monkeypatch, arguments):
    planned = []
    monkeypatch.setattr(
        "studies._core.report_folder.check_report",
        lambda folder, report, names, inputs: planned.extend(names),
    )
    arguments = [Path(DATA).resolve() if word == DATA else word for word in arguments]
    outcome = run(*arguments, "--out", "out")
    assert outcome.exit_code == 0, outcome.output
    files = visible_files("out")
    assert len(files) >= 4 and set(files) <= set(planned)
    assert not [name for name, content in files.items() if b"private folder" in content]


def test_a_rerun_replaces_its_whole_report_and_leaves_the_others(run):
    replace_report(Path(), "curve", {"curve.json": b"another study"})
    assert run(*FORMULA, "--out", ".").exit_code == 0
    assert run(*FORMULA, "--markdown", "--out", ".").exit_code == 0
    files = visible_files(".")
    assert "related.md" in files and "formula.tex" not in files
    assert files["curve.json"] == b"another study"


def test_an_edited_file_is_kept_and_the_advice_works(run):
    run(*FORMULA, "--out", "out")
    Path("out/formula.tex").write_text("edited")
    before = visible_files("out")
    outcome = run(*FORMULA, "--markdown", "--out", "out")
    assert outcome.exit_code == 2 and "formula.tex, changed since" in outcome.stderr
    assert visible_files("out") == before
    Path("out/formula.tex").rename("out/mine.tex")
    assert run(*FORMULA, "--markdown", "--out", "out").exit_code == 0


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
@pytest.mark.parametrize("target", ["copy", "nowhere"])
def test_a_link_is_kept(target):
    replace_report(Path(), "a", {"a.json": b"1"})
    Path("a.json").rename("copy")
    Path("a.json").symlink_to(target)
    with pytest.raises(InputError, match="changed since"):
        replace_report(Path(), "a", {"a.json": b"2"})
    assert Path("a.json").is_symlink() and Path("copy").read_bytes() == b"1"


def test_a_file_that_appears_during_the_work_is_kept_and_the_result_printed(run, monkeypatch):
    monkeypatch.setattr(options, "_check_folder", lambda *_: Path("formula.bib").write_text("mine"))
    outcome = run(*FORMULA, "--json", "--out", ".")
    assert outcome.exit_code == 2 and json.loads(outcome.stdout)["study"] == "formula"
    assert visible_files(".") == {"formula.bib": b"mine"}


@pytest.mark.parametrize("record", ["{", '{"a": {"../a.json": "0"}}'])
def test_a_damaged_record_vouches_for_nothing(record):
    replace_report(Path(), "a", {"a.json": b"1"})
    Path(".mtlbounds/reports.json").write_text(record)
    with pytest.raises(InputError, match="no record"):
        replace_report(Path(), "a", {"a.json": b"2"})


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_run_that_dies_at_any_step_leaves_files_of_one_report():
    old = dict.fromkeys(["a.json", "a.csv", "model.npz"], b"old")
    new = dict.fromkeys(["a.json", "a.csv", "a.tex"], b"new")
    seen = []
    while new not in seen:
        replace_report(Path(), "a", old)
        assert visible_files(".") == old
        if (child := os.fork()) == 0:
            steps = iter(range(len(seen)))

            def die_in_time(event, arguments, steps=steps):
                if event in ("os.remove", "os.rename") and next(steps, None) is None:
                    os._exit(0)

            try:
                sys.addaudithook(die_in_time)
                replace_report(Path(), "a", new)
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        files = visible_files(".")
        assert len(set(files.values())) <= 1
        assert "a.json" not in files or files in (old, new)
        seen.append(files)
        assert len(seen) < 50
    assert {} in seen


def test_runs_at_the_same_time_leave_one_report():
    reports = [dict.fromkeys(["a.json", "a.csv", f"{n}.tex"], b"%d" % n) for n in range(8)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda files: replace_report(Path(), "a", files), reports))
    assert visible_files(".") in reports


def test_the_backend_of_a_notebook_breaks_no_command():
    start = [sys.executable, "-c", "from studies._cli.main import main; main()"]
    environment = os.environ | {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}
    subprocess.run([*start, *FORMULA, "--out", "out"], env=environment, check=True)
    assert Path("out/formula.png").stat().st_size


def test_files_of_one_name_are_told_apart_without_their_shared_folder():
    files = [Path("private folder", site, "data.csv").resolve() for site in ("north", "south")]
    for file in files:
        file.parent.mkdir()
        pd.read_csv(DATA).drop(columns="task").to_csv(file, index=False)
    assert list(load_tasks(files).names) == ["north/data.csv", "south/data.csv"]
