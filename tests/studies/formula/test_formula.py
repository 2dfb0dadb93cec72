"""``mtlbounds formula``."""

import json

import pytest
from click.testing import CliRunner
from matplotlib.figure import Figure

import bounds
import studies
from bounds.internal import describe
from studies._cli.main import main
from studies._formula.run import FormulaResult, formula

pytestmark = pytest.mark.filterwarnings("always::bounds.UnprovedWarning")


def run(line, *more):
    return CliRunner().invoke(main, ["formula", *line.split(), *more])


def answer(line):
    result = run(line, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_the_list():
    assert [row["id"] for row in answer("")["claims"]] == [c.id for c in bounds.catalog()]
    text = run("--status refuted").stdout
    assert "zhang2015.theorem7" in text
    assert "li2014.theorem13" not in text


def test_a_value_and_its_status():
    line = "li2014.theorem10 --at T=8,N=100,R=1,s=2"
    found = answer(line)
    assert (found["id"], found["status"], found["status_at"]) == (
        "li2014.theorem10",
        "refuted",
        "proved",
    )
    assert found["value"] == pytest.approx(0.1)
    assert r"\sqrt" in found["latex"]
    assert answer(f"{line} --normalisation 1/n")["value"] == pytest.approx(0.05)
    assert run(line).stderr == ""
    assert "refuted" in run(f"{line} --latex").stderr
    assert answer("li2014.theorem13 --at T=8,N=9,M=2,R=1,s=1,r=inf")["value"] == "inf"


def test_a_refuted_point_warns_once_and_has_a_correction():
    line = "li2014.theorem10 --at T=2,N=2,R=1,s=1"
    result = run(line)
    assert result.exit_code == 0
    assert result.stderr.count("Warning") == 1
    assert "mtlbounds.li_theorem10" in result.stderr
    assert answer(f"{line} --corrected")["value"] > 0.8536 > answer(line)["value"]


def test_exports_come_out_untouched():
    bound = bounds.get("mtlbounds.trace")
    result = run("mtlbounds.trace --env theorem --symbols T=K,N=n --bibtex")
    latex = bound.latex(env="theorem", symbols={"T": "K", "N": "n"})
    assert result.stdout == f"{latex}\n{bound.bibtex()}\n"


def test_solving_and_order_of_a_composition():
    line = "zhang2015.theorem2 --stability zhang2015.theorem3 --loss zhang2015.theorem4"
    line += " --at m=2,kappa=1,sigma=1,eta=1,lambda1=0.5,delta=0.05"
    found = answer(f"{line} --solve-for n0 --target 0.1 --order n0")
    assert found["value"] == pytest.approx(0.1, rel=1e-3)
    assert found["solution"] == 5413
    assert found["order"] == "1/sqrt(n0)"


def test_every_statement_has_a_plain_description():
    for claim in bounds.catalog():
        description = dict(describe(claim))
        assert description["status"] == claim.status
        assert not set("\\$") & set("".join(description.values()))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("li2014.theorem99", "no statement"),
        ("li2014.theorem10 --at T=8", "needs a value for N"),
        ("li2014.corollary1 --at T=8,N=9,M=9,R=1,s=2,r=1.5", "mtlbounds.trace"),
        ("li2014.theorem8 --at s=2", "no formula"),
        ("li2014.theorem10 --symbols T=N", "clash"),
        ("li2014.theorem10 --symbols T", "T=K"),
        ("li2014.theorem10 --solve-for N", "target"),
        ("mtlbounds.trace --corrected", "no correction"),
        ("zhang2015.theorem2 --loss zhang2015.theorem4", "stability"),
        ("--at T=8", "name a statement"),
        ("--latex", "name the statement"),
    ],
)
def test_bad_input(line, message):
    result = run(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_files_and_a_stored_result(tmp_path):
    result = run("li2014.theorem10 --at T=8,N=200,R=1,s=inf --out", str(tmp_path))
    assert result.exit_code == 0, result.output
    assert {path.suffix for path in tmp_path.iterdir()} >= {".json", ".png", ".tex", ".bib"}
    stored = studies.load_result(tmp_path / "formula.json")
    assert isinstance(stored, FormulaResult)
    assert stored.plot().lines[-1].get_ydata() == pytest.approx([stored.value])
    assert sum(bar.get_height() for bar in formula().plot().patches) == len(bounds.catalog())


def test_the_answers_are_in_the_users_symbols():
    line = "mtlbounds.li_theorem10 --symbols T=K,s=p,N=n"
    for name in "TK":
        assert "% order: O(K**(-1/p)) as K grows" in run(f"{line} --order {name}").stdout
    assert answer(f"{line} --order T")["order"] == "K**(-1/p)"
    assert (
        "% solution: n = 100" in run(f"{line} --at K=8,R=1,s=2 --solve-for n --target 0.1").stdout
    )
    assert "given twice" in run(f"{line} --at K=8,T=8").stderr
    swapped = formula("mtlbounds.li_theorem10", order="N", symbols={"N": "T", "T": "N"})
    assert swapped.order == "1/sqrt(T)"


def test_the_figure_is_in_the_users_symbols_and_says_what_it_leaves_out():
    point = {"T": 8, "N": 100, "M": 3, "R": 1, "s": 1, "r": 2}
    ax = formula("li2014.theorem13", at=point, symbols={"T": "K", "N": "n"}).plot(Figure().gca())
    assert (ax.get_xlabel()[:2], ax.get_title().split()[:3]) == ("n:", ["K", "=", "8,"])
    assert "off the axes: inf at n = 100" in ax.get_legend_handles_labels()[1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("li2014.theorem10 --at T=1e300,N=1e300,R=1,s=1", "overflows at T=1e+300"),
        ("li2014.theorem6 --at p=1000,S=10", "overflows at p=1000"),
        (
            "zhang2015.theorem5 --at m=1,kappa=1e200,sigma=1,beta=1 --solve-for n0 --target 1",
            "overflows",
        ),
        ("li2014.theorem10 --at T=1e300,R=1,s=1 --solve-for N --target 1e-320", "overflows"),
        ("li2014.theorem6 --at p=1e300 --order S", "p is above"),
        ("mtlbounds.trace --at s=1e300,r=1e300,M=1e300 --order T", "s is above"),
    ],
)
def test_huge_values_are_bad_input(line, cause):
    result = run(line)
    assert result.exit_code == 2
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("wrong", "advice", "right"),
    [
        ("--latex", "name the statement", "mtlbounds.trace --latex"),
        ("--order N", "name a statement", "mtlbounds.li_theorem10 --order N"),
        (
            "mtlbounds.trace --symbols K",
            "as in T=K,N=n",
            "mtlbounds.li_theorem10 --symbols T=K,N=n",
        ),
        (
            "zhang2015.remark7 --at mu=1,sigma=1,kappa=1 --solve-for n0",
            "needs both",
            "+ --target 1",
        ),
        (
            "zhang2015.theorem2 --loss zhang2015.theorem6",
            "together with a stability",
            "+ --stability zhang2015.theorem5",
        ),
        ("li2014.theorem10 --at T=8,N=9,R=1,s=2 --latex", "add --corrected", "+ --corrected"),
        (
            "zhang2015.theorem2 --stability zhang2015.theorem7 --latex",
            "or --corrected",
            "+ --corrected",
        ),
    ],
)
def test_the_advice_works(wrong, advice, right):
    assert advice in run(wrong).stderr
    result = run(right.replace("+", wrong))
    assert (result.exit_code, result.stderr) == (0, "")


def test_a_looser_correction_is_not_advised_where_the_statement_is_proved():
    line = "li2014.corollary1 --at T=8,N=9,M=1,R=1,s=1,r=2 --env theorem"
    result = run(line)
    assert "--corrected" not in result.stderr
    assert "--env theorem states" in result.stderr
    assert "Case 1 is proved if" in result.stdout


def test_a_solution_for_the_gap_is_not_passed_off_as_one_for_the_risk():
    parts = {"stability": "mtlbounds.zhang_theorem5", "loss": "zhang2015.theorem6"}
    model = {"m": 4, "kappa": 1, "sigma": 1, "eta": 1, "alpha": 1, "beta": 2, "delta": 0.05}
    question = {"solve_for": "n0", "target": 0.1, **parts}
    gap = formula("zhang2015.theorem2", at=model, **question)
    risk = formula("zhang2015.theorem2", at=model | {"R_emp": 0.05}, **question)
    assert gap.solution < risk.solution
    assert "not of the risk" in dict(gap.description)["taken as 0"]
    assert "taken as 0" not in dict(risk.description)


def test_machine_checked_narrows_the_list():
    listed = json.loads(run("--machine-checked --json").stdout)["claims"]
    checked = {entry["id"]: entry["machine_checked"] for entry in listed}
    assert list(checked) == [claim.id for claim in bounds.catalog() if claim.machine_checked]
    assert len(checked) >= 30
    assert checked["li2014.theorem13"] == "proved"
    assert checked["li2014.theorem10"] == "proved by range; refuted"
    assert run("li2014.theorem10 --machine-checked").exit_code == 2


def test_a_statement_and_a_table_say_what_is_machine_checked():
    shown = dict(formula("li2014.theorem10").description)["machine-checked"]
    assert "refuted at T=2, N=2, R=1, s=1" in shown
    assert "finite dimension" in shown
    assert "machine-checked" not in dict(formula("maurer2006.schatten").description)
    table = formula(["li2014.theorem13", "maurer2006.schatten"], table="markdown").table
    assert table.count("Machine-checked: proved. The proof is for tasks of one size") == 1
