"""No crash reads as a verdict, no failure loses a result, and names do not steer the terminal."""

import json
import os
import subprocess
import sys
import warnings
from pathlib import Path

import click
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from joblib import cpu_count
from rich.console import Console

import studies
from studies._cli.main import main
from studies._core import progress as _progress
from studies._core.parallel import Workers
from studies._core.screen import Screen
from studies._core.tables import terminal_table

COMMANDS = main.list_commands(None)
CURVE = ["curve", "--per-class", "5", "--s", "2", "--draws", "16"]
HOSTILE = "a\x1b[2J\x9b\rb"
SHOWN = r"a\x1b[2J\x9b\rb"


def run(*arguments, **settings):
    return CliRunner(**settings).invoke(main, list(map(str, arguments)), color=True)


def raiser(error):
    def fail(*arguments, **keywords):
        raise error

    return fail


def command(name):
    return main.get_command(click.Context(main), name)


@pytest.mark.parametrize("name", COMMANDS)
@pytest.mark.parametrize("stage", ["parse_args", "invoke"])
@pytest.mark.parametrize(
    ("error", "status", "words"),
    [
        (MemoryError(), 3, "out of memory"),
        (OverflowError("math range error"), 3, "too large"),
        (KeyError("k"), 3, "unexpected KeyError"),
        (EOFError("two\nlines"), 3, "two lines"),
        (np.linalg.LinAlgError("no convergence"), 3, "LinAlgError"),
        (ConnectionError("lost the scheduler"), 3, "lost the scheduler"),
        (FileNotFoundError("absent.csv"), 2, "absent.csv"),
        (studies.InputError(HOSTILE), 2, SHOWN),
        (KeyboardInterrupt(), 130, "Interrupted"),
    ],
)
def test_a_failure_is_one_line(monkeypatch, name, stage, error, status, words):
    monkeypatch.setattr(command(name), "parse_args", lambda *_: [])
    monkeypatch.setattr(command(name), stage, raiser(error))
    outcome = run(name)
    assert (outcome.exit_code, outcome.stdout) == (status, "")
    [line] = outcome.stderr.splitlines()
    assert words in line


def test_a_command_that_cannot_be_imported_fails_the_help_cleanly(monkeypatch):
    monkeypatch.setitem(sys.modules, "studies._audit.command", None)
    assert run("--help").exit_code == run("audit").exit_code == 3


def test_the_traceback_comes_when_asked_for(monkeypatch):
    monkeypatch.setattr(command("curve"), "invoke", raiser(KeyError()))
    assert "MTLBOUNDS_TRACEBACK=1" in run("curve").stderr
    outcome = run("curve", env={"MTLBOUNDS_TRACEBACK": "1"})
    assert outcome.exit_code == 3 and "in fail" in outcome.stderr


@pytest.mark.skipif(cpu_count() < 2, reason="needs worker processes")
def test_a_killed_worker_and_its_advice(monkeypatch):
    parent = os.getpid()

    def work(ctx):
        Workers(ctx.params["jobs"]).map(lambda *_: os.getpid() == parent or os._exit(9), 0, "ab")

    monkeypatch.setattr(command("compare"), "invoke", work)
    outcome = run("compare", "--jobs", 2)
    [line] = outcome.stderr.splitlines()
    assert outcome.exit_code == 3 and "killed" in line and "--jobs 1" in line
    assert run("compare", "--jobs", 1).exit_code == 0


@pytest.mark.parametrize(("name", "rows"), [("curve", True), ("reproduce", False)])
def test_advice_names_only_options_that_the_command_has(monkeypatch, name, rows):
    monkeypatch.setattr(command(name), "parse_args", raiser(MemoryError()))
    assert ("--rows" in run(name).stderr) == rows


def test_a_failure_to_print_loses_no_file(monkeypatch, tmp_path):
    monkeypatch.setattr(Screen, "text", raiser(BrokenPipeError()))
    assert run(*CURVE, "--out", tmp_path).exit_code == 3
    suffixes = {path.suffix for path in tmp_path.glob("curve.*")}
    assert suffixes == {".json", ".csv", ".png", ".pdf", ".tex"}


def test_a_failure_to_write_still_prints(monkeypatch, tmp_path):
    full = raiser(OSError(28, "No space left on device"))
    monkeypatch.setattr("studies._core.report_folder.create_file", full)
    outcome = run(*CURVE, "--out", tmp_path, "--json")
    assert outcome.exit_code == 3 and "cannot write" in outcome.stderr
    assert json.loads(outcome.stdout)["study"] == "curve"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_that_cannot_be_written():
    start = [sys.executable, "-c", "from studies._cli.main import main; main()"]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*start, "--version"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, len(done.stderr.splitlines())) == (3, 1)
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*start, "formula"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (3, b"")


@pytest.mark.parametrize(
    ("name", "charset", "shown"),
    [("Łódź", "cp1252", r"\u0141ód\u017a"), ("a\x1b[2Jb", "utf-8", r"a\x1b[2Jb")],
)
def test_any_task_name_is_printed_and_kept(tmp_path, name, charset, shown):
    x = np.random.default_rng(0).normal(size=8)
    frame = pd.DataFrame({"task": [name] * 4 + ["b"] * 4, "x": x, "label": [1, -1] * 4})
    frame.to_csv(tmp_path / "d.csv", index=False)
    for words in (
        ("stability", "--jobs", 1, "--verbose", "--out", tmp_path),
        ("certify", "--predictions", "x", "--risk", "auc", "--per-task"),
    ):
        outcome = run(*words, tmp_path / "d.csv", charset=charset)
        assert outcome.exit_code == 0
        assert shown in outcome.stdout and "\x1b" not in outcome.output
    stored = studies.load_result(tmp_path / "stability.json")
    assert json.dumps(name) in stored.to_json() and "\x1b" not in str(stored)


def test_tables_show_control_characters_on_any_console():
    console = Console(color_system=None, width=200)
    with console.capture() as capture:
        console.print(
            terminal_table(pd.DataFrame({HOSTILE: [HOSTILE]}), title=HOSTILE, notes=[HOSTILE])
        )
    assert capture.get().count(SHOWN) == 4


def test_messages_show_control_characters(monkeypatch):
    def work(ctx):
        warnings.warn(HOSTILE, stacklevel=1)
        with _progress.progress(HOSTILE, 3):
            _progress._current.get().tick(terminal=False)
        raise click.UsageError(HOSTILE)

    monkeypatch.setattr(_progress, "_FIRST_LINE_SECONDS", 0)
    monkeypatch.setattr(command("curve"), "invoke", work)
    assert run("curve").stderr.count(SHOWN) == 3


@pytest.mark.parametrize("name", ["curve", "check", "compare"])
def test_help_says_that_linear_is_the_cosine(name):
    assert "linear (the cosine" in " ".join(run(name, "--help").stdout.split())


def test_more_folds_than_an_integer_holds_leave_one_row_out():
    options = {"methods": "average", "runs": 1, "train": 0.5, "C": [1, 9], "r": 2, "jobs": 1}
    tasks = studies.load_tasks(pairs="3/8", per_class=6)
    huge, each = (studies.compare(tasks, folds=folds, **options) for folds in (10**30, 12))
    assert huge.rows == each.rows


@pytest.mark.parametrize("is_terminal", [True, False])
def test_only_a_terminal_gets_an_error_wrapped_and_no_option_is_cut(
    monkeypatch, capsys, is_terminal
):
    advice = "say so with --independent-rows " * 9
    monkeypatch.setattr(command("formula"), "callback", raiser(ValueError(advice)))
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setenv("COLUMNS", "60")
    with pytest.raises(SystemExit):
        main(["formula"])
    text = capsys.readouterr().err
    assert text.split() == ["Error:", *advice.split()]
    assert (max(map(len, text.splitlines())) <= 60) == is_terminal
