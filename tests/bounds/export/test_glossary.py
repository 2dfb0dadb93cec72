"""An export defines every symbol that it uses, as read from the LaTeX itself."""

import math
import re
import shutil
import subprocess

import pytest

import bounds
from bounds._export.typeset import GREEK

pytestmark = pytest.mark.filterwarnings("ignore::bounds.UnprovedWarning")

MINE = bounds.define(
    "C*B*sqrt(k*(s_star - 1)) / (K^(1/s) * sqrt(n))",
    where="1 < s <= 2",
    symbols={"K": "T", "n": "N", "B": "sqrt(R)"},
    parameters={"C": 2, "k": 3},
)
OWN = [
    MINE,
    bounds.define("2*sqrt(R*lambda_max*d/N)"),
    bounds.define("R_emp + 2*tau + M*sqrt(log(1/delta)/n0)", quantity="risk"),
    bounds.compose(MINE, into="mtlbounds.li_theorem7_expected"),
    bounds.compose("mtlbounds.trace", into="mtlbounds.li_theorem7_expected"),
    bounds.compose("zhang2015.theorem9", "zhang2015.theorem10"),
]
CLAIMS = [*bounds.catalog(), *OWN]
BOUNDS = [claim for claim in CLAIMS if isinstance(claim, bounds.Bound)]

NOT_SYMBOLS = (
    r"\\(?:text|begin|end)\{[^{}]*\}|\\\\\[\w+\]|\\mathrm\{e\}|\\pi\b|\\operatorname\{tr\}"
    r"|(?:\\mathcal\{O\}|\bo)(?=\(|\\left)"
)
INDEX = r"_(?:\{(?:[^{}]|\{[^{}]*\})*\}|\w)"
SYMBOL = rf"(\\(?:operatorname|mathrm)\{{\w+\}}|\\[A-Za-z]+|[A-Za-z])({INDEX})?"
# Statements without a formula quantify over these themselves.
BOUND_BY_THE_STATEMENT = {
    "li2014.theorem8": {"a"},
    "li2014.theorem11": {"a"},
    "li2014.algorithm1": {r"\epsilon"},
    "li2014.proposition2": {"j"},
    "zhang2015.remark8": {"W"},
    "mtlbounds.class_any_lower": {"w"},
}


def symbols(latex, *, indexed):
    """The letters in some mathematics; if `indexed`, each with its index."""
    found = re.findall(SYMBOL, re.sub(NOT_SYMBOLS, " ", latex))
    return {
        letter + re.sub(r"[{}]", "", index) * indexed
        for letter, index in found
        if len(letter) == 1 or letter[1:] in GREEK or letter.endswith("}")
    }


def as_prose(aligned):
    """Rows for math mode as sentences with dollar signs."""
    rows = re.sub(r"\\(begin|end)\{aligned\}|\\\\\n|&", " ", aligned)
    pieces = re.split(r"\\text\{((?:[^{}]|\{[^{}]*\})*)\}", rows)
    return " ".join(
        piece if index % 2 else f"${piece.strip()}$"
        for index, piece in enumerate(pieces)
        if piece.strip()
    )


def undefined(claim, text):
    """The symbols of the formula and its abbreviations that no sentence of `text` introduces."""
    formula = claim.latex(env="inline")
    assert formula in text
    rest = text.replace(formula, "").partition(r"\textbf{Status.}")[0]
    if rest.startswith(r"\begin{aligned}"):
        rest = as_prose(rest)
    used = formula
    introduced = ""
    for sentence in re.split(r"(?<=\.)\s", rest):
        for mathematics in re.findall(r"\$([^$]*)\$", sentence):
            if re.search(r"(Here|In case|Suppose that|This is for)\b", sentence):
                # An abbreviation introduces its left side only, and a condition nothing.
                is_abbreviation = re.search(r"Here|In case", sentence)
                left, _, right = mathematics.partition(" = ")
                introduced += f" {left}" if is_abbreviation else ""
                used += f" {right}" if is_abbreviation else f" {mathematics}"
            elif "A star" not in sentence and not mathematics.strip().startswith(("s^", "r^")):
                introduced += f" {mathematics}"
    indexed = isinstance(claim, bounds.Bound)
    known = symbols(introduced, indexed=indexed) | symbols(introduced, indexed=False)
    return symbols(used, indexed=indexed) - known - BOUND_BY_THE_STATEMENT.get(claim.id, set())


def test_the_reading_finds_what_is_left_undefined():
    claim = bounds.get("mtlbounds.li_theorem10")
    assert {r"\tau", "T", "N", "R", "s"} <= undefined(claim, claim.latex(env="inline"))
    without_tasks = claim.latex(env="equation").replace("$T$ is the number of tasks.", "")
    assert undefined(claim, without_tasks) == {"T"}


@pytest.mark.parametrize("env", [None, "equation", "theorem"])
def test_every_symbol_is_defined(env):
    missing = {claim.id: undefined(claim, claim.latex(env=env)) for claim in CLAIMS}
    assert {id: letters for id, letters in missing.items() if letters} == {}


def test_a_table_says_all_that_the_theorem_says_of_the_symbols():
    for bound in BOUNDS:
        table = bounds.table([bound])
        theorem = bound.latex(env="theorem").partition(r"\par\noindent")[0]
        sentences = [line for line in theorem.splitlines()[1:] if line.endswith(".")]
        if bound is not MINE:  # a table keeps our letters unless it is given the user's
            assert [sentence for sentence in sentences if sentence not in table] == []
    assert r"$B = \sqrt{R}$" in bounds.table([MINE]) and "$K = T$" in bounds.table([MINE])


def test_the_formula_alone_has_its_abbreviations_and_its_range_in_the_users_letters():
    text = bounds.get("mtlbounds.li_theorem10").latex(symbols={"T": "K"})
    assert r"\rho = 2 \ln K" in text and r"\tau = \min\{s^{*}, \rho\}" in text
    assert r"K \text{ is the number of tasks." in text
    assert r"1 < s \le 2" in MINE.latex()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_formulas_and_tables_compile_and_fit_the_page(tmp_path):
    parts = [rf"\[{claim.latex()}\]" for claim in CLAIMS]
    parts += [claim.latex(env=env) for claim in OWN for env in ("equation", "theorem")]
    parts.append(bounds.table(BOUNDS))
    preamble = r"\documentclass{article}\usepackage{amsmath,booktabs}\newtheorem{theorem}{Theorem}"
    page = r"\textwidth=16cm\oddsidemargin=0cm\emergencystretch=3em\begin{document}"
    (tmp_path / "all.tex").write_text("\n\n".join([preamble, page, *parts, r"\end{document}"]))
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "all.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert run.returncode == 0, run.stdout[-1500:]
    assert re.findall(r"Overfull \\hbox.*", run.stdout) == []


@pytest.mark.parametrize(
    ("id", "growing", "rate"),
    [
        ("mtlbounds.trace", "TN", r"\frac{\sqrt{\ln{\left(T \right)}}}{\sqrt{N} T}"),
        ("mtlbounds.trace", "M", r"\sqrt{\ln{\left(M \right)}}"),
        ("mtlbounds.li_corollary1", "TNM", r"\ln{\left(M T \right)}}}{\sqrt{N} T}"),
        ("li2014.corollary1_branch2_s1", "TNM", r"\sqrt{\ln{\left(M T \right)}}}{\sqrt{N} T}"),
    ],
)
def test_a_rate_with_a_changing_exponent_is_short_and_true(id, growing, rate):
    assert rate + r"\bigr)" in bounds.table([id], rates_in=list(growing), at={"s": 1, "r": 1})

    def ratio(size):
        point = {"T": 1, "N": 1, "M": 1} | dict.fromkeys(growing, size)
        value = bounds.get(id).evaluate(R=1, s=1, r=1, **point)
        return value * point["T"] * point["N"] ** 0.5 / math.log(point["T"] * point["M"]) ** 0.5

    assert ratio(1e12) == pytest.approx(ratio(1e6), rel=0.05)
