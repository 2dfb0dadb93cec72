"""Every figure fits a column, as measured from the extents of what is rendered."""

import dataclasses
import io
import itertools
import math
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

import studies

STORED = Path(__file__).parents[2] / "release" / "stored"
NAMES = sorted(path.stem for path in STORED.glob("*.json"))
COLUMN = 3.25


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


def stored(name):
    return studies.load_result(STORED / f"{name}.json")


def texts_of(ax):
    """What is written around the axes, without the ticks that lie outside their limits."""
    texts = [*ax.texts, ax.title]
    for axis in (ax.xaxis, ax.yaxis) if ax.axison else ():
        if axis.get_visible():
            low, high = sorted(axis.get_view_interval())
            ticks = [*axis.get_major_ticks(len(axis.get_majorticklocs())), *axis.get_minor_ticks()]
            inside = [tick for tick in ticks if low <= tick.get_loc() <= high]
            texts += [axis.label, axis.offsetText]
            texts += [*(t.label1 for t in inside), *(t.label2 for t in inside)]
    for child in ax.child_axes:
        texts += texts_of(child)
    return [text for text in texts if text.get_visible() and text.get_text().strip()]


def faults(figure):
    """Whatever is cut off, collides, covers the data, or is too small to read."""
    figure.draw_without_rendering()
    found = []
    boxes = []
    for ax in figure.axes:
        texts = texts_of(ax)
        boxes += [(text.get_text(), text.get_window_extent()) for text in texts]
        if legend := ax.get_legend():
            texts += legend.get_texts()
            box = legend.get_window_extent()
            boxes.append(("the legend", box))
            if any(box.overlaps(other.bbox) for other in figure.axes):
                found.append("the legend covers data")
        found += [f"{text.get_text()!r} is tiny" for text in texts if text.get_fontsize() < 7]
        if min(ax.bbox.size) < 0.7 * figure.dpi:
            found.append(f"the axes have only {ax.bbox.size / figure.dpi} inches")
    page = figure.bbox.padded(1)
    for name, box in boxes:
        if not (page.contains(*box.min) and page.contains(*box.max)):
            found.append(f"{name!r} is cut off")
    for (name, box), (other_name, other) in itertools.combinations(boxes, 2):
        if box.padded(-0.5).overlaps(other.padded(-0.5)):
            found.append(f"{name!r} collides with {other_name!r}")
    return found


def test_the_measure_finds_each_kind_of_fault():
    ax = Figure(figsize=(COLUMN, 2)).gca()
    ax.plot([0, 1], label="line")
    ax.legend()
    ax.set_xticks([0.5, 0.51], ["one", "two"])
    ax.set_title("long " * 30)
    found = " ".join(faults(ax.figure))
    assert "covers data" in found and "'one' collides with 'two'" in found and "cut off" in found


@pytest.mark.parametrize("name", NAMES)
def test_a_new_figure_fits_a_column(name):
    figure = stored(name).plot().figure
    assert figure.get_figwidth() == COLUMN
    assert faults(figure) == []


@pytest.mark.parametrize("name", NAMES)
def test_a_figure_fits_the_axes_of_the_user(name):
    figure = Figure(figsize=(COLUMN, 2.5))
    stored(name).plot(figure.gca())
    figure.set_dpi(300)  # it is saved at another resolution than it was laid out at
    assert figure.get_figwidth() == COLUMN
    assert faults(figure) == []


def test_two_panels_of_the_user_keep_their_size():
    figure = Figure(figsize=(2 * COLUMN, 3), layout="constrained")
    for name, ax in zip(("curve", "check"), figure.subplots(1, 2), strict=True):
        stored(name).plot(ax)
    assert list(figure.get_size_inches()) == [2 * COLUMN, 3]
    assert faults(figure) == []


def test_the_forest_plot_fits_with_long_names():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 3))
    ids = [f"$school_{k % 8} of the northern district" for k in range(400)]
    result = studies.certify(studies.Tasks(X, np.sign(X[:, 0]), ids), per_task=True, draws=0)
    assert faults(result.plot_tasks().figure) == []
    assert faults(result.plot_tasks(Figure(figsize=(COLUMN, 2.5)).gca()).figure) == []


def test_a_saved_figure_has_no_type_3_font_and_changes_no_setting():
    pdf = io.BytesIO()
    stored("check").plot().figure.savefig(pdf, format="pdf")
    assert b"/Type3" not in pdf.getvalue() and b"/CIDFontType2" in pdf.getvalue()
    assert plt.rcParams["pdf.fonttype"] == 3


def test_a_page_of_a_longer_file_keeps_the_fonts_of_that_file():
    figure = stored("prove").plot().figure
    ours, plain = io.BytesIO(), io.BytesIO()
    with PdfPages(ours, metadata={"CreationDate": None}) as pages:
        pages.savefig(figure)
    with PdfPages(plain, metadata={"CreationDate": None}) as pages:
        Figure.savefig(figure, pages, format="pdf")
    assert ours.getvalue() == plain.getvalue()


@pytest.mark.parametrize("name", ["check", "falsify", "stability_sweep", "reproduce-table6.2"])
def test_a_line_is_left_out_by_its_label(name):
    result = stored(name)
    labels = result.plot(Figure().gca()).get_legend_handles_labels()[1]
    left = result.plot(Figure().gca(), hide=labels[-1]).get_legend_handles_labels()[1]
    assert left == labels[:-1]


@pytest.mark.parametrize("name", ["stability", "certify", "compare", "audit"])
def test_a_row_is_left_out_by_its_label(name):
    def rows(**options):
        ticks = stored(name).plot(Figure(figsize=(12, 5)).gca(), **options).get_yticklabels()
        return [tick.get_text() for tick in ticks]

    first = rows()[0]
    assert first not in rows(hide=first.split("\n")[0].split(":")[0])


@pytest.mark.parametrize("name", NAMES)
def test_an_unknown_line_is_refused(name):
    with pytest.raises(studies.InputError, match="no line 'nothing' to hide"):
        stored(name).plot(Figure().gca(), hide="nothing")


def test_a_wide_band_does_not_flatten_the_curve():
    result = studies.curve(studies.synthetic_tasks(), s=[1, 2, math.inf], draws=50)
    loose = [
        dataclasses.replace(point, lower_bound=1e-9, bracket=1e3 * point.erc)
        for point in result.points
    ]
    heights = []
    for one in (result, dataclasses.replace(result, points=tuple(loose))):
        ax = one.plot(Figure().gca())
        ax.figure.draw_without_rendering()
        ends = ax.transData.transform([(1, one.points[0].erc), (1, one.points[-1].erc)])
        heights.append(np.ptp(ends[:, 1]) / ax.bbox.height)
    assert heights[1] > 0.5 * heights[0] > 0.1
