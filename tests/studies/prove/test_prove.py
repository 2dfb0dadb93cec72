"""The command ``prove``."""

import json

import pytest
from click.testing import CliRunner

import studies
from studies._cli.main import main


def run(*arguments):
    return CliRunner().invoke(main, ["prove", *arguments])


@pytest.mark.parametrize(
    ("arguments", "status", "code"),
    [
        (["mtlbounds.li_theorem10", "--rises-in", "s"], "proved", 0),
        (["log(T)/T", "--falls-in", "T", "--where", "T >= 3"], "proved", 0),
        (["log(T)/T", "--falls-in", "T"], "refuted", 1),
        (["T^2", "--at-most", "2^T"], "refuted", 1),
        (["sqrt(T - 3)", "--at-most", "T"], "undecided", 0),
    ],
)
def test_the_status_and_the_exit_code(arguments, status, code):
    result = run(*arguments, "--json")
    assert (json.loads(result.stdout)["status"], result.exit_code) == (status, code)
    assert run(*arguments).stdout.startswith(status.upper())


@pytest.mark.parametrize("more", [[], ["--rises-in", "T", "--falls-in", "T"], ["--at-most", "K"]])
def test_bad_input(more):
    assert run("T", *more).exit_code == 2


def test_a_users_theorem_and_a_stored_witness_at_inf(tmp_path):
    file = tmp_path / "mine.toml"
    file.write_text('[mine]\nformula = "K - floor(1 - 1/s)"\nsymbols = { K = "T" }\n')
    out = tmp_path / "out"
    assert run("mine", "--rises-in", "s", "--define", str(file), "--out", str(out)).exit_code == 1
    assert studies.load_result(out / "prove.json").witness["s"][1] == float("inf")
