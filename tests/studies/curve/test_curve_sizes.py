"""`curve` over N, T and M, and its overlays."""

import itertools
import json
import math

import matplotlib.pyplot as plt
import numpy as np
import pytest
from click.testing import CliRunner
from matplotlib.colors import same_color
from matplotlib.figure import Figure

import bounds
import rademacher
import studies
from mtl_models.kernels import gram_matrices
from rademacher import Features
from studies._cli.main import main
from studies._complexity.storage import Storage
from studies._curve.subsets import Subsets

ROWS = np.random.default_rng(0).normal(0.5, 1, (18, 3))
TASKS = studies.Tasks(ROWS, np.resize([1, -1], 18), np.repeat([0, 1, 2], 6))
KERNELS = ["gaussian:2", "linear", "poly:2"]
GRAMS = [gram_matrices(KERNELS, X) for X in np.split(ROWS, 3)]
ORTHOGONAL = [np.eye(8)] * 4

pytestmark = pytest.mark.filterwarnings("ignore:nearly")


def curve(tasks=None, **options):
    return studies.curve(tasks, **{"draws": 200, "jobs": 1, **options})


@pytest.mark.parametrize("over", ["N", "T"])
def test_subsets_are_nested_random_and_seeded(over):
    def kept(seed):
        subsets = Subsets(TASKS, None, "dot", None, over, seed)
        return [
            set(np.vstack(subsets.take(k, Storage()).embedding.features)[:, 0]) for k in (1, 2, 3)
        ]

    assert all(a < b for a, b in itertools.pairwise(kept(0)))
    assert kept(0) == kept(0)
    assert any(kept(seed) != kept(0) for seed in (1, 2, 3))


@pytest.mark.parametrize("over", ["N", "T", "M"])
def test_each_point_is_the_erc_of_its_subset_from_rows_or_from_grams(over):
    options = {"over": over, "values": [2, 1], "s": 1, "draws": 2000}
    result, given = curve(TASKS, kernels=KERNELS, **options), curve(grams=GRAMS, **options)
    subsets = Subsets(None, GRAMS, None, None, over, 0)
    for count, point, twin in zip((1, 2), result.points, given.points, strict=True):
        sizes = {"T": 3, "N": 6, "M": 3, over: count}
        assert sizes == {"T": point.T, "N": point.N, "M": point.M}
        assert point.erc == pytest.approx(twin.erc)
        exact = rademacher.exact_erc(subsets.take(count, Storage()).embedding.grams, s=1).value
        assert abs(point.erc - exact) < 5 * point.stderr + 1e-9 < 0.05 * exact


def test_the_median_width_is_that_of_all_rows():
    subsets = Subsets(TASKS, None, None, None, "N", 0)
    assert subsets.take(2, Storage()).kernels == curve(TASKS, s=2).kernels


def test_slopes_and_rates_on_orthogonal_points():
    # There the ERC is 2 / (sqrt(N) T^(1/s)).
    result = curve(grams=ORTHOGONAL, over="T", s=3, overlay="mine=2*log(2*T)/T")
    assert [point.T for point in result.points] == [1, 2, 3, 4]
    assert result.trends["erc"].slope == pytest.approx(-1 / 3)
    assert result.trends["li2014.theorem10"].rate == "T^(-1/3)"
    assert result.trends["mine"].rate == "log(T)/T"
    over_n = curve(grams=ORTHOGONAL, over="N").trends["maurer2006.lemma11"]
    assert (over_n.slope, over_n.rate) == (pytest.approx(-0.5), "1/sqrt(N)")


def test_a_class_follows_the_number_of_tasks_and_has_its_literature():
    assert [point.T for point in curve(TASKS, of="graph", over="T", values=[2, 3]).points] == [2, 3]
    point = curve(grams=Features(np.split(ROWS, 3)), of="schatten:1", over="N").points[-1]
    top, longest = np.linalg.eigvalsh(ROWS.T @ ROWS / 18)[-1], np.linalg.norm(ROWS, axis=1).max()
    expected = 2 / 18**0.5 * (top**0.5 + longest * (2 * (math.log(3) + 1) / 3) ** 0.5)
    assert point.bounds["pontil2013.proposition6"] == pytest.approx(expected)


def test_only_the_lower_bound_refutes_an_overlay():
    (plain,) = curve(TASKS, s=1).points
    ends = [0, plain.lower_bound, plain.erc, min(plain.limit, plain.best_proved), 9]
    assert ends == sorted(set(ends))
    overlay = {name: str((a + b) / 2) for name, a, b in zip("abcd", ends, ends[1:], strict=False)}
    overlay["confirmed"] = str(plain.best_proved)
    result = curve(TASKS, s=1, overlay=overlay)
    assert plain.limit > plain.best_proved
    assert result.points[0].exceeded == {"a": "lower_bound", "b": "erc", "c": "limit"}
    assert result.points[0].best_proved == plain.best_proved
    assert [note[0] for note in result._notes() if "fails" in note] == ["a"]
    labels = result.plot(Figure().gca()).get_legend_handles_labels()[1]
    assert [label.split(":")[0] for label in labels[-3:]] == ["Fails", "Doubtful", "Not confirmed"]


def test_a_bound_that_is_attained_is_not_marked():
    result = curve(grams=ORTHOGONAL, over="N", s=3, overlay="2/sqrt(N)/T^(1/s)")
    assert not any(point.exceeded for point in result.points)


def test_a_theorem_keeps_its_symbols_range_and_factor_and_is_never_proved():
    mine = bounds.define(
        "B/n",
        symbols={"n": "N", "B": "sqrt(R)"},
        where="n >= 4",
        normalisation="1/n",
        proved=True,
    )
    result = curve(TASKS, over="N", values=[2, 4], R=9, overlay=mine)
    assert [point.bounds.get(mine.id) for point in result.points] == [None, 1.5]
    assert result.points[1].statuses[mine.id] == "open"
    assert result.overlays == {mine.id: "My theorem, declared proved"}
    assert "it covers N >= 4" in curve(TASKS, over="N", values=2, overlay=mine).notes[-1]


@pytest.mark.parametrize("options", [{"of": "l1"}, {"kernels": "dot", "s": 2}])
def test_a_true_theorem_is_not_shown_to_fail_on_rows_that_are_too_long(options):
    jensen = "2*sqrt(R/(N*T))"
    with pytest.raises(studies.InputError, match="these data break: multiply it by x_max"):
        curve(TASKS, overlay=f"mine={jensen}", **options)
    [point] = curve(TASKS, overlay=f"mine=x_max*{jensen}", **options).points
    assert point.erc < point.bounds["mine"]
    assert not point.exceeded


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"over": "N", "values": [7]}, "from 1 to 6, the number of rows"),
        ({"over": "T", "values": [1.5]}, "whole number"),
        ({"over": "T", "values": [math.inf]}, "whole number"),
        ({"over": "M"}, "repeat --kernel"),
        ({"over": "N", "s": [1, 2]}, "one value of s"),
        ({"overlay": "mine=2/n"}, "overlay mine: unknown symbol n"),
        ({"overlay": ["a=1", "a=2"]}, "name a is taken"),
        ({"overlay": "erc=1"}, "name erc is taken"),
        ({"overlay": "li2014.theorem10=1"}, "is taken"),
        ({"overlay": "li2014.theorem1O"}, "nearest"),
        ({"overlay": "pontil2013.proposition6"}, "about erc_schatten"),
        ({"overlay": "zhang2015.theorem5"}, "about stability"),
        ({"overlay": "li2014.theorem10", "kernels": KERNELS}, "several kernels"),
        ({"overlay": "li2014.theorem10", "kernels": "dot"}, "these data break"),
    ],
)
def test_bad_input_names_its_cause(options, cause):
    with pytest.raises(studies.InputError, match=cause):
        curve(TASKS, **options)


def test_the_command_and_its_stored_result(tmp_path):
    (tmp_path / "a.toml").write_text('[mine]\nformula = "2/n"\nsymbols = { n = "N" }')
    words = "curve --per-class 4 --over N --values 2,8 --draws 200 --json --overlay mine"
    more = ["--overlay", "_$ & 5%=1/T", "--define", str(tmp_path / "a.toml")]
    text = CliRunner().invoke(main, [*words.split(), *more]).stdout
    points = json.loads(text)["points"]
    assert [(p["N"], p["T"], p["bounds"]["mine"]) for p in points] == [(2, 5, 1), (8, 5, 0.25)]
    (tmp_path / "curve.json").write_text(text)
    result = studies.load_result(tmp_path / "curve.json")
    assert result.to_json().strip() == text.strip()
    assert list(result.to_frame()["_$ & 5%"]) == [0.2, 0.2]
    assert any(r"_\$ & 5%" in x for x in result.plot(Figure().gca()).get_legend_handles_labels()[1])


@pytest.mark.parametrize(
    ("options", "x"),
    [
        ({"over": "N"}, [2, 6]),
        ({"over": "T"}, [1, 3]),
        ({"over": "M", "kernels": KERNELS}, [1, 2]),
        ({"over": "p", "of": "schatten"}, [1.5, math.inf]),
    ],
)
def test_a_line_of_the_user_lands_on_ours_in_her_style(options, x):
    result = curve(TASKS, values=x, **options)
    with plt.style.context(["dark_background", {"lines.linewidth": 4}]):
        ax = result.plot(Figure().gca())
    ours, (mine,) = ax.lines[0], ax.plot(x, [point.erc for point in result.points])
    drawn = [line.get_transform().transform(line.get_xydata()) for line in (ours, mine)]
    np.testing.assert_allclose(*drawn)
    assert all(ax.bbox.contains(*place) for place in drawn[1])
    assert same_color(ours.get_color(), "white")
    assert ours.get_linewidth() == 4
    assert options["over"] == "p" or ax.get_xscale() == ax.get_yscale() == "log"


def test_the_figure_takes_her_letters_and_leaves_her_words():
    result = curve(TASKS, over="N", overlay="Type N=1/N")
    ax = result.plot(Figure().gca(), symbols={"N": "n"})
    assert ax.get_xlabel() == "${n}$"
    assert "Type N (open): slope $-1.00$, rate $1 / {n}$" in ax.get_legend_handles_labels()[1]


def test_the_axis_of_a_single_class_grows_for_a_line_of_the_user():
    ax = curve(TASKS, of="l1").plot(Figure().gca())
    ax.axvline(50)
    assert ax.get_xlim()[0] == 0
    assert ax.get_xlim()[1] >= 50
