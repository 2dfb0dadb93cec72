"""`curve` for any class and for the kernel dot, and the coordinates and style of its figure."""

import json
import math

import matplotlib.pyplot as plt
import numpy as np
import pytest
from click.testing import CliRunner
from matplotlib.colors import same_color
from matplotlib.figure import Figure

import mtl_models
import rademacher
import studies
from mtl_models.kernels import gram_matrices
from rademacher import Features, classes
from studies._cli.main import main

ROWS = np.random.default_rng(0).normal(0.5, 1, (12, 3))
TASKS = studies.Tasks(ROWS, np.resize([1, -1], 12), np.repeat([0, 1, 2], 4))
DATA = Features(np.split(ROWS, 3))


class Box(classes.Ball):
    certified = True

    def dual_norm(self, G):
        return abs(G).sum()


def assert_near(point, exact):
    assert abs(point.erc - exact) < 5 * point.stderr + 1e-9 < 0.05 * exact
    assert point.lower_bound <= exact <= point.best_proved < 2 * exact


@pytest.mark.parametrize(
    ("given", "of"),
    [("schatten:1", classes.Schatten(1)), ("l1", classes.L1()), (Box(), Box())],
    ids=str,
)
def test_a_class_gives_one_point_on_the_plain_features(given, of):
    result = studies.curve(TASKS, of=given, draws=3000)
    (point,) = result.points
    assert_near(point, rademacher.exact_erc(DATA, of=of).value)
    assert (point.s, point.T, point.N, result.kernels) == (None, 3, 4, ("dot",))
    assert not any(claim.startswith("li2014") for claim in point.bounds)
    assert str(of) in str(result)
    assert len(result.plot(Figure().gca()).get_yticks()) == len(point.bounds) + 1


def test_a_kernel_reaches_a_class_that_needs_products_across_tasks():
    values, vectors = np.linalg.eigh(gram_matrices("gaussian:4", ROWS)[0])
    exact = rademacher.exact_erc(
        Features(np.split(vectors * values**0.5, 3)), of=classes.Schatten()
    )
    assert_near(studies.curve(TASKS, of="schatten:1", kernels="gaussian:4").points[0], exact.value)


def test_dot_alone_and_among_other_kernels():
    for kernels in (["dot"], ["dot", "linear"]):
        grams = [gram_matrices(kernels, X) for X in DATA.features]
        np.testing.assert_allclose(grams[1][0], ROWS[4:8] @ ROWS[4:8].T)
        result = studies.curve(TASKS, kernels=kernels, s=1.5)
        assert_near(result.points[0], rademacher.exact_erc(grams, s=1.5).value)
        assert "li2014.theorem10" not in result.points[0].bounds
    assert (
        studies.curve(grams=DATA, s=1.5).points == studies.curve(TASKS, kernels="dot", s=1.5).points
    )


def test_kernel_models_refuse_dot():
    with pytest.raises(rademacher.InputError, match="k\\(x, x\\) = 1"):
        mtl_models.MultiTaskSVC(kernels="dot").fit(TASKS.X, TASKS.y)


def test_the_command_over_the_exponent_of_a_class(tmp_path):
    arguments = "curve --per-class 5 --class schatten --over p --values 1,2,inf --draws 200 --json"
    outcome = CliRunner().invoke(main, arguments.split())
    assert [point["p"] for point in json.loads(outcome.stdout)["points"]] == [1, 2, "inf"]
    (tmp_path / "curve.json").write_text(outcome.stdout)
    frame = studies.load_result(tmp_path / "curve.json").to_frame()
    assert list(frame["p"]) == [1, 2, math.inf]
    assert (np.diff(frame["erc"]) > 0).all()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"of": "l1", "kernels": "gaussian:4"}, "no kernel form"),
        ({"of": "schatten", "kernels": ["dot", "linear"]}, "one kernel"),
        ({"of": "schatten", "tasks": None, "grams": [np.eye(2)]}, "more than the Gram"),
        ({"of": "l1", "s": 2}, "not both"),
        ({"of": "l1", "over": "p"}, "no exponent"),
        ({"of": "l1", "r": 1}, "not both"),
        ({"over": "p"}, "name a class"),
        ({"of": "trace"}, "schatten:P"),
        ({"of": classes.L1}, "must be a class such as"),
        ({"s": 2, "show": "slice"}, "mtlbounds.slice"),
    ],
)
def test_bad_input_names_its_cause(options, cause):
    with pytest.raises(studies.InputError, match=cause):
        studies.curve(**{"tasks": TASKS, "draws": 50, **options})


@pytest.fixture(scope="module")
def over_s():
    return studies.curve(TASKS, s=[1, 2, math.inf], draws=200)


def test_a_line_of_the_user_lands_on_the_ticks(over_s):
    ax = over_s.plot(Figure().gca())
    (mine,) = ax.plot([1, 2, math.inf], [0.5] * 3)
    ticks = {tick.get_text(): tick.get_position() for tick in ax.get_xticklabels()}
    expected = ax.transData.transform([ticks[name] for name in ("1", "2", r"$\infty$")])[:, 0]
    drawn = mine.get_transform().transform(mine.get_xydata())[:, 0]
    np.testing.assert_allclose(drawn, expected)
    assert ax.bbox.x0 < drawn[0] < drawn[2] < ax.bbox.x1
    assert drawn[1] == pytest.approx((drawn[0] + drawn[2]) / 2)
    assert list(ax.lines[0].get_xdata()) == [1, 2, math.inf]
    assert ax.get_ylim()[1] > max(
        over_s.points[-1].bounds["li2014.theorem10"], over_s.points[-1].erc
    )


def test_the_figure_shows_the_band_and_the_printed_bounds_and_the_rest_on_request(over_s):
    def labels(**options):
        return over_s.plot(Figure().gca(), **options).get_legend_handles_labels()[1]

    assert [label.split()[0] for label in labels()] == [
        *("ERC", "Proved", "Li's", "Maurer", "Cortes", "Maurer")
    ]
    assert set(labels(show="mtlbounds.spectrum")) == {*labels(), "Spectrum bound (proved)"}
    assert len(labels(show="all")) == 2 + len(over_s.points[0].bounds)


def test_the_figure_follows_the_style(over_s):
    with plt.style.context(["dark_background", {"lines.linewidth": 4, "axes.grid": False}]):
        ax = over_s.plot(Figure().gca())
    assert same_color(ax.lines[0].get_color(), "white")
    assert ax.lines[0].get_linewidth() == 4
    assert not any(line.get_visible() for line in ax.get_ygridlines())
