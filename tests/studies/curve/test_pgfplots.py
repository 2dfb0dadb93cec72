"""A curve for a paper: its pgfplots source, its normalisation, and the lines that it shows."""

import math
import re
import shutil
import subprocess

import pytest
from matplotlib.figure import Figure

import studies

TASKS = studies.synthetic_tasks()
MAURER = "maurer2006.lemma11"


def curve(**options):
    return studies.curve(TASKS, draws=50, **options)


@pytest.fixture(scope="module")
def over_s():
    return curve(s=[1, 2, math.inf])


def labels(result, **options):
    return result.plot(Figure().gca(), **options).get_legend_handles_labels()[1]


def test_the_source_holds_the_numbers_of_the_result(over_s):
    coordinates = re.search(r"coordinates \{(.*?)\}", over_s.to_pgfplots())[1]
    x, y = zip(*re.findall(r"\((\S+),(\S+)\)", coordinates), strict=True)
    assert list(map(float, x)) == [0, 0.5, 1]
    assert list(map(float, y)) == pytest.approx([point.erc for point in over_s.points], rel=1e-8)


def test_a_bound_for_one_s_says_so_and_is_drawn_only_there(over_s):
    ax = over_s.plot(Figure().gca())
    (line,) = (line for line in ax.lines if "Lemma 11" in line.get_label())
    assert r"stated for $s = \infty$" in line.get_label()
    assert line.get_xydata().tolist() == [[math.inf, over_s.points[-1].bounds[MAURER]]]


def test_every_line_can_be_left_out(over_s):
    shown = labels(over_s, show="all")
    for name in ("erc", "band", *over_s.points[0].bounds):
        assert len(labels(over_s, show="all", hide=name)) == len(shown) - 1
    assert "Lemma 11" in over_s.to_pgfplots()
    assert "Lemma 11" not in curve(s=[1, math.inf], hide=MAURER).to_pgfplots()


def test_the_other_normalisation_halves_every_number_and_reads_overlays_in_it(over_s):
    half = curve(s=[1, 2, math.inf], normalisation="1/n", overlay="mine=sqrt(R/N)")
    whole = over_s.to_frame().select_dtypes("number").drop(columns=["s", "r"])
    assert half.to_frame()[whole.columns].equals(whole / 2)
    assert half.points[0].bounds["mine"] == pytest.approx(min(half.sizes) ** -0.5)
    assert "1/n" in half.plot(Figure().gca()).get_ylabel() and "1/n" in half.to_pgfplots()
    with pytest.raises(studies.InputError, match="normalisation must be"):
        curve(normalisation="3/n")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_source_compiles_and_fits_a_column(over_s, tmp_path):
    over_size = curve(over="N", s=1.4, overlay={"_$ & 5%": "1/N"})
    pictures = [
        over_s.to_pgfplots(show="all"),
        over_size.to_pgfplots(),
        curve(of="l1").to_pgfplots(),
    ]
    preamble = r"\documentclass{article}\usepackage{pgfplots}\pgfplotsset{compat=1.16}"
    page = r"\textwidth=3.25in\parindent=0pt\begin{document}"
    (tmp_path / "all.tex").write_text("\n\n".join([preamble, page, *pictures, r"\end{document}"]))
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "all.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert run.returncode == 0, run.stdout[-1500:]
    assert "Overfull" not in run.stdout
