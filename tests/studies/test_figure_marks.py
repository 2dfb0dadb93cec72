"""A figure marks what it cuts off or leaves out."""

import numpy as np
from matplotlib.figure import Figure

import studies


def test_cut_bars_are_marked():
    rng = np.random.default_rng(0)
    tasks = studies.Tasks(rng.normal(size=(80, 3)), rng.choice([-1, 1], 80))
    result = studies.certify(tasks, draws=0)
    ax = result.plot(Figure().gca())
    (marks,) = (line for line in ax.lines if line.get_label() == "the bar goes on")
    long = np.flatnonzero(result.to_frame()["bound"] > ax.get_xlim()[1])
    assert list(marks.get_ydata()) == list(long)
    assert 0 < len(long) < len(result.to_frame())


def test_an_infinite_bound_is_named():
    tasks = studies.load_tasks(per_class=5)
    result = studies.curve(tasks, kernels=["gaussian:10", "linear"], s=[1, 2], draws=20)
    labels = result.plot(Figure().gca()).get_legend_handles_labels()[1]
    assert [label for label in labels if "infinite" in label] == [
        "Li's Theorem 13 as printed (proved; infinite at s = 1)"
    ]


def test_examples_without_a_ratio_are_counted():
    result = studies.audit(["li2014.theorem10", "zhang2015.theorem7"])
    ax = result.plot(Figure().gca())
    total = sum(len(claim.examples) for claim in result.claims)
    drawn = sum(len(line.get_xdata()) for line in ax.lines[1:])
    assert f"{total - drawn} of {total} examples" in ax.get_legend().get_title().get_text()
